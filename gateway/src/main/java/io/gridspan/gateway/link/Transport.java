package io.gridspan.gateway.link;

import io.gridspan.gateway.compress.AdaptiveCompressor;
import io.gridspan.gateway.compress.LinkCost;
import io.gridspan.gateway.net.Congestion;
import io.gridspan.gateway.packet.PacketSender;
import io.gridspan.gateway.packet.Resequencer;
import io.gridspan.gateway.packet.Stream;
import io.gridspan.gateway.path.PathMeter;
import io.gridspan.gateway.wire.FrameTarget;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.buffer.Unpooled;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Moves a link's frames and messages, in order and once each, over whatever streams it is given.
 */
final class Transport {
  private static final ByteBufAllocator ALLOCATOR = PooledByteBufAllocator.DEFAULT;

  /** Smaller writes are mostly fixed cost, and say nothing about the cost of a byte. */
  private static final int TIMED_BYTES = 32 * 1024;

  interface Events {
    void onMessage(LinkMessage message);

    /** The meter may have news. */
    void onRound();

    /** Nothing large is in flight. */
    void onPause();
  }

  private final Mesh.Shared shared;
  private final Events events;
  private final LinkCost cost = new LinkCost();
  private final ArrivalMeter arrivalMeter = new ArrivalMeter();
  private final Tally tally;
  private final ChunkSender chunks;
  private final ChunkReceiver receiver;
  private final Pilot pilot;
  private final PacketSender sender;
  private final Resequencer arrivals;
  private final Receipts receipts;
  private final List<LinkConnection> streams = new ArrayList<>();
  private final Stalls stalls = new Stalls();
  private long paceBytesPerSecond;
  private boolean hasSettledAny;
  private boolean pumpIsDue;
  private boolean closed;

  Transport(int site, Mesh.Shared shared, Tally tally, Events events) {
    this.shared = shared;
    this.tally = tally;
    this.events = events;
    chunks =
        new ChunkSender(
            ALLOCATOR,
            tally.sent,
            shared.settings().compress()
                ? new AdaptiveCompressor(shared.codec(), cost, ALLOCATOR, System::nanoTime)
                : null,
            this::pump,
            this::onFileData);
    receiver =
        new ChunkReceiver(
            shared.endpoints().behind(site),
            shared.endpoints().behind(shared.settings().self()),
            shared.codec(),
            tally.received,
            shared.frames());
    pilot = new Pilot(() -> chunks.queuedBytes() > 0, this::tcpTripNs, System::nanoTime);
    sender = new PacketSender(ALLOCATOR, chunks, pilot);
    arrivals = new Resequencer(ALLOCATOR, this::onDelivered);
    receipts = new Receipts(arrivals, pilot.meter(), shared.timer(), this::sendUnnumbered);
  }

  FrameTarget frames() {
    return chunks;
  }

  Pilot pilot() {
    return pilot;
  }

  void addStream(LinkConnection stream) {
    streams.add(stream);
    sender.addStream(stream);
    pilot.onStreamAdded();
  }

  void removeStream(LinkConnection stream) {
    streams.remove(stream);
    // Those that rest may be all that is left.
    streams.forEach(other -> other.rest(false));
    sender.removeStream(stream);
    pilot.onStreamLost();
    receipts.hurry();
  }

  /** Goes ahead of every frame that is still queued, and survives the loss of streams. */
  void send(LinkMessage message) {
    if (!closed) {
      sender.addUrgent(LinkFrames.encode(message, ALLOCATOR));
      pump();
    }
  }

  /** Whether the other end has every message. */
  boolean isSettled() {
    return sender.isPlainSettled();
  }

  /** Whether packets are in flight, and none has been acknowledged since the last call. */
  boolean isStuck() {
    boolean stuck = !hasSettledAny && sender.bytesInFlight() > 0;
    hasSettledAny = false;
    return stuck;
  }

  void pump() {
    if (closed) {
      return;
    }
    long loadBytes = chunks.queuedBytes() + sender.bytesInFlight();
    limitPace(pilot.meter().paceBytesPerSecond(loadBytes));
    if (stalls.hasAny() || (pilot.isLong() && loadBytes >= PathMeter.QUIET_BYTES)) {
      stalls.look(streams, pilot.meter().roundTripNs(), sender::sendElsewhere);
    }
    if (sender.pump() && !pumpIsDue) {
      pumpIsDue = true;
      shared.timer().after(Duration.ZERO, this::resumePump);
    }
    LinkMessage ping = sender.express() == null ? null : pilot.pingIfDue(sender.bytesInFlight());
    if (ping != null) {
      sendUnnumbered(ping);
    }
  }

  void onWritten(int bytes, long elapsedNs) {
    if (bytes >= TIMED_BYTES) {
      cost.onSent(bytes, elapsedNs);
    }
  }

  /** Bytes have come on a stream, and are about to be looked at. */
  void onRead(int bytes, boolean insideFrame) {
    if (insideFrame || arrivals.isExpecting()) {
      LinkMessage report = arrivalMeter.onRead(bytes, System.nanoTime());
      if (report != null) {
        sendUnnumbered(report);
      }
    }
  }

  void onReadsDone(boolean insideFrame) {
    receipts.sendIfDue();
    if (insideFrame || arrivals.isExpecting()) {
      arrivalMeter.onWait(System.nanoTime());
    }
  }

  void onPacket(ByteBuf buffer, int index, int size) {
    if (!arrivals.onPacket(buffer, index, size)) {
      receipts.hurry();
    }
  }

  /** Returns false if the message is none of those that have no number. */
  boolean onUnnumbered(LinkMessage message) {
    if (message instanceof LinkMessage.Receipt receipt) {
      onReceipt(receipt);
    } else if (message instanceof LinkMessage.Ping ping) {
      receipts.answer(ping);
    } else if (message instanceof LinkMessage.Arrival arrival) {
      cost.onArrival(arrival.bytes(), arrival.waitedNs());
    } else {
      return message instanceof LinkMessage.Heartbeat;
    }
    return true;
  }

  /** Moves what has been counted since the last call to the tally. */
  void count() {
    tally.countResent(sender.takeResentBytes());
    tally.countPadding(sender.takePaddingBytes(), arrivals.takePaddingBytes());
  }

  /** Its streams must have been removed. */
  void close() {
    closed = true;
    chunks.close();
    sender.clear();
    arrivals.close();
  }

  private void onFileData() {
    pilot.onFileData();
  }

  private void resumePump() {
    pumpIsDue = false;
    pump();
  }

  private void onReceipt(LinkMessage.Receipt receipt) {
    long settledBytes = sender.onAcknowledged(receipt.nextPlain(), receipt.nextBulk());
    hasSettledAny |= settledBytes > 0;
    if (pilot.onReceipt(receipt, settledBytes)) {
      PathMeter meter = pilot.meter();
      cost.onRate(meter.isLong() ? meter.bytesPerNs() : 0, meter.seemsFull());
      events.onRound();
    }
    if (sender.bytesInFlight() < PathMeter.QUIET_BYTES && chunks.queuedBytes() == 0) {
      events.onPause();
    }
    pump();
  }

  /** The median, since a queue delays them all, and a late acknowledgement only one. */
  private long tcpTripNs() {
    long[] tripsNs = new long[Math.max(1, streams.size())];
    for (int i = 0; i < streams.size(); i++) {
      tripsNs[i] = Congestion.roundTripNs(streams.get(i).channel());
    }
    Arrays.sort(tripsNs);
    return tripsNs[tripsNs.length / 2];
  }

  private void limitPace(long bytesPerSecond) {
    long share = bytesPerSecond / Math.max(1, streams.size() - 1);
    if (share != paceBytesPerSecond) {
      paceBytesPerSecond = share;
      streams.forEach(stream -> Congestion.limitPace(stream.channel(), share));
    }
  }

  private void onDelivered(ByteBuf buffer, int index, int size) {
    if (LinkFrames.kind(buffer, index) == LinkFrames.CHUNK) {
      receiver.onChunk(buffer, index, size);
    } else {
      receipts.hurry();
      events.onMessage(LinkFrames.decode(buffer, index, size));
    }
  }

  private void sendUnnumbered(LinkMessage message) {
    Stream express = sender.express();
    if (express != null) {
      express.send(LinkFrames.encode(message, ALLOCATOR), Unpooled.EMPTY_BUFFER);
    }
  }
}
