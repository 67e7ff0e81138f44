package io.gridspan.core.trace.index;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.core.trace.Definitions;
import io.gridspan.core.trace.Format;
import io.gridspan.core.trace.Region;
import io.gridspan.core.trace.Timeline;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The part of an index that is read into memory. Its file is written last, and marks it whole. */
record Head(
    Definitions definitions,
    Summary summary,
    Profile profile,
    Matrix matrix,
    List<SizeClass> sizes,
    Layout layout) {

  static Path file(Path folder) {
    return folder.resolve("head-" + TraceIndex.VERSION);
  }

  void write(Path folder) throws IOException {
    Path draft = folder.resolve("head.new");
    try (FileOutputStream file = new FileOutputStream(draft.toFile());
        Output out = new Output(file)) {
      out.numbers(definitions.ticksPerSecond());
      out.list(
          definitions.timelines(),
          t -> out.text(t.name()).numbers(t.rank()).text(t.site(), t.host()));
      out.list(definitions.regions(), r -> out.text(r.name()).numbers(r.isMpi() ? 1 : 0));
      out.list(definitions.properties().entrySet(), p -> out.text(p.getKey(), p.getValue()));
      out.list(
          profile.rows(),
          r ->
              out.numbers(r.region(), r.calls())
                  .reals(r.inclusiveSeconds(), r.exclusiveSeconds(), r.longestSeconds())
                  .reals(r.imbalance())
                  .numbers(r.slowestRank()));
      out.reals(profile.mpiShare());
      out.text(summary.format().name())
          .numbers(summary.ranks(), summary.locations(), summary.events(), summary.calls())
          .numbers(summary.messages(), summary.messageBytes())
          .reals(summary.seconds());
      out.numbers(matrix.ranks(), matrix.ranksPerCell());
      out.list(matrix.cells(), c -> out.numbers(c.sender(), c.receiver(), c.messages(), c.bytes()));
      out.numbers(matrix.unplaced());
      out.list(sizes, s -> out.numbers(s.leastBytes(), s.mostBytes(), s.messages(), s.bytes()));
      for (long[] firsts : List.of(layout.firstLane(), layout.firstCall(), layout.firstMark())) {
        out.numbers(firsts.length).numbers(firsts);
      }
      out.flush();
      file.getFD().sync();
    }
    Files.move(draft, file(folder), StandardCopyOption.ATOMIC_MOVE);
  }

  static Head read(Path folder) throws IOException {
    try (Input in = new Input(file(folder))) {
      Definitions definitions =
          new Definitions(
              in.number(),
              in.list(() -> new Timeline(in.text(), in.small(), in.text(), in.text())),
              in.list(() -> new Region(in.text(), in.number() != 0)),
              in.properties());
      Profile profile = new Profile(in.list(() -> readRow(in, definitions)), in.readDouble());
      return new Head(
          definitions,
          readSummary(in, profile),
          profile,
          new Matrix(
              in.small(),
              in.small(),
              in.list(() -> new Matrix.Cell(in.small(), in.small(), in.number(), in.number())),
              in.number()),
          in.list(() -> new SizeClass(in.number(), in.number(), in.number(), in.number())),
          new Layout(in.numbers(), in.numbers(), in.numbers()));
    }
  }

  private static Profile.Row readRow(Input in, Definitions definitions) throws IOException {
    int region = in.small();
    return new Profile.Row(
        region,
        definitions.regions().get(region).name(),
        in.number(),
        in.readDouble(),
        in.readDouble(),
        in.readDouble(),
        in.readDouble(),
        in.small());
  }

  private static Summary readSummary(Input in, Profile profile) throws IOException {
    return new Summary(
        Format.valueOf(in.text()),
        in.small(),
        in.small(),
        in.number(),
        in.number(),
        in.number(),
        in.number(),
        in.readDouble(),
        profile.rows().stream()
            .map(row -> new Summary.RegionTotal(row.name(), row.calls(), row.inclusiveSeconds()))
            .toList());
  }

  private interface Writing<T> {
    void write(T item) throws IOException;
  }

  private interface Reading<T> {
    T read() throws IOException;
  }

  private static final class Output extends DataOutputStream {
    Output(FileOutputStream file) {
      super(new BufferedOutputStream(file));
    }

    Output numbers(long... values) throws IOException {
      for (long value : values) {
        writeLong(value);
      }
      return this;
    }

    Output reals(double... values) throws IOException {
      for (double value : values) {
        writeDouble(value);
      }
      return this;
    }

    Output text(String... values) throws IOException {
      for (String value : values) {
        byte[] bytes = value.getBytes(UTF_8);
        numbers(bytes.length).write(bytes);
      }
      return this;
    }

    <T> void list(Collection<T> items, Writing<T> writing) throws IOException {
      numbers(items.size());
      for (T item : items) {
        writing.write(item);
      }
    }
  }

  private static final class Input extends DataInputStream {
    Input(Path file) throws IOException {
      super(new BufferedInputStream(Files.newInputStream(file)));
    }

    long number() throws IOException {
      return readLong();
    }

    int small() throws IOException {
      return (int) readLong();
    }

    long[] numbers() throws IOException {
      long[] values = new long[small()];
      for (int place = 0; place < values.length; place++) {
        values[place] = readLong();
      }
      return values;
    }

    String text() throws IOException {
      return new String(readNBytes(small()), UTF_8);
    }

    <T> List<T> list(Reading<T> reading) throws IOException {
      List<T> items = new ArrayList<>();
      for (int left = small(); left > 0; left--) {
        items.add(reading.read());
      }
      return List.copyOf(items);
    }

    Map<String, String> properties() throws IOException {
      Map<String, String> properties = new LinkedHashMap<>();
      list(() -> Map.entry(text(), text())).forEach(p -> properties.put(p.getKey(), p.getValue()));
      return Collections.unmodifiableMap(properties);
    }
  }
}
