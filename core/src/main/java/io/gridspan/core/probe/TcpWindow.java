package io.gridspan.core.probe;

import io.gridspan.core.Texts;

/**
 * The kernels' limits against the bandwidth-delay product, for one direction between two sites.
 *
 * @param productBytes what must be under way to keep the path full, at the rate that was measured
 * @param connectionBytes what the two kernels let one connection have under way
 */
public record TcpWindow(String from, String to, long productBytes, long connectionBytes) {
  public TcpWindow {
    from = Texts.line(from, "a window's from", 32);
    to = Texts.line(to, "a window's to", 32);
    Figures.check((double) productBytes, "productBytes");
    Texts.require(connectionBytes > 0, "connectionBytes must be above 0");
  }

  /** How many it takes to fill the path. */
  public long connections() {
    return Math.max(1, Math.floorDiv(productBytes - 1, connectionBytes) + 1);
  }
}
