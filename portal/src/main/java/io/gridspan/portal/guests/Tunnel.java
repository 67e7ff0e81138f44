package io.gridspan.portal.guests;

import io.gridspan.core.guest.TunnelMessage;
import jakarta.websocket.CloseReason.CloseCodes;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/** One connection of a job's supervisor, and the guests' lines that run through it. */
final class Tunnel implements Wire.Listener {
  static final int MAX_LINES = 1000;

  /** A supervisor pings every second. */
  static final Duration MAX_SILENCE = Duration.ofSeconds(30);

  /** From anywhere, so that a gateway meets no number again after the portal has restarted. */
  private static final AtomicInteger CHANNELS =
      new AtomicInteger(ThreadLocalRandom.current().nextInt(1 << 30));

  private final Wire wire;
  private final Roster roster;
  private final Capacity capacity;
  private final Map<Integer, Line> lines = new ConcurrentHashMap<>();
  private final AtomicBoolean answering = new AtomicBoolean();
  private volatile long heardNs = System.nanoTime();
  private volatile boolean open = true;

  Tunnel(Wire wire, Roster roster, Capacity capacity) {
    this.wire = wire;
    this.roster = roster;
    this.capacity = capacity;
  }

  Roster roster() {
    return roster;
  }

  Capacity capacity() {
    return capacity;
  }

  boolean isOpen() {
    return open;
  }

  boolean isFull() {
    return lines.size() >= MAX_LINES;
  }

  Line connect(Wire guest, String address, Entitlement entitlement) {
    int channel = CHANNELS.incrementAndGet();
    Line line = new Line(this, channel, guest, address, entitlement);
    synchronized (this) {
      if (open && !isFull() && capacity.takeSocket()) {
        lines.put(channel, line);
        return line;
      }
    }
    line.hangUp(CloseCodes.TRY_AGAIN_LATER, "the job cannot take a connection now");
    return line;
  }

  @Override
  public void onMessage(ByteBuffer bytes) {
    heardNs = System.nanoTime();
    TunnelMessage message;
    try {
      message = TunnelMessage.decode(bytes);
    } catch (IllegalArgumentException e) {
      close(String.valueOf(e.getMessage()));
      return;
    }
    if (message instanceof TunnelMessage.Pass pass) {
      Line line = lines.get(pass.channel());
      if (line != null) {
        line.deliver(pass.message());
      }
    } else if (message instanceof TunnelMessage.Close close) {
      forget(close.channel()).ifPresent(line -> line.hangUp(CloseCodes.NORMAL_CLOSURE, ""));
    } else if (message instanceof TunnelMessage.Ping && answering.compareAndSet(false, true)) {
      enqueue(message, () -> answering.set(false));
      flush();
    }
  }

  @Override
  public void onClose(boolean onPurpose) {
    close("");
  }

  void close(String why) {
    synchronized (this) {
      open = false;
    }
    for (int channel : lines.keySet()) {
      forget(channel)
          .ifPresent(line -> line.hangUp(CloseCodes.SERVICE_RESTART, "the job is not connected"));
    }
    wire.abort(CloseCodes.SERVICE_RESTART, why);
  }

  /** Enforces the time limits. */
  void onTick() {
    if (System.nanoTime() - heardNs > MAX_SILENCE.toNanos()) {
      close("silent for " + MAX_SILENCE.toSeconds() + " s");
    }
    requireAttach(
        Line.TIME_TO_ATTACH, "no ATTACH within " + Line.TIME_TO_ATTACH.toSeconds() + " s");
  }

  void requireAttach(Duration within, String why) {
    lines.values().forEach(line -> line.requireAttach(within, why));
  }

  void remove(int id) {
    enqueue(new TunnelMessage.Remove(id), () -> {});
    flush();
  }

  /**
   * A line keeps its place until all of it has gone out, or coming and going could fill the queue.
   */
  void release(int channel, boolean onPurpose) {
    enqueue(new TunnelMessage.Close(channel, onPurpose), () -> forget(channel));
    flush();
  }

  void enqueue(TunnelMessage message, Runnable done) {
    wire.enqueue(ByteBuffer.wrap(message.encode()), done);
  }

  void flush() {
    wire.flush();
  }

  private Optional<Line> forget(int channel) {
    Line line = lines.remove(channel);
    if (line != null) {
      capacity.returnSocket();
    }
    return Optional.ofNullable(line);
  }
}
