package io.gridspan.agents.worker;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The imports, as src/test/c/puppet.c calls them. */
final class ProgramTest {
  private static final int AREA = 1 << 20;
  private static final int MEMORY_BYTES = 8 << 20;

  enum Order {
    SEND,
    RECEIVE,
    FILL,
    INPUT,
    CLOCK,
    RANDOM,
    REPORT,
    EXIT,
    TRAP,
    RECURSE,
    GROW,
    SPIN
  }

  private static byte[] wasm;
  private static Program program;

  private final ByteBuffer orders = ByteBuffer.allocate(4096).order(ByteOrder.LITTLE_ENDIAN);
  private final ByteBuffer answers = ByteBuffer.allocate(4 << 20).order(ByteOrder.LITTLE_ENDIAN);
  private final byte[] file = new byte[2 * Inputs.BLOCK_BYTES + 100];
  private final List<Long> fetched = new ArrayList<>();
  private final Imports imports = new Imports(new ScriptedPipe(), new Inputs(this::fetch));

  private final class ScriptedPipe implements Pipe {
    @Override
    public void send(byte[] bytes) {
      answers.put(bytes);
    }

    @Override
    public byte[] receive(int room, int waitMs) {
      byte[] bytes = new byte[Math.min(room, 7)];
      orders.get(bytes);
      return bytes;
    }
  }

  @BeforeAll
  static void compile(@TempDir Path folder) throws IOException, InterruptedException {
    Path module = folder.resolve("puppet.wasm");
    Process build = new ProcessBuilder("src/test/c/build-puppet", module.toString()).start();
    assertThat(build.getErrorStream()).asString(UTF_8).isEmpty();
    assertThat(build.waitFor()).isZero();
    wasm = Files.readAllBytes(module);
    program = new Program(wasm, 2 * MEMORY_BYTES);
  }

  @Test
  void readsInputsAcrossBlocksAndOutlastsAnAbsentPortal() {
    new Random(4).nextBytes(file);
    int offset = Inputs.BLOCK_BYTES - 5;
    int left = file.length - offset;
    order(Order.INPUT, AREA, 10, 0, offset);
    order(Order.INPUT, AREA, 2 * left, 0, offset);
    order(Order.INPUT, AREA, 10, 0, file.length);
    order(Order.INPUT, AREA, 10, 0, 0.5);
    order(Order.INPUT, AREA, 10, 0, -1);
    order(Order.INPUT, AREA, 10, 0, Double.NaN);
    order(Order.INPUT, AREA, 10, -1, 0);
    order(Order.INPUT, AREA, 10, 1, 0);
    order(Order.SEND, AREA, left, 0, 0);

    assertThat(run()).isEmpty();
    assertThat(answers(8)).containsExactly(10, left, 0, -1, -1, -1, -1, -1);
    assertThat(answers.limit(answers.position() + left))
        .isEqualTo(ByteBuffer.wrap(file, offset, left));
    assertThat(fetched).containsExactly(0L, 0L, 1L << 20, 2L << 20);
  }

  /** File 0 fails once, and file 1 comes whole, as from a proxy that ignores ranges. */
  private byte[] fetch(int index, long start, int bytes) throws IOException {
    if (index == 1) {
      return Arrays.copyOf(file, bytes + 1);
    }
    fetched.add(start);
    if (fetched.size() == 1) {
      throw new IOException("connection reset");
    }
    return Arrays.copyOfRange(file, (int) start, Math.min(file.length, (int) start + bytes));
  }

  @Test
  void tellsTimeDrawsBytesAndCountsTasks() {
    long before = System.currentTimeMillis();
    order(Order.CLOCK, 0, 0, 0, 0);
    order(Order.REPORT, 3, 17, 0, 0);
    order(Order.RANDOM, AREA, 100_000, 0, 0);
    order(Order.SEND, AREA + 100_000 - 8, 16, 0, 0);

    assertThat(run()).isEmpty();
    assertThat((long) answers(3)[0]).isBetween(before, System.currentTimeMillis());
    assertThat(answers.getLong()).isNotZero();
    assertThat(answers.getLong()).isZero();
    assertThat(imports.tasks()).isEqualTo(17);
  }

  @ParameterizedTest
  @EnumSource(names = {"SEND", "RECEIVE", "INPUT", "RANDOM"})
  void checksEveryAddressAndLength(Order kind) {
    int[][] outside = {{MEMORY_BYTES - 3, 4}, {-4, 8}, {AREA, -1}, {AREA, Integer.MAX_VALUE}};
    for (int[] span : outside) {
      orders.clear();
      answers.clear();
      order(kind, span[0], span[1], 0, 0);
      assertThat(run()).matches("the program crashed: .* are outside its memory");
      assertThat(answers.remaining()).isZero();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"EXIT", "TRAP", "RECURSE"})
  void namesAFailure(Order kind) {
    order(kind, -1, 0, 0, 0);
    assertThat(run())
        .matches(
            switch (kind) {
              case EXIT -> "the program exited with status -1";
              case TRAP -> "the program crashed: .*unreachable.*";
              default -> "the program crashed: call stack exhausted";
            });
  }

  @Test
  void memoryGrowsOnlyToItsShare() {
    order(Order.GROW, 128, 0, 0, 0);
    order(Order.GROW, 1, 0, 0, 0);
    assertThat(run()).isEmpty();
    assertThat(answers(2)).containsExactly(128, -1);
    assertThat(new Program(wasm, AREA).run(imports)).contains("needs 8 MiB", "a core has 1;");
  }

  @Test
  void anInterruptStopsAProgramThatOnlyComputes() throws Exception {
    order(Order.SPIN, Integer.MAX_VALUE, 0, 0, 0);
    FutureTask<String> running = new FutureTask<>(this::run);
    Thread thread = new Thread(running);
    thread.start();
    Thread.sleep(100);
    thread.interrupt();
    assertThat(running.get(60, TimeUnit.SECONDS)).contains("interrupted");
  }

  @Test
  void refusesOtherImportsAndBrokenModules() {
    byte[] other =
        new String(wasm, ISO_8859_1).replaceFirst("random", "system").getBytes(ISO_8859_1);
    assertThat(new Program(other, MEMORY_BYTES).run(imports)).contains("crashed", "system");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Program(Arrays.copyOf(wasm, 100), MEMORY_BYTES));
  }

  private void order(Order kind, int a, int b, int c, double offset) {
    orders.putInt(kind.ordinal()).putInt(a).putInt(b).putInt(c).putDouble(offset);
  }

  private String run() {
    order(Order.EXIT, 0, 0, 0, 0);
    orders.flip();
    String cause = program.run(imports);
    answers.flip();
    return cause;
  }

  private double[] answers(int count) {
    double[] values = new double[count];
    Arrays.setAll(values, index -> answers.getDouble());
    return values;
  }
}
