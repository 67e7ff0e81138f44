package io.gridspan.gateway.files.cache;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.job.IoMode;
import io.gridspan.gateway.files.proxy.Exports;
import io.gridspan.gateway.files.proxy.FileProxy;
import io.gridspan.gateway.files.wire.FileMessage;
import io.gridspan.gateway.files.wire.FileTally;
import io.gridspan.gateway.files.wire.Op;
import io.gridspan.gateway.files.wire.Runs;
import io.gridspan.gateway.files.wire.Uplink;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A cache before a real proxy, over a link that delivers at random moments, against an array. */
class CachedFileTest {
  private static final int MAX_BYTES = 1_500_000;

  @TempDir Path folder;

  private final ArrayDeque<FileMessage> requests = new ArrayDeque<>();
  private final ArrayDeque<FileMessage> replies = new ArrayDeque<>();
  private final Uplink uplink = new Uplink(requests::add, () -> this.now);
  private final List<String> warnings = new ArrayList<>();
  private final byte[] model = new byte[MAX_BYTES];
  private int size = 700_001;
  private Random random;
  private FileProxy proxy;
  private Memory memory;
  private CachedFile cache;
  private int file;
  private long now;

  @ParameterizedTest
  @CsvSource({
    "PROXY, 1, .",
    "COPY, 2, .",
    "SPARSE, 3, .",
    "COMPACT, 4, .",
    "COMPACT, 5, absent",
    "COPY, 6, absent"
  })
  void readsSeeEveryWriteAndTheHomeGetsThemAll(IoMode mode, long seed, String scratch)
      throws IOException {
    open(mode, seed + Long.getLong("gridspan.seed", 0), folder.resolve(scratch));
    for (int step = 0; step < 600; step++) {
      switch (random.nextInt(12)) {
        case 0 -> ask(new FileMessage(Op.EXPECT).runs(randomRuns().before(size)));
        case 1 -> writeAtHome();
        case 2, 3, 4, 5, 6 -> write();
        default -> read();
      }
    }
    ask(new FileMessage(Op.FLUSH).detail(FileMessage.DURABLE));
    ask(new FileMessage(Op.DETACH));
    while (!cache.closeIfUnused()) {
      turn();
    }
    proxy.close();

    assertThat(Files.readAllBytes(folder.resolve("file"))).isEqualTo(Arrays.copyOf(model, size));
    assertThat(folder.toFile().list()).containsExactly("file");
    assertThat(warnings).hasSize(scratch.equals("absent") ? 1 : 0);
  }

  private void open(IoMode mode, long seed, Path scratch) throws IOException {
    random = new Random(seed);
    System.arraycopy(randomBytes(size), 0, model, 0, size);
    Files.write(folder.resolve("file"), Arrays.copyOf(model, size));
    FileTally tally = new FileTally();
    proxy =
        new FileProxy(0, "a", new Exports(folder, List.of()), tally, Runnable::run, Runnable::run);
    FileMessage open =
        new FileMessage(Op.OPEN)
            .detail(FileMessage.READS | FileMessage.WRITES)
            .words("file", mode.word());
    proxy.handle(1, open, opened -> file = opened.file());
    memory = new Memory(400_000, scratch, warnings::add);
    Home home = new Home(uplink, file, "file", tally.of("file", "a", mode));
    cache = new CachedFile(mode, home, memory, size, 0);
    cache.attach(0, lost -> warnings.add(lost.word(0)));
  }

  private void read() {
    Runs runs = randomRuns();
    ByteArrayOutputStream expected = new ByteArrayOutputStream();
    for (Runs.Cursor at = runs.before(size).cursor(); at.hasMore(); at.skip(at.length())) {
      expected.write(model, (int) at.offset(), (int) at.length());
    }
    assertThat(ask(new FileMessage(Op.READ).runs(runs)).data()).isEqualTo(expected.toByteArray());
  }

  private void write() {
    ask(randomWrite());
  }

  /** Another site writes between two flushes. */
  private void writeAtHome() {
    ask(new FileMessage(Op.FLUSH));
    proxy.handle(2, randomWrite().file(file), written -> assertThat(written.detail()).isZero());
    assertThat(ask(new FileMessage(Op.FLUSH)).value()).isEqualTo(size);
  }

  private FileMessage randomWrite() {
    Runs runs = randomRuns();
    byte[] data = randomBytes((int) runs.bytes());
    int done = 0;
    for (Runs.Cursor at = runs.cursor(); at.hasMore(); at.skip(at.length())) {
      System.arraycopy(data, done, model, (int) at.offset(), (int) at.length());
      done += (int) at.length();
      size = (int) Math.max(size, at.offset() + at.length());
    }
    return new FileMessage(Op.WRITE).runs(runs).data(data);
  }

  private Runs randomRuns() {
    Runs runs = new Runs();
    long length = 1 + random.nextInt(1 << random.nextInt(18));
    long stride = length + random.nextInt(1 << random.nextInt(16));
    long offset = random.nextInt(Math.min(size + 50_000, MAX_BYTES));
    for (int left = random.nextInt(300); left >= 0; left--, offset += stride) {
      if (offset + length <= MAX_BYTES && runs.bytes() + length <= Runs.MAX_DATA_BYTES) {
        runs.add(offset, length);
      }
    }
    return runs;
  }

  private byte[] randomBytes(int count) {
    byte[] bytes = new byte[count];
    random.nextBytes(bytes);
    return bytes;
  }

  private FileMessage ask(FileMessage request) {
    List<FileMessage> answer = new ArrayList<>();
    cache.handle(0, request.file(file), now, answer::add);
    for (int turns = 0; answer.isEmpty() || random.nextInt(3) == 0; turns++) {
      assertThat(turns).as("turns without an answer to %s", request.op).isLessThan(10_000);
      turn();
    }
    assertThat(answer).singleElement().matches(reply -> !reply.isFailure());
    return answer.get(0);
  }

  private void turn() {
    now += random.nextInt(20_000_000);
    if (!requests.isEmpty() && random.nextBoolean()) {
      FileMessage request = requests.remove();
      proxy.handle(1, request, reply -> replies.add(reply.id(request.id())));
    }
    if (!replies.isEmpty() && random.nextBoolean()) {
      uplink.onReply(replies.remove());
    }
    memory.trim();
    uplink.advance();
    cache.advance(now);
  }
}
