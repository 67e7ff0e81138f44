package io.gridspan.gateway.guest;

import io.gridspan.core.guest.TunnelMessage;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/** Carries the portal's messages from any thread to the gateway's. */
public final class GuestDoor {
  private static final int MAX_WAITING = 256;

  private final Guests guests;
  private final Executor network;
  private final Semaphore room = new Semaphore(MAX_WAITING);

  public GuestDoor(Guests guests, Executor network) {
    this.guests = guests;
    this.network = network;
  }

  /** A new connection to the portal replaces the last, and all its channels. */
  public void onConnected(Consumer<TunnelMessage> portal) {
    run(() -> guests.onConnected(portal));
  }

  /** Waits while the gateway is behind, which slows the portal down in turn. */
  public void onMessage(TunnelMessage message) {
    run(() -> guests.onMessage(message));
  }

  private void run(Runnable task) {
    room.acquireUninterruptibly();
    try {
      network.execute(
          () -> {
            room.release();
            task.run();
          });
    } catch (RejectedExecutionException jobIsOver) {
      room.release();
    }
  }
}
