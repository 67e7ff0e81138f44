package io.gridspan.core.agent;

/** How many bytes of a stream, from its start, the portal has stored for good. */
public record Stored(long bytes) {
  /** The most output that one request may carry. */
  public static final int MAX_PIECE_BYTES = 1 << 20;
}
