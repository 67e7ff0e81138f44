package io.gridspan.gateway.site;

import io.gridspan.gateway.link.Mesh;
import io.gridspan.gateway.net.Timer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Keeps a site's ranks in MPI_Init for a moment, while its long links get ready for them. */
final class Readiness {
  private static final Duration STEP = Duration.ofMillis(10);
  private static final int MAX_STEPS = 400;

  private final Mesh mesh;
  private final Timer timer;
  private final Supplier<CompletableFuture<Void>> drill;
  private CompletableFuture<Void> drilled = CompletableFuture.completedFuture(null);

  Readiness(Mesh mesh, Timer timer, Supplier<CompletableFuture<Void>> drill) {
    this.mesh = mesh;
    this.timer = timer;
    this.drill = drill;
  }

  void onLongPath() {
    drilled = drill.get();
  }

  void whenReady(Runnable task) {
    await(task, MAX_STEPS);
  }

  private void await(Runnable task, int steps) {
    if (steps == 0 || (mesh.isTuned() && drilled.isDone())) {
      task.run();
    } else {
      timer.after(STEP, () -> await(task, steps - 1));
    }
  }
}
