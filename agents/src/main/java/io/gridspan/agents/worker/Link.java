package io.gridspan.agents.worker;

import io.gridspan.agents.http.Refusal;
import io.gridspan.agents.http.WebSockets;
import io.gridspan.core.Daemons;
import io.gridspan.core.guest.GuestMessage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One rank's WebSocket, called again after every break. Safe for several threads. */
final class Link implements Pipe {
  private static final int WINDOW_BYTES = 1 << 20;
  private static final int MAX_UNREAD_BYTES = 256 << 20;
  private static final long LONGEST_PAUSE_MS = 1000;

  private final Door door;
  private final Consumer<String> log;
  private final RankStream stream;
  private final ByteQueue inbox = new ByteQueue();

  /** Until the gateway has told its own. */
  private long patienceMs = 8000;

  private long heardMs;
  private long pauseMs;
  private int id = -1;
  private Call call = new Call();
  private @Nullable Ending ending;

  /** One attempt to connect. What it brings counts only until it has broken. */
  private static final class Call {
    WebSockets.@Nullable Connection connection;
    long heardMs = nowMs();
    @Nullable String breakage;
  }

  Link(Door door, RankStream stream, Consumer<String> log) {
    this.door = door;
    this.stream = stream;
    this.log = log;
  }

  /** For one rank, with a secret of its own. */
  Link(Door door, String name, Consumer<String> log) {
    this(door, new RankStream(newSecret(), name, 1), log);
  }

  /** Keeps the rank connected until it ends. */
  Ending hold() throws InterruptedException {
    return hold(0);
  }

  /** The first attachment may take {@code firstMs}, if that is longer than the patience. */
  synchronized Ending hold(long firstMs) throws InterruptedException {
    heardMs = nowMs();
    while (ending == null) {
      Call current = new Call();
      call = current;
      Daemons.start("dial", () -> dial(current));
      while (ending == null && current.breakage == null) {
        if (!waitUntil(current.heardMs + patienceMs / 2)) {
          onBroken(current, "the job is silent");
        }
      }
      long allowedMs = id < 0 ? Math.max(firstMs, patienceMs) : patienceMs;
      if (ending == null && pauseMs > 0 && nowMs() - heardMs > allowedMs) {
        end(new Ending(Ending.Kind.LOST, String.valueOf(current.breakage)));
      }
      long againMs = nowMs() + pauseMs;
      while (ending == null && nowMs() < againMs) {
        waitUntil(againMs);
      }
      pauseMs = Math.min(2 * pauseMs + 100, Math.min(LONGEST_PAUSE_MS, patienceMs / 8));
    }
    return ending;
  }

  /** Closes the last connection, after what is still to be sent on it. */
  void close() throws InterruptedException {
    WebSockets.Connection last;
    synchronized (this) {
      last = call.connection;
    }
    if (last != null) {
      last.close();
    }
  }

  @Override
  public synchronized void send(byte[] bytes) throws InterruptedException {
    while (stream.unacknowledgedBytes() > WINDOW_BYTES) {
      wait();
    }
    stream.write(bytes);
    flush();
  }

  @Override
  public synchronized byte[] receive(int room, int waitMs) throws InterruptedException {
    long endNs = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(waitMs);
    while (inbox.length() == 0 && (waitMs < 0 || endNs - System.nanoTime() > 0)) {
      TimeUnit.NANOSECONDS.timedWait(this, waitMs < 0 ? Long.MAX_VALUE : endNs - System.nanoTime());
    }
    byte[] bytes = new byte[Math.min(room, inbox.length())];
    inbox.view(0, bytes.length).get(bytes);
    inbox.drop(bytes.length);
    return bytes;
  }

  /** Asks the job to let the rank go at its next update. */
  synchronized void leave() {
    stream.leave();
    flush();
  }

  /** Detaches once the gateway has all that was sent. */
  synchronized void finish(String cause) {
    stream.finish(cause);
    flush();
  }

  /** Detaches now. */
  synchronized void detach(Ending why) {
    if (ending == null && call.connection != null) {
      String cause = why.kind() == Ending.Kind.DONE ? "" : why.text();
      call.connection.send(new GuestMessage.Detach(cause).encode());
    }
    end(why);
  }

  private void dial(Call attempt) {
    try {
      onOpen(attempt, door.connect(message -> onMessage(attempt, message)));
    } catch (IOException | InterruptedException e) {
      if (e instanceof Refusal refusal) {
        door.afterRefusal(refusal).ifPresent(this::end);
      }
      onBroken(attempt, String.valueOf(e.getMessage()));
    }
  }

  private synchronized void onOpen(Call attempt, WebSockets.Connection connection) {
    if (attempt.breakage != null || ending != null) {
      connection.abort();
      return;
    }
    attempt.connection = connection;
    connection.send(stream.hello());
    connection.ended().thenRunAsync(() -> onBroken(attempt, "the connection broke"));
  }

  private synchronized void onBroken(Call attempt, String why) {
    if (attempt.breakage == null) {
      attempt.breakage = why;
      if (attempt.connection != null) {
        attempt.connection.abort();
        attempt.connection = null;
      }
      notifyAll();
    }
  }

  private synchronized void onMessage(Call attempt, ByteBuffer bytes) {
    if (attempt.breakage != null || ending != null) {
      return;
    }
    GuestMessage message;
    try {
      message = GuestMessage.decode(bytes);
      stream.onMessage(message);
    } catch (IllegalArgumentException e) {
      detach(Ending.failed("the job broke the protocol: " + e.getMessage()));
      return;
    }
    heardMs = nowMs();
    attempt.heardMs = heardMs;
    if (message instanceof GuestMessage.Attached attached) {
      log.accept((id < 0 ? "attached with id " : "resumed with id ") + attached.id());
      id = attached.id();
      patienceMs = attached.patienceMillis();
    } else if (message instanceof GuestMessage.Bytes carried) {
      pauseMs = 0;
      inbox.add(carried.piece());
      if (inbox.length() > MAX_UNREAD_BYTES) {
        detach(Ending.failed("the program left over " + (MAX_UNREAD_BYTES >> 20) + " MiB unread"));
      }
    } else if (message instanceof GuestMessage.Ended ended) {
      end(Ending.of(ended));
    }
    flush();
    notifyAll();
  }

  private synchronized void end(Ending why) {
    if (ending == null) {
      ending = why;
      notifyAll();
    }
  }

  private void flush() {
    WebSockets.Connection connection = call.connection;
    if (connection != null && ending == null) {
      for (byte[] message; (message = stream.next(nowMs())) != null; ) {
        connection.send(message);
      }
    }
  }

  /** Waits for a change. Returns false at once if the time has come. */
  private boolean waitUntil(long endMs) throws InterruptedException {
    long leftMs = endMs - nowMs();
    TimeUnit.MILLISECONDS.timedWait(this, leftMs);
    return leftMs > 0;
  }

  private static String newSecret() {
    byte[] secret = new byte[GuestMessage.SECRET_BYTES];
    new SecureRandom().nextBytes(secret);
    return HexFormat.of().formatHex(secret);
  }

  private static long nowMs() {
    return System.nanoTime() / 1_000_000;
  }
}
