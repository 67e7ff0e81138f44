package io.gridspan.gateway.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * One stream that several sites write to. Bytes pass at once, so a prompt shows; but while one
 * site's line is unfinished the others wait for its end, for a limited time.
 */
public final class MergedOutput {
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  private final OutputStream out;
  private final Duration patience;
  private final ReentrantLock lock = new ReentrantLock(true);
  private final Condition lineEnded = lock.newCondition();

  /** Sources that kept a line open for too long. Nobody waits for them until they end it. */
  private final Set<Object> dawdlers = new HashSet<>();

  private @Nullable Object owner;
  private boolean insideLine;

  public MergedOutput(OutputStream out) {
    this(out, PATIENCE);
  }

  MergedOutput(OutputStream out, Duration patience) {
    this.out = out;
    this.patience = patience;
  }

  /** Writes a line of gridspan's own, which waits for nobody's line to end. */
  public void printLine(String line) {
    lock.lock();
    try {
      out.write(((insideLine ? "\n" : "") + line + "\n").getBytes(UTF_8));
      insideLine = false;
    } catch (IOException e) {
      // There is nowhere left to report this.
    } finally {
      lock.unlock();
    }
  }

  void write(Object source, byte[] bytes, int length) throws IOException, InterruptedException {
    int whole = length;
    while (whole > 0 && bytes[whole - 1] != '\n') {
      whole--;
    }
    // In two steps, so that a site that never pauses at a line's end still lets others in.
    writePart(source, bytes, 0, whole, true);
    writePart(source, bytes, whole, length - whole, false);
  }

  /** The source will write no more. */
  void release(Object source) {
    lock.lock();
    try {
      if (source.equals(owner)) {
        owner = null;
        lineEnded.signalAll();
      }
    } finally {
      lock.unlock();
    }
  }

  private void writePart(Object source, byte[] bytes, int offset, int length, boolean endsLine)
      throws IOException, InterruptedException {
    if (length == 0) {
      return;
    }
    lock.lockInterruptibly();
    try {
      awaitTurn(source);
      out.write(bytes, offset, length);
      insideLine = !endsLine;
      if (endsLine) {
        dawdlers.remove(source);
        release(source);
      } else if (!dawdlers.contains(source)) {
        owner = source;
      }
    } finally {
      lock.unlock();
    }
  }

  private void awaitTurn(Object source) throws InterruptedException {
    long leftNs = patience.toNanos();
    while (owner != null && !source.equals(owner)) {
      Object awaited = owner;
      if (leftNs <= 0) {
        dawdlers.add(awaited);
        release(awaited);
      } else {
        leftNs = lineEnded.awaitNanos(leftNs);
        leftNs = awaited.equals(owner) ? leftNs : patience.toNanos();
      }
    }
  }
}
