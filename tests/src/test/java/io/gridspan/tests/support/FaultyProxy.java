package io.gridspan.tests.support;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicLong;

/** A laptop's network: passes connections on to a loopback port, and fails when it is told to. */
public final class FaultyProxy implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final Set<Socket> silenced = ConcurrentHashMap.newKeySet();
  private final AtomicLong swallowedBytes = new AtomicLong();
  private volatile boolean down;

  public FaultyProxy(int serverPort) throws IOException {
    threads.execute(() -> acceptAll(serverPort));
  }

  public int port() {
    return listener.getLocalPort();
  }

  public long swallowedBytes() {
    return swallowedBytes.get();
  }

  /** Nothing passes on the present connections any more, not even their end. New ones work. */
  public void silence() {
    silenced.addAll(sockets);
  }

  /** As {@link #silence}, for new connections too. */
  public void goDown() {
    down = true;
    silence();
  }

  /** Breaks the present connections at both ends. New ones work. */
  public void reset() {
    down = false;
    sockets.forEach(this::drop);
  }

  private void acceptAll(int serverPort) {
    try {
      while (true) {
        Socket client = listener.accept();
        Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort);
        sockets.addAll(Set.of(client, server));
        if (down) {
          silence();
        }
        threads.execute(() -> copy(client, server));
        threads.execute(() -> copy(server, client));
      }
    } catch (RejectedExecutionException calledWhileClosing) {
      reset();
    } catch (IOException e) {
      if (!listener.isClosed()) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private void copy(Socket from, Socket to) {
    byte[] buffer = new byte[32 * 1024];
    try {
      to.setTcpNoDelay(true);
      for (int read; (read = from.getInputStream().read(buffer)) >= 0; ) {
        if (silenced.contains(from)) {
          swallowedBytes.addAndGet(read);
        } else {
          to.getOutputStream().write(buffer, 0, read);
        }
      }
    } catch (IOException broken) {
      // Passed on below, as an end is.
    }
    if (!silenced.contains(from)) {
      drop(to);
    }
    drop(from);
  }

  private void drop(Socket socket) {
    sockets.remove(socket);
    try {
      socket.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    reset();
    threads.shutdown();
  }
}
