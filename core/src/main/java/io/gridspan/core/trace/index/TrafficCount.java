package io.gridspan.core.trace.index;

import java.util.ArrayList;
import java.util.List;

/** Adds up messages by their ends and by their length. */
final class TrafficCount {
  private final int ranks;
  private final int ranksPerCell;
  private final int side;
  private final long[] messagesByCell;
  private final long[] bytesByCell;
  private final long[] messagesBySize = new long[Long.SIZE];
  private final long[] bytesBySize = new long[Long.SIZE];
  private long unplaced;

  TrafficCount(int ranks) {
    this.ranks = ranks;
    ranksPerCell = Math.max(1, (ranks + Matrix.MAX_SIDE - 1) / Matrix.MAX_SIDE);
    side = (ranks + ranksPerCell - 1) / ranksPerCell;
    messagesByCell = new long[side * side];
    bytesByCell = new long[side * side];
  }

  void add(int sender, int receiver, long bytes) {
    int bits = Long.SIZE - Long.numberOfLeadingZeros(bytes);
    messagesBySize[bits]++;
    bytesBySize[bits] += bytes;
    if (sender < 0 || receiver < 0) {
      unplaced++;
    } else {
      int cell = sender / ranksPerCell * side + receiver / ranksPerCell;
      messagesByCell[cell]++;
      bytesByCell[cell] += bytes;
    }
  }

  Matrix matrix() {
    List<Matrix.Cell> cells = new ArrayList<>();
    for (int cell = 0; cell < messagesByCell.length; cell++) {
      if (messagesByCell[cell] > 0) {
        int sender = cell / side * ranksPerCell;
        int receiver = cell % side * ranksPerCell;
        cells.add(new Matrix.Cell(sender, receiver, messagesByCell[cell], bytesByCell[cell]));
      }
    }
    return new Matrix(ranks, ranksPerCell, List.copyOf(cells), unplaced);
  }

  /** From the smallest class with a message to the largest. */
  List<SizeClass> sizes() {
    List<SizeClass> classes = new ArrayList<>();
    int used = 0;
    for (int bits = 0; bits < Long.SIZE; bits++) {
      if (messagesBySize[bits] > 0 || !classes.isEmpty()) {
        long most = (1L << bits) - 1;
        classes.add(new SizeClass(most - most / 2, most, messagesBySize[bits], bytesBySize[bits]));
      }
      used = messagesBySize[bits] > 0 ? classes.size() : used;
    }
    return List.copyOf(classes.subList(0, used));
  }
}
