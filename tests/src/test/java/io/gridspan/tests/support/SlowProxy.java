package io.gridspan.tests.support;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** Passes connections on to a loopback port at about 80 Mbit/s each, and counts their bytes. */
public final class SlowProxy implements AutoCloseable {
  private static final long NANOS_PER_BYTE = 100;

  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final AtomicLong bytesToServer = new AtomicLong();
  private final int serverPort;

  public SlowProxy(int serverPort) throws IOException {
    this.serverPort = serverPort;
    inBackground(this::acceptAll);
  }

  public int port() {
    return listener.getLocalPort();
  }

  public long bytesToServer() {
    return bytesToServer.get();
  }

  private void acceptAll() throws IOException {
    while (true) {
      Socket client = listener.accept();
      inBackground(() -> serve(client));
    }
  }

  private void serve(Socket client) throws IOException {
    try (client;
        Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort)) {
      Thread back = inBackground(() -> copy(server, client, new AtomicLong()));
      copy(client, server, bytesToServer);
      while (back.isAlive()) {
        LockSupport.parkNanos(1_000_000);
      }
    }
  }

  private static void copy(Socket from, Socket to, AtomicLong counter) throws IOException {
    byte[] buffer = new byte[32 * 1024];
    to.setTcpNoDelay(true);
    try {
      for (int read; (read = from.getInputStream().read(buffer)) >= 0; ) {
        LockSupport.parkNanos(read * NANOS_PER_BYTE);
        counter.addAndGet(read);
        to.getOutputStream().write(buffer, 0, read);
      }
    } finally {
      to.shutdownOutput();
    }
  }

  private interface SocketWork {
    void run() throws IOException;
  }

  private static Thread inBackground(SocketWork work) {
    Thread thread =
        new Thread(
            () -> {
              try {
                work.run();
              } catch (IOException closedOrRefused) {
                // The gateways see the same failure on their own sockets, and the test watches
                // them.
              }
            });
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
