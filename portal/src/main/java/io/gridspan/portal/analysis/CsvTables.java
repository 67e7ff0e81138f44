package io.gridspan.portal.analysis;

import io.gridspan.core.trace.index.MachineEvent;
import io.gridspan.core.trace.index.Matrix;
import io.gridspan.core.trace.index.Profile;
import io.gridspan.core.trace.index.SizeClass;
import io.gridspan.core.trace.index.TraceIndex;
import io.gridspan.portal.common.Csv;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A trace's tables, each with all its rows, and with times in seconds. */
final class CsvTables {
  private CsvTables() {}

  static void profile(TraceIndex index, Csv csv) throws IOException {
    List<@Nullable Object> cells = new ArrayList<>(List.of("region"));
    Arrays.stream(Measure.values()).map(Measure::column).forEach(cells::add);
    cells.add("slowest_rank");
    csv.row(cells);
    double allSeconds = Measure.allSeconds(index.profile());
    for (Profile.Row row : index.profile().rows()) {
      cells.clear();
      cells.add(row.name());
      Arrays.stream(Measure.values()).forEach(measure -> cells.add(measure.of(row, allSeconds)));
      cells.add(row.slowestRank() < 0 ? null : row.slowestRank());
      csv.row(cells);
    }
  }

  static void matrix(TraceIndex index, Csv csv) throws IOException {
    Matrix matrix = index.matrix();
    String[] sites = new String[matrix.ranks()];
    for (MatrixPart.SiteRun run : MatrixPart.sites(index.definitions().timelines())) {
      Arrays.fill(sites, run.firstRank(), run.firstRank() + run.ranks(), run.name());
    }
    csv.row(
        "sender",
        "receiver",
        "messages",
        "bytes",
        "sender_site",
        "receiver_site",
        "ranks_per_cell");
    for (Matrix.Cell cell : matrix.cells()) {
      csv.row(
          cell.sender(),
          cell.receiver(),
          cell.messages(),
          cell.bytes(),
          sites[cell.sender()],
          sites[cell.receiver()],
          matrix.ranksPerCell());
    }
  }

  static void sizes(TraceIndex index, Csv csv) throws IOException {
    csv.row("least_bytes", "most_bytes", "messages", "bytes");
    for (SizeClass sizes : index.messageSizes()) {
      csv.row(sizes.leastBytes(), sizes.mostBytes(), sizes.messages(), sizes.bytes());
    }
  }

  static void events(String region, int k, Iterator<MachineEvent> events, Csv csv)
      throws IOException {
    csv.row("region", "k", "number", "from_seconds", "to_seconds", "calls", "ranks");
    while (events.hasNext()) {
      MachineEvent event = events.next();
      // With a word, since a spreadsheet takes 1-3 for a date.
      String ranks = event.ranks() == null ? "" : "ranks " + event.ranks();
      csv.row(region, k, event.number(), event.from(), event.to(), event.calls(), ranks);
    }
  }
}
