package io.gridspan.agents.worker;

import io.gridspan.agents.host.Background;
import io.gridspan.agents.host.Backoff;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Lends cores to a job. Each is one rank after another, for as long as they are lost. */
public final class Worker {
  public static final int MAX_CORES = 256;
  private static final long LEAVE_MS = 3000;
  private static final long FIRST_PAUSE_MS = 250;
  private static final long LONGEST_PAUSE_MS = 30_000;

  private final Invitation invitation;
  private final int cores;
  private final String name;
  private final Consumer<String> log;
  private final Doorstep doorstep;
  private final Set<Rank> ranks = new HashSet<>();
  private final CompletableFuture<Boolean> done = new CompletableFuture<>();
  private boolean stopping;
  private boolean failed;

  public Worker(Invitation invitation, int cores, String name, Consumer<String> log) {
    this.invitation = invitation;
    this.cores = cores;
    this.name = name;
    this.log = log;
    doorstep = new Doorstep(invitation, Runtime.getRuntime().maxMemory() / 3 * 2 / cores, log);
  }

  /** Returns whether all went well, once every core has ended. */
  public boolean run() {
    Background.call("worker", this::runCores)
        .whenComplete(
            (nothing, bug) -> {
              if (bug != null) {
                report(log, Ending.failed("internal error: " + bug));
              }
              done.complete(true);
            });
    done.join();
    synchronized (this) {
      return !failed;
    }
  }

  /** Lets the ranks leave the job, for a few seconds. A second call detaches them at once. */
  public synchronized void stop() {
    if (stopping) {
      ranks.forEach(Rank::detach);
    } else if (ranks.isEmpty()) {
      log.accept("stopped");
      done.complete(true);
    } else {
      log.accept("leaving the job");
      ranks.forEach(Rank::leave);
      CompletableFuture.delayedExecutor(LEAVE_MS, TimeUnit.MILLISECONDS).execute(this::stop);
    }
    stopping = true;
  }

  private boolean runCores() throws InterruptedException {
    try {
      Invitation.Job job = doorstep.firstContact();
      log.accept("invited to job %d of %s: %s".formatted(job.id(), job.owner(), job.name()));
      List<CompletableFuture<Boolean>> all = new ArrayList<>();
      Program program = doorstep.awaitOpen();
      for (int core = 1; core <= cores; core++) {
        String prefix = cores == 1 ? "" : "core " + core + ": ";
        all.add(Background.call("core", () -> runCore(program, text -> log.accept(prefix + text))));
      }
      all.forEach(CompletableFuture::join);
    } catch (Doorstep.Closed e) {
      report(log, e.ending);
    }
    return true;
  }

  private boolean runCore(Program program, Consumer<String> say) throws InterruptedException {
    Backoff backoff = new Backoff(FIRST_PAUSE_MS, LONGEST_PAUSE_MS);
    for (Optional<Rank> rank = enter(program, say); rank.isPresent(); rank = enter(program, say)) {
      long startNs = System.nanoTime();
      Ending ending = rank.get().run();
      if (!leave(rank.get(), ending, say)) {
        break;
      }
      if (System.nanoTime() - startNs > TimeUnit.MILLISECONDS.toNanos(LONGEST_PAUSE_MS)) {
        backoff.reset();
      }
      Thread.sleep(backoff.nextMillis());
      try {
        doorstep.awaitOpen();
      } catch (Doorstep.Closed e) {
        report(say, e.ending);
        break;
      }
    }
    return true;
  }

  private synchronized Optional<Rank> enter(Program program, Consumer<String> say) {
    if (stopping) {
      return Optional.empty();
    }
    Rank rank = new Rank(invitation, program, name, say);
    ranks.add(rank);
    return Optional.of(rank);
  }

  /** Returns whether its core is to join again. */
  private synchronized boolean leave(Rank rank, Ending ending, Consumer<String> say) {
    ranks.remove(rank);
    boolean rejoins = ending.kind() == Ending.Kind.LOST && !stopping;
    String tasks = rank.tasks() == 0 ? "" : " (tasks done: " + rank.tasks() + ")";
    report(text -> say.accept(text + tasks + (rejoins ? "; joining again" : "")), ending);
    if (stopping && ranks.isEmpty()) {
      done.complete(true);
    }
    return rejoins;
  }

  private synchronized void report(Consumer<String> say, Ending ending) {
    failed |= ending.kind() == Ending.Kind.FAILED;
    say.accept(ending.text());
  }
}
