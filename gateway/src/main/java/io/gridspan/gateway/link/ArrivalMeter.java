package io.gridspan.gateway.link;

import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Measures a link's speed at its receiving end. A chunk leaves in one piece, so any wait for the
 * rest of one is the network's doing. The sender could not tell: its kernel takes a burst at once.
 */
final class ArrivalMeter {
  private static final int REPORT_BYTES = 128 * 1024;
  private static final long REPORT_INTERVAL_NS = TimeUnit.MILLISECONDS.toNanos(5);

  private boolean waiting;
  private long waitingSinceNs;
  private long bytes;
  private long waitedNs;
  private long lastReportNs;

  /** More of a chunk that had begun has come. Returns a report for the sender when one is due. */
  LinkMessage.@Nullable Arrival onRead(int readBytes, long nowNs) {
    bytes += readBytes;
    waitedNs += waiting ? nowNs - waitingSinceNs : 0;
    waiting = false;
    if (bytes < REPORT_BYTES || Math.abs(nowNs - lastReportNs) < REPORT_INTERVAL_NS) {
      return null;
    }
    var report = new LinkMessage.Arrival(bytes, waitedNs);
    bytes = 0;
    waitedNs = 0;
    lastReportNs = nowNs;
    return report;
  }

  /** All that was read has been dealt with, and it ended inside a chunk. */
  void onWait(long nowNs) {
    waitingSinceNs = waiting ? waitingSinceNs : nowNs;
    waiting = true;
  }
}
