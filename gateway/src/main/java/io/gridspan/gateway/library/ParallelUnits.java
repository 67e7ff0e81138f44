package io.gridspan.gateway.library;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** Compiles C files side by side, but leaves most of a shared login node to others. */
final class ParallelUnits {
  private static final int MAX_COMPILERS = 8;

  interface Compiler {
    void compile(String unit) throws IOException;
  }

  private ParallelUnits() {}

  static String objectOf(String unit) {
    return unit + ".o";
  }

  /** Returns the objects. After a failure no compiler runs any more, so the folder can go. */
  static List<String> compile(List<String> units, Compiler compiler) throws IOException {
    int threads = Math.min(MAX_COMPILERS, Runtime.getRuntime().availableProcessors());
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    List<Future<String>> running = new ArrayList<>();
    for (String unit : units) {
      running.add(
          pool.submit(
              () -> {
                compiler.compile(unit);
                return objectOf(unit);
              }));
    }
    try {
      try {
        List<String> objects = new ArrayList<>();
        for (Future<String> object : running) {
          objects.add(object.get());
        }
        return objects;
      } finally {
        running.forEach(object -> object.cancel(false));
        pool.shutdown();
        pool.awaitTermination(1, TimeUnit.MINUTES);
      }
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while compiling");
    }
  }
}
