package io.gridspan.gateway.link;

import io.gridspan.gateway.net.Timer;
import io.gridspan.gateway.packet.Resequencer;
import io.gridspan.gateway.path.PathMeter;
import java.time.Duration;
import java.util.function.Consumer;

/**
 * Tells the other end what has arrived: often enough to keep its window open, and not for each
 * small frame. The answer to its ping each second covers the rest.
 */
final class Receipts {
  private static final int SHORT_PATH_BYTES = 1 << 20;
  private static final int LONG_PATH_BYTES = 4096;
  private static final int PER_ROUND_TRIP = 8;

  private final Resequencer arrivals;
  private final PathMeter meter;
  private final Timer timer;
  private final Consumer<LinkMessage> out;
  private long confirmedBytes;
  private boolean urgent;
  private boolean resting;

  Receipts(Resequencer arrivals, PathMeter meter, Timer timer, Consumer<LinkMessage> out) {
    this.arrivals = arrivals;
    this.meter = meter;
    this.timer = timer;
    this.out = out;
  }

  /** The other end is waiting for one, to close the link or to stop sending something again. */
  void hurry() {
    urgent = true;
  }

  void answer(LinkMessage.Ping ping) {
    send(ping.number());
  }

  /** Ends a batch of reads. */
  void sendIfDue() {
    long bytes = arrivals.deliveredBytes() - confirmedBytes;
    if (urgent || bytes >= SHORT_PATH_BYTES) {
      send(0);
    } else if (bytes >= LONG_PATH_BYTES && meter.isLong() && !resting) {
      send(0);
      resting = true;
      timer.after(Duration.ofNanos(meter.roundTripNs() / PER_ROUND_TRIP), this::wake);
    }
  }

  private void wake() {
    resting = false;
    sendIfDue();
  }

  private void send(int ping) {
    urgent = false;
    confirmedBytes = arrivals.deliveredBytes();
    out.accept(new LinkMessage.Receipt(arrivals.nextPlain(), arrivals.nextBulk(), ping));
  }
}
