package io.gridspan.tests.portal;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.api.TraceState;
import io.gridspan.core.api.TraceView;
import io.gridspan.core.api.Visibility;
import io.gridspan.core.trace.Definitions;
import io.gridspan.core.trace.Events;
import io.gridspan.core.trace.Events.Kind;
import io.gridspan.core.trace.Format;
import io.gridspan.core.trace.Region;
import io.gridspan.core.trace.Selection;
import io.gridspan.core.trace.Timeline;
import io.gridspan.core.trace.Trace;
import io.gridspan.core.trace.files.Traces;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A trace with known figures. Inside main, each round takes 1 ms: rank r works for 100 × (1 + r %
 * 4) µs, sends 1024 × (1 + r % 4) bytes to the next rank, receives, and is in a barrier from 800 to
 * 900 µs. The first half of the ranks is at the site north, and the rest at south.
 *
 * @param work the name of the region in which they work
 */
record RingTrace(int ranks, int rounds, String work) implements Trace {
  private record Event(Kind kind, long time, int region, long entered, int peer, long bytes) {}

  /** As an OTF2 archive in a zip file. */
  byte[] zip(Path scratch) throws IOException {
    Path folder = Files.createTempDirectory(scratch, "ring").resolve("otf2");
    Traces.convert(this, Format.OTF2, folder);
    ByteArrayOutputStream zip = new ByteArrayOutputStream();
    Traces.pack(folder, zip);
    return zip.toByteArray();
  }

  /** Returns its id once it is ready. It has the source src/ring.c. */
  long addTo(Repository repository, Visibility visibility, Path scratch) throws IOException {
    Object files = repository.files("ring.zip", zip(scratch));
    Object sources = repository.files("src/ring.c", "int main() {\n  work();\n}\n");
    TraceView trace =
        repository
            .send(Map.of("files", files, "sources", sources, "visibility", visibility))
            .get(0);
    assertThat(trace.state()).as(trace.detail()).isEqualTo(TraceState.READY);
    return trace.id();
  }

  /** Any but OTF2, which it is converted to. */
  @Override
  public Format format() {
    return Format.PAJE;
  }

  @Override
  public Definitions definitions() {
    return new Definitions(
        1_000_000,
        IntStream.range(0, ranks)
            .mapToObj(
                r -> new Timeline("rank " + r, r, r < ranks / 2 ? "north" : "south", "n" + r / 2))
            .toList(),
        Stream.of("main", work, "MPI_Send", "MPI_Recv", "MPI_Barrier").map(Region::named).toList(),
        Map.of());
  }

  @Override
  public Events events(int rank) {
    int before = (rank + ranks - 1) % ranks;
    List<Event> all = new ArrayList<>();
    all.add(new Event(Kind.ENTER, 0, 0, 0, -1, 0));
    for (long start = 0; start < 1000L * rounds; start += 1000) {
      call(all, 1, start + 10, start + 10 + 100L * (1 + rank % 4));
      call(
          all,
          2,
          start + 600,
          start + 620,
          message(Kind.SEND, start + 610, rank, (rank + 1) % ranks));
      call(all, 3, start + 630, start + 700, message(Kind.RECEIVE, start + 690, before, before));
      call(all, 4, start + 800, start + 900);
    }
    all.add(new Event(Kind.LEAVE, 1000L * rounds, 0, 0, -1, 0));
    return new Cursor(all);
  }

  @Override
  public void cut(Selection selection, Path out) {
    throw new UnsupportedOperationException("it is only converted");
  }

  @Override
  public void close() {}

  private static Event message(Kind kind, long time, int sender, int peer) {
    return new Event(kind, time, -1, 0, peer, 1024L * (1 + sender % 4));
  }

  private static void call(List<Event> all, int region, long from, long to, Event... inside) {
    all.add(new Event(Kind.ENTER, from, region, from, -1, 0));
    all.addAll(List.of(inside));
    all.add(new Event(Kind.LEAVE, to, region, from, -1, 0));
  }

  private static final class Cursor implements Events {
    private final List<Event> all;
    private int place = -1;

    Cursor(List<Event> all) {
      this.all = all;
    }

    @Override
    public boolean next() {
      return ++place < all.size();
    }

    @Override
    public Kind kind() {
      return all.get(place).kind();
    }

    @Override
    public long time() {
      return all.get(place).time();
    }

    @Override
    public int region() {
      return all.get(place).region();
    }

    @Override
    public long entered() {
      return all.get(place).entered();
    }

    @Override
    public int peer() {
      return all.get(place).peer();
    }

    @Override
    public long bytes() {
      return all.get(place).bytes();
    }

    @Override
    public long channel() {
      return 0;
    }

    @Override
    public void close() {}
  }
}
