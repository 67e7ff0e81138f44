package io.gridspan.core.trace.index;

import java.util.List;

/**
 * Who sent how much to whom. Beyond {@link #MAX_SIDE} ranks, neighbours share a row and a column.
 *
 * @param cells those with a message
 * @param unplaced messages with an end that has no rank
 */
public record Matrix(int ranks, int ranksPerCell, List<Cell> cells, long unplaced) {
  public static final int MAX_SIDE = 512;

  /** Sender and receiver are the first ranks of its row and its column. */
  public record Cell(int sender, int receiver, long messages, long bytes) {}
}
