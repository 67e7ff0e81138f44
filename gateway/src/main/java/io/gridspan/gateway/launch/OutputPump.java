package io.gridspan.gateway.launch;

import io.gridspan.core.Daemons;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;

/** Copies one of a launcher's output streams to the job's, on a thread of its own. */
final class OutputPump {
  private static final int BUFFER_BYTES = 64 * 1024;

  private final InputStream in;
  private final MergedOutput out;
  private final Runnable onBrokenOutput;
  private final Thread thread = Daemons.create("output", this::run);
  private volatile boolean filtering;
  private volatile boolean writing;
  private volatile long lastActiveNs = System.nanoTime();

  OutputPump(InputStream in, MergedOutput out, Runnable onBrokenOutput) {
    this.in = in;
    this.out = out;
    this.onBrokenOutput = onBrokenOutput;
  }

  void start() {
    thread.start();
  }

  /** From now on the launcher's remarks about dying ranks are left out. */
  void hideComplaints() {
    filtering = true;
  }

  boolean isDone() {
    return !thread.isAlive();
  }

  /** Whether output is still on its way, perhaps to a slow reader. */
  boolean wasActiveWithin(Duration time) {
    return thread.isAlive() && (writing || System.nanoTime() - lastActiveNs < time.toNanos());
  }

  private void run() {
    byte[] buffer = new byte[BUFFER_BYTES];
    LauncherNoise noise = null;
    try (in) {
      for (int count = read(buffer); count >= 0; count = read(buffer)) {
        if (filtering) {
          noise = noise == null ? new LauncherNoise() : noise;
          byte[] kept = noise.filter(buffer, count);
          write(kept, kept.length);
        } else {
          write(buffer, count);
        }
      }
      byte[] rest = noise == null ? new byte[0] : noise.finish();
      write(rest, rest.length);
    } catch (IOException | InterruptedException e) {
      onBrokenOutput.run();
    } finally {
      out.release(this);
    }
  }

  private int read(byte[] buffer) {
    try {
      return in.read(buffer);
    } catch (IOException e) {
      return -1; // Java closes the stream of a process that it has killed.
    }
  }

  private void write(byte[] bytes, int count) throws InterruptedException {
    writing = true;
    try {
      out.write(this, bytes, count);
    } catch (IOException e) {
      // Reading goes on, or the launcher would block or die before the job has been ended.
      onBrokenOutput.run();
    } finally {
      lastActiveNs = System.nanoTime();
      writing = false;
    }
  }
}
