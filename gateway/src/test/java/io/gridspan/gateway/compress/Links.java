package io.gridspan.gateway.compress;

/** Tells a link's cost model how fast its network is. */
final class Links {
  private Links() {}

  static LinkCost taking(LinkCost link, double nsPerByte) {
    for (int report = 0; report < 3; report++) {
      link.onArrival(1_000_000, (long) (nsPerByte * 1_000_000));
    }
    return link;
  }
}
