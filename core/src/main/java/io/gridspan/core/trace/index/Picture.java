package io.gridspan.core.trace.index;

import java.util.List;

/**
 * Some timelines in a window, at a screen's resolution. Times are seconds from the first event.
 *
 * @param hasAllArrows false if the window has too many messages, and so shows none
 */
public record Picture(
    double from, double to, int pixels, List<Row> rows, List<Arrow> arrows, boolean hasAllArrows) {

  public static final int MAX_PIXELS = 8192;

  /** Calls that are nested deeper are not drawn. */
  public static final int MAX_LANES = 64;

  public static final int MAX_ARROWS = 2000;

  /**
   * One timeline.
   *
   * @param lanes outermost first. Each has three numbers for every box: its first pixel, the pixel
   *     after its last, and its region. Where calls are narrower than a pixel, the one at the
   *     pixel's middle stands for them, or else the first that starts in the pixel
   */
  public record Row(int timeline, List<int[]> lanes) {}

  /** A message between two timelines, of which at least one is among the rows. */
  public record Arrow(int sender, double sent, int receiver, double received, long bytes) {}

  /** One call, exactly. */
  public record Call(int region, double from, double to) {}
}
