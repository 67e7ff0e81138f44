package io.gridspan.portal.analysis;

import io.gridspan.core.api.TraceView;
import io.gridspan.core.trace.metadata.Field;
import io.gridspan.core.trace.metadata.Layer;
import io.gridspan.portal.common.Csv;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** The totals and metadata of several traces, in the order in which they were named. */
public record Comparison(List<Overview> traces) {
  /** What a figure counts. */
  public enum Unit {
    TEXT,
    COUNT,
    SECONDS,
    BYTES,
    SHARE,
    FACTOR
  }

  /** A row, with a text or number for each trace. */
  public record Figure(String label, Unit unit, List<?> values) {}

  public List<Long> ids() {
    return traces.stream().map(overview -> overview.trace().id()).toList();
  }

  /** The execution layer, and then the fields of the other layers in which the traces differ. */
  public List<Figure> figures() {
    double first = traces.get(0).summary().seconds();
    List<Figure> figures = new ArrayList<>();
    figures.add(figure("Duration", Unit.SECONDS, t -> t.summary().seconds()));
    figures.add(figure("Speed-up over the first", Unit.FACTOR, t -> speedUp(first, t)));
    figures.add(figure("Ranks", Unit.COUNT, t -> t.summary().ranks()));
    figures.add(figure("Timelines with calls", Unit.COUNT, t -> t.summary().locations()));
    figures.add(figure("Calls", Unit.COUNT, t -> t.summary().calls()));
    figures.add(figure("Time in MPI", Unit.SHARE, t -> t.index().profile().mpiShare()));
    figures.add(figure("Messages", Unit.COUNT, t -> t.summary().messages()));
    figures.add(figure("Message volume", Unit.BYTES, t -> t.summary().messageBytes()));
    figures.add(figure("Format", Unit.TEXT, t -> t.summary().format().title()));
    Stream.of(Layer.SYSTEM, Layer.APPLICATION)
        .flatMap(layer -> layer.fields().stream())
        .map(field -> figure(field.label(), Unit.TEXT, t -> said(t.trace(), field)))
        .filter(figure -> figure.values().stream().distinct().count() > 1)
        .forEach(figures::add);
    return figures;
  }

  /** Writes the first row of a table with a column for each trace. */
  void writeHeadings(String first, Csv csv) throws IOException {
    Stream<String> names = traces.stream().map(t -> "#" + t.trace().id() + " " + t.trace().name());
    csv.row(Stream.concat(Stream.of(first), names).toList());
  }

  void write(Csv csv) throws IOException {
    writeHeadings("figure", csv);
    for (Figure figure : figures()) {
      String unit =
          switch (figure.unit()) {
            case SECONDS -> " (seconds)";
            case BYTES -> " (bytes)";
            case SHARE -> " (share)";
            default -> "";
          };
      csv.row(Stream.concat(Stream.of(figure.label() + unit), figure.values().stream()).toList());
    }
  }

  private Figure figure(String label, Unit unit, Function<Overview, Object> value) {
    return new Figure(label, unit, traces.stream().map(value).toList());
  }

  private static Object speedUp(double first, Overview trace) {
    return trace.summary().seconds() == 0 ? "" : first / trace.summary().seconds();
  }

  private static String said(TraceView trace, Field field) {
    return trace.metadata().getOrDefault(field.key(), "");
  }
}
