package io.gridspan.gateway.archive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gridspan.core.job.Placement;
import io.gridspan.core.job.Sites;
import io.gridspan.core.trace.Events;
import io.gridspan.core.trace.Progress;
import io.gridspan.core.trace.Trace;
import io.gridspan.core.trace.files.Traces;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** From records to an archive, without a job. A message's length tells it from all others. */
class TraceFolderTest {
  private static final int RANKS = 4;
  private static final int MESSAGES = 300;
  private static final Sites SITES = Sites.parse("a:1", "b:3");

  @TempDir Path root;
  private final List<String> log = new ArrayList<>();

  private record Read(Map<Long, Long> sends, Map<Long, Long> receives, String properties) {
    void assertCausal(long seed) {
      receives.forEach(
          (id, time) -> assertThat(sends.get(id)).as("seed %d", seed).isNotNull().isLessThan(time));
    }
  }

  @Test
  void anyRecordsAreReadBackThroughAnyBuffer() throws IOException {
    Random random = new Random(1);
    Records records = new Records();
    List<String> written = new ArrayList<>();
    for (int i = 0; i < 5000; i++) {
      RecordKind kind = RecordKind.values()[random.nextInt(RecordKind.values().length)];
      long time = random.nextLong() >> random.nextInt(64);
      long[] fields = random.longs(kind.fields).map(n -> n >>> random.nextInt(64)).toArray();
      boolean hasList = kind.form == RecordKind.Form.WITH_LIST;
      int[] list = random.ints(hasList ? random.nextInt(9) : 0, 0, 1 << 20).toArray();
      records.add(kind, time, fields);
      if (hasList) {
        records.list(list);
      }
      written.add(kind + " " + time + Arrays.toString(fields) + Arrays.toString(list));
    }
    for (int buffer : List.of(1, 7, 4096)) {
      RecordReader in = new RecordReader(new ByteArrayInputStream(records.bytes()), buffer, RANKS);
      List<String> read = new ArrayList<>();
      while (in.next()) {
        long[] fields = IntStream.range(0, in.kind().fields).mapToLong(in::field).toArray();
        read.add(
            in.kind() + " " + in.time() + Arrays.toString(fields) + Arrays.toString(in.list()));
      }
      assertThat(read).isEqualTo(written);
    }
  }

  /** The placement's text takes several notes, and only one rank has got through MPI_Init. */
  @Test
  void ranksWithoutRecordsAreNumberedAsPlaced() throws IOException {
    int ranks = 4000;
    int[] siteOfRank = IntStream.range(0, ranks).map(rank -> 1 - rank % 2).toArray();
    Placement placement = Placement.of(Sites.parse("a:2000", "b:2000"), siteOfRank);
    TraceFolder folder = TraceFolder.open(root.resolve("t"), placement, "p", 1 << 30, log::add);
    folder.spool().append(0, Records.of(7).bytes()).join();
    folder.spool().note(new Note.Opened(1, 5, 0, "host"));
    folder.spool().close(new Note.Finished(""));
    try (Chains records = new Chains(root.resolve("t/traces.records"))) {
      records.startReading();
      Recorded recorded = new Recorded(records, records.size(), List.of());
      Survey.run(recorded);
      assertThat(recorded.streams.subList(0, 3)).map(s -> s.rank).containsExactly(7, 11, 1);
      assertThat(recorded.streams)
          .allMatch(stream -> stream.site == siteOfRank[stream.rank])
          .map(stream -> stream.rank)
          .doesNotHaveDuplicates();
    }
  }

  @Test
  void noMessageArrivesBeforeItLeftThoughClocksAreOff() throws IOException {
    for (int seed = 0; seed < 20; seed++) {
      Random random = new Random(seed);
      Read read = record("" + seed, streams(random), random, Long.MAX_VALUE);
      assertThat(read.receives()).hasSize(MESSAGES).hasSameSizeAs(read.sends());
      assertThat(read.properties()).doesNotContainIgnoringCase("partial");
      read.assertCausal(seed);
    }
    assertThat(log).isEmpty();
  }

  @Test
  void streamsCutAnywhereLeaveNoReceiveWithoutItsSend() throws IOException {
    for (int seed = 0; seed < 20; seed++) {
      Random random = new Random(seed);
      List<byte[]> cut =
          streams(random).stream()
              .map(bytes -> Arrays.copyOf(bytes, random.nextInt(bytes.length)))
              .toList();
      Read read = record("" + seed, cut, random, Long.MAX_VALUE);
      assertThat(read.sends()).hasSizeBetween(1, MESSAGES - 1);
      read.assertCausal(seed);
    }
  }

  @Test
  void oneRanksGarbageSpoilsNoOther() throws IOException {
    for (int seed = 0; seed < 60; seed++) {
      Random random = new Random(seed);
      List<byte[]> streams = streams(random);
      byte[] victim = streams.get(0);
      for (int i = 0; i < 5; i++) {
        victim[random.nextInt(victim.length)] = (byte) random.nextInt(seed % 2 == 0 ? 256 : 21);
      }
      assertThat(record("" + seed, streams, random, Long.MAX_VALUE).sends())
          .hasSizeGreaterThan(MESSAGES / 2);
    }
    assertThat(log).anyMatch(line -> line.contains("are damaged after the first"));
  }

  @Test
  void theLimitEndsTheRecordingWithOneWord() throws IOException {
    Random random = new Random(1);
    Read read = record("small", streams(random), random, 6000);
    assertThat(read.sends()).hasSizeBetween(1, MESSAGES - 1);
    assertThat(read.properties()).contains("their limit of 6000 bytes");
    assertThat(log).hasSize(2);
  }

  @Test
  void nothingInTheFolderIsLost() throws IOException {
    Files.createDirectories(root.resolve("other/traces"));
    assertThatThrownBy(() -> open("other", 1)).hasMessageContaining("'traces' is in the way");

    TraceFolder first = open("busy", Long.MAX_VALUE);
    first.spool().append(0, streams(new Random(1)).get(0)).join();
    Path killed = Files.createDirectory(root.resolve("killed"));
    Files.copy(root.resolve("busy/traces.records"), killed.resolve("traces.records"));
    assertThatThrownBy(() -> open("busy", 1)).hasMessageContaining("another job is recording");
    first.finish("");

    open("killed", 1).finish("it did not start");
    TraceFolder.recover(killed.resolve("earlier-1"), log::add);
    Read read = read(killed.resolve("earlier-1"));
    assertThat(read.sends()).isNotEmpty();
    assertThat(read.properties()).contains("was killed");
  }

  /** Each rank's clock is off by far more than a message takes. */
  private static List<byte[]> streams(Random random) {
    List<Records> ranks = IntStream.range(0, RANKS).mapToObj(Records::of).toList();
    long now = System.nanoTime() + 60_000_000_000L;
    long[] errors = random.longs(RANKS, -50_000, 50_000).toArray();
    for (int id = 0; id < MESSAGES; id++, now += 2 + random.nextInt(2000)) {
      int from = random.nextInt(RANKS);
      int to = random.nextInt(RANKS);
      int tag = random.nextInt(2);
      ranks.get(from).message(RecordKind.SEND, now + errors[from], to, tag, id);
      ranks.get(to).message(RecordKind.RECEIVE, now + errors[to] + 1, from, tag, id);
    }
    return ranks.stream().map(Records::bytes).toList();
  }

  private TraceFolder open(String name, long limit) throws IOException {
    return TraceFolder.open(
        root.resolve(name), Placement.inOrder(SITES), "program", limit, log::add);
  }

  /** In pieces of any size. Site b's keepers have come in the reverse order. */
  private Read record(String name, List<byte[]> ranks, Random random, long limit)
      throws IOException {
    TraceFolder folder = open(name, limit);
    int[] sent = new int[RANKS];
    while (IntStream.range(0, RANKS).anyMatch(rank -> sent[rank] < ranks.get(rank).length)) {
      int rank = random.nextInt(RANKS);
      int end = Math.min(ranks.get(rank).length, sent[rank] + random.nextInt(300));
      byte[] piece = Arrays.copyOfRange(ranks.get(rank), sent[rank], end);
      folder.spool().append((RANKS - rank) % RANKS, piece).join();
      sent[rank] = end;
    }
    IntStream.range(0, RANKS).forEach(stream -> folder.spool().note(new Note.Ended(stream, 0)));
    folder.finish("");
    return read(root.resolve(name));
  }

  private Read read(Path folder) throws IOException {
    try (Trace trace = Traces.open(folder, "trace", root, Progress.IGNORED)) {
      Read read =
          new Read(new HashMap<>(), new HashMap<>(), trace.definitions().properties().toString());
      for (int timeline = 0; timeline < trace.definitions().timelines().size(); timeline++) {
        try (Events events = trace.events(timeline)) {
          while (events.next()) {
            if (events.kind() == Events.Kind.SEND) {
              read.sends().put(events.bytes(), events.time());
            } else if (events.kind() == Events.Kind.RECEIVE) {
              read.receives().put(events.bytes(), events.time());
            }
          }
        }
      }
      return read;
    }
  }
}
