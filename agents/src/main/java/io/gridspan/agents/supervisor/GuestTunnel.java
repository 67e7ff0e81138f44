package io.gridspan.agents.supervisor;

import io.gridspan.agents.host.Background;
import io.gridspan.agents.http.WebSockets;
import io.gridspan.core.Daemons;
import io.gridspan.core.guest.TunnelMessage;
import io.gridspan.gateway.guest.GuestDoor;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps a WebSocket to the portal open, through which a job's guests reach its gateway. */
final class GuestTunnel implements AutoCloseable {
  private static final long PING_MS = 1000;
  private static final int MISSED_PINGS = 4;
  private static final long RETRY_MS = 250;

  /** A portal that is only restarting is back by then. */
  private static final int FAILURES_BEFORE_NOTICE = 240;

  private final URI portal;
  private final String path;
  private final String secret;
  private final GuestDoor door;
  private final Consumer<String> log;
  private final Thread thread;
  private volatile WebSockets.@Nullable Connection current;
  private volatile boolean closing;

  GuestTunnel(URI portal, long job, String secret, GuestDoor door, Consumer<String> log) {
    this.portal = portal;
    this.path = "/guests/v1/jobs/" + job;
    this.secret = secret;
    this.door = door;
    this.log = log;
    thread = Daemons.start("guests", this::keepOpen);
  }

  /** Sends the gateway's last messages first. */
  @Override
  public void close() {
    closing = true;
    WebSockets.Connection last = current;
    try {
      if (last != null) {
        last.close();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      thread.interrupt();
    }
  }

  private void keepOpen() {
    WebSockets sockets = new WebSockets(portal);
    try {
      for (int failures = 0; !closing; Thread.sleep(RETRY_MS)) {
        try {
          serve(sockets);
          failures = 0;
        } catch (IOException e) {
          if (++failures == FAILURES_BEFORE_NOTICE) {
            log.accept("guests cannot attach for now: " + e.getMessage());
          }
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void serve(WebSockets sockets) throws IOException, InterruptedException {
    AtomicInteger unanswered = new AtomicInteger();
    // Messages wait until the gateway knows the connection, and stop when it is replaced.
    CompletableFuture<WebSockets.Connection> known = new CompletableFuture<>();
    WebSockets.Connection connection =
        sockets.open(
            path,
            secret,
            message -> {
              unanswered.set(0);
              pass(known.join(), message);
            });
    try {
      door.onConnected(message -> connection.send(message.encode()));
      current = connection;
      known.complete(connection);
      while (!Background.isDoneWithin(connection.ended(), PING_MS)
          && unanswered.getAndIncrement() < MISSED_PINGS) {
        connection.send(new TunnelMessage.Ping().encode());
      }
    } finally {
      connection.abort();
    }
  }

  private void pass(WebSockets.Connection connection, ByteBuffer message) {
    try {
      if (!connection.ended().isDone()) {
        door.onMessage(TunnelMessage.decode(message));
      }
    } catch (IllegalArgumentException malformed) {
      connection.abort();
    }
  }
}
