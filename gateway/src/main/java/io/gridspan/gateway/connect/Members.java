package io.gridspan.gateway.connect;

import io.gridspan.gateway.wire.Endpoints;
import java.util.List;

/** A communicator's endpoints in the order of their ranks, as runs of consecutive ones. */
record Members(List<Run> runs) {
  static final Members NONE = new Members(List.of());

  record Run(int first, int count) {}

  int countAt(Endpoints.Range site) {
    int count = 0;
    for (Run run : runs) {
      int end = Math.min(run.first + run.count, site.first() + site.count());
      count += Math.max(0, end - Math.max(run.first, site.first()));
    }
    return count;
  }
}
