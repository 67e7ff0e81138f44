package io.gridspan.portal.analysis;

import io.gridspan.core.Texts;
import io.gridspan.core.trace.Timeline;
import io.gridspan.core.trace.index.Matrix;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A square part of the communication matrix, at a screen's resolution.
 *
 * @param ranks of the whole trace
 * @param grain the fewest ranks that the index tells apart
 * @param sender the first row's first rank
 * @param receiver the first column's
 * @param span ranks along a side
 * @param sites runs of neighbouring ranks; empty if the trace names no site
 * @param cells those with a message
 */
record MatrixPart(
    int ranks,
    int grain,
    int sender,
    int receiver,
    int span,
    int ranksPerCell,
    List<SiteRun> sites,
    List<MatrixCell> cells) {

  record SiteRun(String name, int firstRank, int ranks) {}

  record MatrixCell(int row, int column, long messages, long bytes) {
    MatrixCell plus(MatrixCell other) {
      return new MatrixCell(row, column, messages + other.messages, bytes + other.bytes);
    }
  }

  /**
   * Which part is wanted; by default all, as finely as the index has it.
   *
   * @param cells the most along a side
   */
  record Square(
      @Nullable Integer sender,
      @Nullable Integer receiver,
      @Nullable Integer span,
      @Nullable Integer cells) {}

  static MatrixPart of(Matrix matrix, List<Timeline> timelines, Square square) {
    int grain = matrix.ranksPerCell();
    int ranks = Math.max(matrix.ranks(), 1);
    int sender = within(square.sender(), 0, "the sender", 0, ranks - 1) / grain * grain;
    int receiver = within(square.receiver(), 0, "the receiver", 0, ranks - 1) / grain * grain;
    int wanted = within(square.span(), ranks, "the span", 1, ranks);
    int span = Math.min(parts(wanted, grain) * grain, ranks - Math.max(sender, receiver));
    int side = within(square.cells(), Matrix.MAX_SIDE, "the cells", 1, Matrix.MAX_SIDE);
    int perCell = parts(parts(span, grain), side) * grain;

    Map<Integer, MatrixCell> cells = new TreeMap<>();
    for (Matrix.Cell cell : matrix.cells()) {
      int down = cell.sender() - sender;
      int across = cell.receiver() - receiver;
      if (down >= 0 && down < span && across >= 0 && across < span) {
        var sum = new MatrixCell(down / perCell, across / perCell, cell.messages(), cell.bytes());
        cells.merge(sum.row() * side + sum.column(), sum, MatrixCell::plus);
      }
    }
    List<MatrixCell> filled = List.copyOf(cells.values());
    return new MatrixPart(
        matrix.ranks(), grain, sender, receiver, span, perCell, sites(timelines), filled);
  }

  /** A rank is at the site of its first timeline. */
  static List<SiteRun> sites(List<Timeline> timelines) {
    Map<Integer, String> byRank = new TreeMap<>();
    timelines.stream()
        .filter(timeline -> timeline.rank() >= 0 && !timeline.site().isEmpty())
        .forEach(timeline -> byRank.putIfAbsent(timeline.rank(), timeline.site()));
    List<SiteRun> runs = new ArrayList<>();
    byRank.forEach(
        (rank, site) -> {
          String name = RegionView.shorten(site);
          boolean goesOn = !runs.isEmpty() && runs.get(runs.size() - 1).name().equals(name);
          int first = goesOn ? runs.remove(runs.size() - 1).firstRank() : rank;
          runs.add(new SiteRun(name, first, rank - first + 1));
        });
    return runs;
  }

  private static int within(@Nullable Integer given, int usual, String what, int least, int most) {
    return Texts.number(Objects.requireNonNullElse(given, usual), what, least, most);
  }

  private static int parts(int whole, int part) {
    return (whole + part - 1) / part;
  }
}
