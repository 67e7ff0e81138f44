package io.gridspan.tests.support;

import java.io.IOException;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** One connection through a {@link FaultyProxy}. */
final class Passage {
  /** Several times what TLS, a relay and a link's handshake need. */
  private static final long HANDSHAKE_BYTES = 16 * 1024;

  /** Sees what was read, and passes on what it likes of it. */
  interface Gate {
    void offer(Passage passage, Socket to, byte[] bytes, int length) throws IOException;
  }

  private final Socket client;
  private final Socket server;
  private final AtomicLong passedBytes = new AtomicLong();
  private final AtomicInteger openDirections = new AtomicInteger(2);
  private volatile boolean silent;
  private volatile boolean ended;

  Passage(Socket client, Socket server) {
    this.client = client;
    this.server = server;
  }

  /** Copies one direction until it ends. */
  void pump(boolean toServer, Gate gate) {
    Socket from = toServer ? client : server;
    Socket to = toServer ? server : client;
    byte[] buffer = new byte[32 * 1024];
    quietly(
        () -> {
          to.setTcpNoDelay(true);
          for (int read; (read = from.getInputStream().read(buffer)) >= 0; ) {
            if (!ended) {
              gate.offer(this, to, buffer, read);
            }
          }
        });
    if (!silent) {
      quietly(to::shutdownOutput);
    }
    if (openDirections.decrementAndGet() == 0) {
      close();
    }
  }

  void pass(Socket to, byte[] bytes, int length) throws IOException {
    to.getOutputStream().write(bytes, 0, length);
    passedBytes.addAndGet(length);
  }

  boolean isServer(Socket socket) {
    return socket == server;
  }

  boolean isSilent() {
    return silent;
  }

  boolean isClosed() {
    return client.isClosed();
  }

  /** Whether bytes pass in both directions. */
  boolean works() {
    return !silent && !ended && openDirections.get() == 2;
  }

  /** Whether it works, and has passed more than any handshake. */
  boolean carriesData() {
    return works() && passedBytes.get() > HANDSHAKE_BYTES;
  }

  void silence() {
    silent = true;
  }

  /** Sends both ends a FIN, and reads on, since closing on unread bytes would send an RST. */
  void finish() {
    ended = true;
    List.of(client, server).forEach(socket -> quietly(socket::shutdownOutput));
  }

  /** Sends both ends an RST. */
  void abort() {
    ended = true;
    List.of(client, server).forEach(socket -> quietly(() -> socket.setSoLinger(true, 0)));
    close();
  }

  void close() {
    ended = true;
    List.of(client, server).forEach(socket -> quietly(socket::close));
  }

  interface SocketWork {
    void run() throws IOException;
  }

  static void quietly(SocketWork work) {
    try {
      work.run();
    } catch (IOException brokenOrClosed) {
      // The two ends see the failure on their own sockets, and the test watches them.
    }
  }
}
