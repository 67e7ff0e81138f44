package io.gridspan.gateway.record;

import io.gridspan.gateway.net.Timer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/**
 * Ends a wait in which nothing moves. It counts ticks, so a pause of this process blames nobody.
 */
final class Stall {
  static final Duration SECOND = Duration.ofSeconds(1);

  private final Timer timer;
  private final int seconds;
  private int idleSeconds;

  Stall(Timer timer, int seconds) {
    this.timer = timer;
    this.seconds = seconds;
  }

  void onProgress() {
    idleSeconds = 0;
  }

  /** Completes the wait once it has been idle for long enough, without an excuse. */
  void watch(CompletableFuture<Void> wait, BooleanSupplier excused) {
    timer.after(
        SECOND,
        () -> {
          idleSeconds = excused.getAsBoolean() ? 0 : idleSeconds + 1;
          if (idleSeconds >= seconds) {
            wait.complete(null);
          } else if (!wait.isDone()) {
            watch(wait, excused);
          }
        });
  }
}
