package io.gridspan.agents.host;

import io.gridspan.core.Daemons;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Work that gives a result, on threads that never keep the process alive. */
public final class Background {
  private Background() {}

  public static <T> CompletableFuture<T> call(String name, Callable<T> work) {
    CompletableFuture<T> result = new CompletableFuture<>();
    Daemons.start(
        name,
        () -> {
          try {
            result.complete(work.call());
          } catch (Exception e) {
            result.completeExceptionally(e);
          }
        });
    return result;
  }

  /** Waits until the work is done or has failed, for a limited time. */
  public static boolean isDoneWithin(Future<?> work, long millis) throws InterruptedException {
    try {
      work.get(millis, TimeUnit.MILLISECONDS);
      return true;
    } catch (ExecutionException | TimeoutException e) {
      return work.isDone();
    }
  }
}
