package io.gridspan.agents.site;

import io.gridspan.agents.host.Backoff;
import io.gridspan.agents.spool.Endings;
import io.gridspan.agents.spool.Pace;
import io.gridspan.agents.spool.PartFolder;
import io.gridspan.core.Bell;
import io.gridspan.core.Daemons;
import io.gridspan.core.FileErrors;
import io.gridspan.core.agent.Orders;
import io.gridspan.core.agent.PartState;
import io.gridspan.core.agent.Report;
import io.gridspan.core.agent.Stored;
import io.gridspan.gateway.launch.Nodes;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Carries one part's orders to its folder, and its reports, output and results to the portal. */
final class Courier {
  /**
   * Each piece costs the portal a commit, so a job that prints all the time is heard in batches.
   */
  private static final long BATCH_MS = 100;

  private static final Duration LIFE_CHECK = Duration.ofMillis(500);

  private final Station station;
  private final PartFolder folder;
  private final Intake intake;
  private final Outputs outputs;
  private final Previews previews;
  private final Pace pace = new Pace();
  private final Bell news = new Bell();
  private final Thread thread = Daemons.create("courier", this::run);
  private volatile Orders.Order order;
  private volatile boolean dismissed;
  private Orders.@Nullable Order written;
  private @Nullable Report sent;
  private @Nullable Report last;
  private @Nullable Results results;
  private long lifeCheckedNs = System.nanoTime() - LIFE_CHECK.toNanos();

  Courier(Station station, PartFolder folder, Orders.Order first) {
    this.station = station;
    this.folder = folder;
    order = first;
    intake = new Intake(station, folder, () -> order);
    outputs = new Outputs(station.api(), folder);
    previews = new Previews(station.api(), folder);
  }

  /** The order for a part that the portal does not list. */
  static Orders.Order dismissal(String part) {
    return Orders.Order.of(part, Orders.Phase.STOP, "the portal no longer knows the job");
  }

  void start() {
    thread.start();
  }

  boolean isDone() {
    return !thread.isAlive();
  }

  void onOrder(Orders.Order next) {
    if (!dismissed && !next.equals(order)) {
      order = next;
      // From here, since the courier's own thread may be waiting for the portal.
      writeOrder();
      pace.onEvent();
      news.ring();
    }
  }

  /** The portal has the part's end, or has forgotten it. Only now may its folder go. */
  void dismiss() {
    onOrder(dismissal(folder.id()));
    dismissed = true;
    news.ring();
  }

  private void run() {
    try {
      Backoff backoff = Backoff.ofAgent();
      while (!dismissed) {
        try {
          deliver(backoff);
          while (!dismissed) {
            news.await();
          }
        } catch (IOException | RuntimeException e) {
          if (backoff.isFirst() && !dismissed) {
            station
                .log()
                .accept(
                    "job "
                        + order.job()
                        + ": "
                        + (e instanceof IOException io ? FileErrors.describe(io) : e)
                        + "; trying again");
          }
          pause(backoff.nextMillis());
        }
      }
      clearAway();
    } catch (IOException e) {
      station.log().accept("cannot clear " + folder.path() + " away: " + FileErrors.describe(e));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Goes on from wherever the last call failed. */
  private void deliver(Backoff backoff) throws IOException, InterruptedException {
    if (last == null) {
      last = intake.run().map(this::conclude).orElse(null);
      pace.onEvent();
    }
    while (last == null && !dismissed) {
      last = forward();
      backoff.reset();
    }
    Report collecting = last;
    if (collecting == null || collecting.ending() == null) {
      return;
    }
    intake.release(collecting.ending());
    // Before the report, so that a user who sees a build fail can read why.
    outputs.sendSome();
    station.api().report(folder.id(), collecting);
    while (outputs.sendSome() > 0) {
      backoff.reset();
    }
    results = results == null ? new Results(station.api(), folder) : results;
    results.send();
    Report.Ending ending = results.annotate(collecting.ending());
    station
        .api()
        .report(
            folder.id(),
            new Report(
                PartState.ENDED,
                collecting.detail(),
                collecting.batchJob(),
                0,
                collecting.links(),
                ending));
    station.log().accept("job " + order.job() + " has ended here: " + ending.cause());
  }

  /** One look at a part that has a supervisor. Returns its last report, once there is one. */
  private @Nullable Report forward() throws IOException, InterruptedException {
    writeOrder();
    // In this order: a supervisor writes its ending before it exits.
    boolean dead = isSupervisorDead();
    Report report = folder.report().read().orElse(null);
    if (report != null && report.ending() != null) {
      return report;
    }
    if (dead) {
      Remains.end(folder, station.log());
      return conclude(
          Endings.lost(
              "the supervisor of the job at host "
                  + Nodes.hostName()
                  + " has gone; it was killed, or the machine was restarted"));
    }
    if (report != null && !report.equals(sent)) {
      station.api().report(folder.id(), report);
      if (sent == null || sent.state() != report.state()) {
        pace.onEvent();
      }
      sent = report;
    }
    if (report != null && report.state() == PartState.RUNNING) {
      previews.sendIfChanged();
    }
    int piece = outputs.sendSome();
    if (piece > 0) {
      pace.onEvent();
    }
    pause(piece == 0 ? pace.millis() : piece < Stored.MAX_PIECE_BYTES ? BATCH_MS : 0);
    return null;
  }

  private boolean isSupervisorDead() throws IOException {
    if (System.nanoTime() - lifeCheckedNs < LIFE_CHECK.toNanos()) {
      return false;
    }
    lifeCheckedNs = System.nanoTime();
    return !isSupervisorAlive();
  }

  private boolean isSupervisorAlive() throws IOException {
    return folder.seat().isTaken() && folder.seat().isHolderAlive();
  }

  /** Ends a part that has no supervisor, and keeps that for the next agent if the disk allows. */
  private Report conclude(Report.Ending ending) {
    Report report = Endings.collecting(folder.report().read(), ending);
    try {
      folder.seat().bar();
      folder.report().write(report);
    } catch (IOException e) {
      // The portal still hears of it.
    }
    return report;
  }

  private synchronized void writeOrder() {
    Orders.Order current = order;
    try {
      if (!current.equals(written) && Files.isDirectory(folder.path())) {
        folder.order().write(current);
        written = current;
      }
    } catch (IOException e) {
      // The next look tries again.
    }
  }

  private void clearAway() throws IOException, InterruptedException {
    intake.release(Endings.stopped(null));
    if (!Files.isDirectory(folder.path())) {
      return;
    }
    while (!hasEnding() && !folder.seat().bar() && isSupervisorAlive()) {
      writeOrder();
      Thread.sleep(BATCH_MS);
    }
    if (!hasEnding()) {
      Remains.end(folder, station.log());
    }
    Remains.removeFiles(folder);
  }

  private boolean hasEnding() {
    return last != null
        || folder.report().read().filter(report -> report.ending() != null).isPresent();
  }

  private void pause(long millis) throws InterruptedException {
    news.await(Duration.ofMillis(millis));
  }
}
