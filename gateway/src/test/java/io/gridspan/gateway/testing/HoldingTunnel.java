package io.gridspan.gateway.testing;

import io.gridspan.core.Daemons;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;

/** Forwards a port on loopback, and keeps back what the listener sends from some moment on. */
public final class HoldingTunnel implements AutoCloseable {
  private final ServerSocket entrance = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final CompletableFuture<Void> holding = new CompletableFuture<>();
  private final CompletableFuture<Void> released = new CompletableFuture<>();
  private final Semaphore calls = new Semaphore(0);
  private final int target;
  private final BooleanSupplier isTimeToHold;

  /** The condition is asked after each read from the listener, before those bytes go on. */
  public HoldingTunnel(int target, BooleanSupplier isTimeToHold) throws IOException {
    this.target = target;
    this.isTimeToHold = isTimeToHold;
    Daemons.start("tunnel", this::accept);
  }

  public int port() {
    return entrance.getLocalPort();
  }

  public void awaitCalls(int count) throws InterruptedException {
    calls.acquire(count);
  }

  public void awaitHolding() {
    holding.join();
  }

  public void release() {
    released.complete(null);
  }

  @Override
  public void close() throws IOException {
    release();
    entrance.close();
    for (Socket socket : sockets) {
      socket.close();
    }
  }

  private void accept() {
    try {
      while (true) {
        Socket caller = entrance.accept();
        sockets.add(caller);
        calls.release();
        Socket listener = new Socket(entrance.getInetAddress(), target);
        sockets.add(listener);
        Daemons.start("tunnel", () -> copy(caller, listener, () -> {}));
        Daemons.start("tunnel", () -> copy(listener, caller, this::holdIfDue));
      }
    } catch (IOException closed) {
      // The test is over.
    }
  }

  private void holdIfDue() {
    if (!released.isDone() && isTimeToHold.getAsBoolean()) {
      holding.complete(null);
      released.join();
    }
  }

  private static void copy(Socket from, Socket to, Runnable beforeWrite) {
    byte[] bytes = new byte[16384];
    try (to) {
      for (int count; (count = from.getInputStream().read(bytes)) > 0; ) {
        beforeWrite.run();
        to.getOutputStream().write(bytes, 0, count);
      }
    } catch (IOException reset) {
      // The other end learns of it by the close.
    }
  }
}
