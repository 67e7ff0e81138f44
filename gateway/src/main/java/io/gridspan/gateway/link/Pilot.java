package io.gridspan.gateway.link;

import io.gridspan.gateway.packet.PacketSender;
import io.gridspan.gateway.packet.Packets;
import io.gridspan.gateway.path.PathMeter;
import io.gridspan.gateway.path.Probe;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Pings the other end to measure a link's outgoing direction, and limits what is sent by that. */
final class Pilot implements PacketSender.Limits {
  /** On a short path, a round of one round trip would cost more than it tells. */
  private static final long SHORT_PATH_ROUND_NS = 50_000_000;

  private static final int SECONDS_TO_ANSWER = 5;

  private final PathMeter meter = new PathMeter();
  private final Probe probe = new Probe(meter);
  private final BooleanSupplier hasBacklog;
  private final LongSupplier tcpTripNs;
  private final LongSupplier clockNs;
  private int lastPing;
  private boolean awaitingAnswer;
  private int secondsSincePing;
  private long bytesAheadOfPing;
  private long pingNs;
  private long roundStartNs;
  private long roundBytes;
  private boolean backlogAtRoundStart;

  Pilot(BooleanSupplier hasBacklog, LongSupplier tcpTripNs, LongSupplier clockNs) {
    this.tcpTripNs = tcpTripNs;
    this.hasBacklog = hasBacklog;
    this.clockNs = clockNs;
    roundStartNs = clockNs.getAsLong();
  }

  PathMeter meter() {
    return meter;
  }

  /** Pings follow each other at the start and while data flows, and else go once a second. */
  LinkMessage.@Nullable Ping pingIfDue(long bytesInFlight) {
    boolean quiet = bytesInFlight < PathMeter.QUIET_BYTES;
    if (awaitingAnswer || (quiet && secondsSincePing == 0 && meter.isSounded())) {
      return null;
    }
    long nowNs = clockNs.getAsLong();
    if (!quiet && !meter.isLong() && lastPing != 0 && nowNs - pingNs < SHORT_PATH_ROUND_NS) {
      return null;
    }
    awaitingAnswer = true;
    secondsSincePing = 0;
    bytesAheadOfPing = bytesInFlight;
    pingNs = nowNs;
    lastPing = Math.max(1, lastPing + 1);
    return new LinkMessage.Ping(lastPing);
  }

  /** Returns whether the receipt has ended a round. */
  boolean onReceipt(LinkMessage.Receipt receipt, long settledBytes) {
    roundBytes += settledBytes;
    long nowNs = clockNs.getAsLong();
    probe.onAcknowledged(settledBytes, nowNs);
    if (!awaitingAnswer || receipt.ping() != lastPing) {
      return false;
    }
    awaitingAnswer = false;
    boolean backlog = hasBacklog.getAsBoolean();
    meter.onRoundTrip(nowNs - pingNs, bytesAheadOfPing, tcpTripNs);
    meter.onRound(roundBytes, nowNs - roundStartNs, backlogAtRoundStart && backlog);
    probe.onRound(roundBytes, nowNs - roundStartNs);
    backlogAtRoundStart = backlog;
    roundStartNs = nowNs;
    roundBytes = 0;
    return true;
  }

  /** No bulk is in flight, and all the streams that the link wants are up. */
  void onPause(int streams) {
    probe.onPause(streams, clockNs.getAsLong());
  }

  void onFileData() {
    probe.onFileData();
  }

  void onStreamAdded() {
    probe.onNewStream();
  }

  /** The ping or its answer may have gone with it, and the round says nothing of the path. */
  void onStreamLost() {
    awaitingAnswer = false;
    backlogAtRoundStart = false;
  }

  void onSecond() {
    awaitingAnswer &= ++secondsSincePing < SECONDS_TO_ANSWER;
  }

  @Override
  public long windowBytes() {
    return Math.min(meter.windowBytes(), Packets.MAX_WINDOW_BYTES);
  }

  @Override
  public boolean isLong() {
    return meter.isLong();
  }

  @Override
  public long paddingBytes(long bytesInFlight) {
    return probe.paddingBytes(bytesInFlight);
  }

  @Override
  public void onSent(int bytes) {
    if (meter.isLong()) {
      probe.onSent(bytes, clockNs.getAsLong());
    }
  }
}
