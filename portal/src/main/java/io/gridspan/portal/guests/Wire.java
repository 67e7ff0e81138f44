package io.gridspan.portal.guests;

import jakarta.websocket.CloseReason;
import jakarta.websocket.CloseReason.CloseCodes;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Executor;
import org.apache.tomcat.websocket.Constants;
import org.apache.tomcat.websocket.WsSession;
import org.jspecify.annotations.Nullable;

/**
 * The portal's end of a WebSocket. No call waits for the other end: messages queue here and go out
 * one at a time, and closing, which Tomcat only does by blocking, is left to other threads.
 */
final class Wire {
  private final WsSession session;
  private final Executor closers;
  private final Deque<Outgoing> queue = new ArrayDeque<>();
  private boolean writing;
  private boolean closed;
  private @Nullable CloseReason farewell;

  /** Hears the other end, on one thread at a time. */
  interface Listener {
    void onMessage(ByteBuffer message);

    /** Also follows a close from this end. */
    void onClose(boolean onPurpose);
  }

  private record Outgoing(ByteBuffer message, Runnable done) {}

  Wire(WsSession session, Executor closers) {
    this.session = session;
    this.closers = closers;
  }

  void send(ByteBuffer message, Runnable done) {
    enqueue(message, done);
    flush();
  }

  /**
   * Unlike {@link #flush}, this may be called under a lock.
   *
   * @param done runs once the message has been written or thrown away
   */
  void enqueue(ByteBuffer message, Runnable done) {
    synchronized (this) {
      if (!closed && farewell == null) {
        queue.add(new Outgoing(message, done));
        return;
      }
    }
    done.run();
  }

  void flush() {
    Outgoing next;
    synchronized (this) {
      if (writing || closed) {
        return;
      }
      next = queue.peek();
      if (next == null) {
        if (farewell != null) {
          closed = true;
          CloseReason reason = farewell;
          later(() -> session.doClose(reason, reason));
        }
        return;
      }
      writing = true;
    }
    try {
      session.getAsyncRemote().sendBinary(next.message(), result -> onWritten(result.isOK()));
    } catch (IllegalStateException justClosed) {
      onWritten(false);
    }
  }

  /** Closes after what is queued, and takes nothing more. */
  void close(CloseCodes code, String why) {
    synchronized (this) {
      if (farewell == null) {
        farewell = new CloseReason(code, why);
      }
    }
    flush();
  }

  /** Throws away what is queued, and breaks the connection. */
  void abort(CloseCodes code, String why) {
    if (discard()) {
      CloseReason reason = new CloseReason(code, why);
      later(
          () -> {
            if (session.isOpen()) {
              session
                  .getUserProperties()
                  .put(Constants.ABNORMAL_SESSION_CLOSE_SEND_TIMEOUT_PROPERTY, 5L);
            }
            session.doClose(reason, reason, true);
          });
    }
  }

  /** Returns whether it was open until now. */
  boolean discard() {
    List<Outgoing> dropped;
    synchronized (this) {
      if (closed) {
        return false;
      }
      closed = true;
      dropped = List.copyOf(queue);
      queue.clear();
    }
    dropped.forEach(outgoing -> outgoing.done().run());
    return true;
  }

  /** TCP then slows the other end. */
  void stopReading() {
    session.suspend();
  }

  void resumeReading() {
    session.resume();
  }

  private void onWritten(boolean succeeded) {
    if (!succeeded) {
      abort(CloseCodes.CLOSED_ABNORMALLY, "a message could not be sent");
      return;
    }
    Outgoing written;
    synchronized (this) {
      writing = false;
      written = queue.poll();
    }
    if (written != null) {
      written.done().run();
    }
    flush();
  }

  private void later(Runnable closing) {
    closers.execute(
        () -> {
          try {
            closing.run();
          } catch (IllegalStateException closedMeanwhile) {
            // The other end was first.
          }
        });
  }
}
