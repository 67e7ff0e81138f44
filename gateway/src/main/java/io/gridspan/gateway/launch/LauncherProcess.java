package io.gridspan.gateway.launch;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;

/** A running launcher: its output, and its end with everything below it. */
public final class LauncherProcess {
  private static final Duration POLL = Duration.ofMillis(2);

  /** How long a launcher whose ranks have all exited may stay silent before it is ended. */
  private static final Duration AFTER_SUCCESS = Duration.ofSeconds(10);

  /** Keepers give a rank about a second between SIGTERM and SIGKILL. */
  private static final Duration AFTER_FAILURE = Duration.ofSeconds(2);

  private static final Duration AFTER_SIGNAL = Duration.ofSeconds(1);

  private final Process process;
  private final List<OutputPump> pumps;

  /** Collected early, since a process whose parent dies is no longer anyone's descendant. */
  private final List<ProcessHandle> descendants = new CopyOnWriteArrayList<>();

  private volatile boolean failed;
  private volatile long deadlineNs;

  public LauncherProcess(Process process, Console console, Runnable onBrokenOutput) {
    this.process = process;
    pumps =
        List.of(
            new OutputPump(process.getInputStream(), console.out(), onBrokenOutput),
            new OutputPump(process.getErrorStream(), console.err(), onBrokenOutput));
    pumps.forEach(OutputPump::start);
  }

  public CompletableFuture<Integer> exitStatus() {
    return process.onExit().thenApply(Process::exitValue);
  }

  /** What a launcher said before it exited by itself explains the failure, and stays. */
  public void hideComplaints() {
    if (process.isAlive()) {
      pumps.forEach(OutputPump::hideComplaints);
    }
  }

  /** A launcher that has not started all its ranks may never end by itself. */
  public synchronized void onJobFailed(boolean willEndByItself) {
    if (failed) {
      return;
    }
    deadlineNs = System.nanoTime() + (willEndByItself ? AFTER_FAILURE.toNanos() : 0);
    failed = true;
    hideComplaints();
    descendants.addAll(process.descendants().toList());
  }

  /** Returns when the launcher is gone and its output has been passed on. */
  public void finish() throws InterruptedException {
    long startNs = System.nanoTime();
    while (!process.waitFor(POLL.toMillis(), TimeUnit.MILLISECONDS) && deservesTime(startNs)) {
      // The conditions do the waiting.
    }
    if (process.isAlive()) {
      onJobFailed(false);
      descendants.addAll(process.descendants().toList());
      // SIGTERM first: it lets a launcher end what it started on other nodes.
      process.toHandle().destroy();
      descendants.stream().filter(LauncherProcess::isKeeper).forEach(ProcessHandle::destroy);
      process.waitFor(AFTER_SIGNAL.toMillis(), TimeUnit.MILLISECONDS);
      descendants.addAll(process.descendants().toList());
      process.toHandle().destroyForcibly();
      process.waitFor(AFTER_SIGNAL.toMillis(), TimeUnit.MILLISECONDS);
    }
    descendants.forEach(ProcessHandle::destroyForcibly);
    drain();
  }

  private static boolean isKeeper(ProcessHandle process) {
    return process.info().command().orElse("").endsWith("/gridspan-keeper");
  }

  private boolean deservesTime(long startNs) {
    if (failed) {
      return System.nanoTime() - deadlineNs < 0;
    }
    return System.nanoTime() - startNs < AFTER_SUCCESS.toNanos() || isOutputActive(AFTER_SUCCESS);
  }

  /** A daemon that a rank left behind may hold the pipes open for ever. */
  private void drain() throws InterruptedException {
    long startNs = System.nanoTime();
    while (!pumps.stream().allMatch(OutputPump::isDone)) {
      long waitedNs = System.nanoTime() - startNs;
      boolean idle = waitedNs > AFTER_SIGNAL.toNanos() && !isOutputActive(AFTER_SIGNAL);
      if (idle || (failed && waitedNs > 2 * AFTER_FAILURE.toNanos())) {
        return;
      }
      Thread.sleep(POLL.toMillis());
    }
  }

  private boolean isOutputActive(Duration within) {
    return pumps.stream().anyMatch(pump -> pump.wasActiveWithin(within));
  }
}
