package io.gridspan.portal.traces.api;

import io.gridspan.core.api.TraceView;
import io.gridspan.core.trace.metadata.Field;
import io.gridspan.portal.common.Csv;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.settings.Settings;
import io.gridspan.portal.traces.search.Search;
import io.gridspan.portal.traces.search.Searches;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Writes traces as rows, with a column for every field of the three layers. */
@Component
class ResultTable {
  private static final int AT_ONCE = 1000;

  private record Figure(String title, Function<TraceView.Execution, Object> value) {}

  private static final List<Figure> FIGURES =
      List.of(
          new Figure("format", TraceView.Execution::format),
          new Figure("ranks", TraceView.Execution::ranks),
          new Figure("seconds", TraceView.Execution::seconds),
          new Figure("mpi-share", TraceView.Execution::mpiShare),
          new Figure("calls", TraceView.Execution::calls),
          new Figure("messages", TraceView.Execution::messages),
          new Figure("message-bytes", TraceView.Execution::messageBytes),
          new Figure("top-region", TraceView.Execution::topRegion));

  private final Searches searches;
  private final Settings settings;

  ResultTable(Searches searches, Settings settings) {
    this.searches = searches;
    this.settings = settings;
  }

  void write(Caller caller, Search search, List<Long> ids, Csv csv) throws IOException {
    List<String> titles =
        new ArrayList<>(List.of("id", "url", "owner", "visibility", "state", "added", "bytes"));
    FIGURES.forEach(figure -> titles.add(figure.title()));
    Stream.of(Field.values()).forEach(field -> titles.add(field.key()));
    titles.add("other");
    csv.row(titles);
    for (int start = 0; start < ids.size(); start += AT_ONCE) {
      List<Long> some = ids.subList(start, Math.min(ids.size(), start + AT_ONCE));
      for (TraceView trace : searches.load(caller, search, some)) {
        csv.row(cells(trace));
      }
    }
  }

  private List<Object> cells(TraceView trace) {
    List<Object> cells =
        new ArrayList<>(List.of(trace.id(), settings.publicUrl() + "/traces/" + trace.id()));
    cells.addAll(
        List.of(trace.owner(), trace.visibility(), trace.state(), trace.created(), trace.bytes()));
    TraceView.Execution execution = trace.execution();
    FIGURES.forEach(figure -> cells.add(execution == null ? "" : figure.value().apply(execution)));
    Map<String, String> rest = new LinkedHashMap<>(trace.metadata());
    for (Field field : Field.values()) {
      cells.add(Objects.requireNonNullElse(rest.remove(field.key()), ""));
    }
    cells.add(
        rest.entrySet().stream()
            .map(entry -> entry.getKey() + " = " + entry.getValue())
            .collect(Collectors.joining("\n")));
    return cells;
  }
}
