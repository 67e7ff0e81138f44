package io.gridspan.agents.site;

import io.gridspan.agents.spool.Assignment;
import io.gridspan.agents.spool.Endings;
import io.gridspan.agents.spool.PartFolder;
import io.gridspan.core.FileErrors;
import io.gridspan.core.PrivateFiles;
import io.gridspan.core.agent.Orders;
import io.gridspan.core.agent.PartState;
import io.gridspan.core.agent.Report;
import io.gridspan.core.agent.Task;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Takes a part from its first order to a supervisor. Every step may be repeated. */
final class Intake {
  private static final Duration SEAT_PATIENCE = Duration.ofSeconds(30);
  private static final int MAX_OFFERS = 4;
  private static final long STEP_MS = 2;

  private final Station station;
  private final PartFolder folder;
  private final Supplier<Orders.Order> order;
  private final Inputs inputs;
  private final String newClaim = UUID.randomUUID().toString();
  private Supervisors.@Nullable Line line;

  Intake(Station station, PartFolder folder, Supplier<Orders.Order> order) {
    this.station = station;
    this.folder = folder;
    this.order = order;
    inputs = new Inputs(station.api(), folder, this::isStopped);
  }

  /** Returns the ending of a part that no supervisor has, or will get. */
  Optional<Report.Ending> run() throws IOException, InterruptedException {
    if (folder.seat().isTaken()) {
      return Optional.empty();
    }
    String claim = Files.exists(folder.claim()) ? Files.readString(folder.claim()) : "";
    if (!order.get().claim().isEmpty() && !order.get().claim().equals(claim)) {
      return Optional.of(
          Endings.lost(
              "the site has lost the part's files; it may have run, so it is not started again"));
    }
    if (isStopped() && !order.get().claim().isEmpty() && folder.assignment().read().isEmpty()) {
      // The portal gives no task for a job that has ended meanwhile.
      return Optional.of(Endings.stopped(order.get().reason()));
    }
    if (folder.assignment().read().isEmpty()) {
      Optional<Report.Ending> failure = claim.isEmpty() ? claimAndFetch() : fetch(claim);
      if (failure.isPresent()) {
        return failure;
      }
    }
    for (int offers = 0;
        offers < MAX_OFFERS && !isStopped() && !folder.seat().isTaken();
        offers++) {
      Supervisors.Line offered = station.supervisors().offer(folder);
      awaitSeat(offered);
      // After two offers nobody knows which of the supervisors has the part.
      if (offers == 0 && folder.seat().isTaken()) {
        line = offered;
      } else {
        offered.close();
      }
    }
    if (!folder.seat().bar()) {
      return Optional.empty();
    }
    return Optional.of(
        isStopped()
            ? Endings.stopped(order.get().reason())
            : Endings.failed(
                "the site could not start a supervisor; its owner finds the cause in supervisors.log in the agent's folder"));
  }

  /** Lets the part's supervisor go, or keeps it for another part. */
  void release(Report.Ending ending) {
    if (line != null) {
      station.supervisors().takeBack(line, ending);
      line = null;
    }
  }

  private Optional<Report.Ending> claimAndFetch() throws IOException {
    try {
      PrivateFiles.createFolders(folder.path());
      PrivateFiles.replace(folder.claim(), newClaim);
      PrivateFiles.syncFolder(folder.path().resolveSibling(""));
    } catch (IOException e) {
      // Only the holder of the claim may report, and it will not run the part.
      return cannotWrite(station.api().claim(folder.id(), newClaim), e);
    }
    return fetch(newClaim);
  }

  private static Optional<Report.Ending> cannotWrite(Task task, IOException cause) {
    return Optional.of(
        Endings.failed(
            "site "
                + task.site()
                + " cannot write the part's files: "
                + FileErrors.describe(cause)));
  }

  private Optional<Report.Ending> fetch(String claim) throws IOException {
    Task task = station.api().claim(folder.id(), claim);
    if (!task.work().files().isEmpty()) {
      station
          .api()
          .report(
              folder.id(),
              new Report(PartState.BUILDING, "fetching the job's files", "", 0, List.of(), null));
    }
    try {
      inputs.fetch(task.work().files());
    } catch (Inputs.Unobtainable e) {
      return Optional.of(Endings.failed("site " + task.site() + ": " + e.getMessage()));
    }
    try {
      if (!isStopped()) {
        Files.createDirectories(folder.work());
        folder
            .assignment()
            .write(new Assignment(task, station.hidden(), station.cache(), station.api().url()));
      }
      return Optional.empty();
    } catch (IOException e) {
      return cannotWrite(task, e);
    }
  }

  private void awaitSeat(Supervisors.Line offered) throws InterruptedException {
    long startNs = System.nanoTime();
    while (offered.isOpen()
        && !folder.seat().isTaken()
        && !isStopped()
        && System.nanoTime() - startNs < SEAT_PATIENCE.toNanos()) {
      Thread.sleep(STEP_MS);
    }
  }

  private boolean isStopped() {
    return order.get().callsOff();
  }
}
