package io.gridspan.agents.supervisor;

import io.gridspan.agents.host.Clip;
import io.gridspan.agents.sandbox.Enclosure;
import io.gridspan.agents.sandbox.Mount;
import io.gridspan.agents.spool.Baseline;
import io.gridspan.agents.spool.Endings;
import io.gridspan.core.FileErrors;
import io.gridspan.core.agent.Orders;
import io.gridspan.core.agent.PartState;
import io.gridspan.core.agent.Report;
import io.gridspan.core.job.LinkStats;
import io.gridspan.core.job.Outcome;
import io.gridspan.core.job.OutputKind;
import io.gridspan.core.job.Words;
import io.gridspan.gateway.archive.TraceFolder;
import io.gridspan.gateway.launch.Console;
import io.gridspan.gateway.launch.LaunchException;
import io.gridspan.gateway.launch.MergedOutput;
import io.gridspan.gateway.library.Library;
import io.gridspan.gateway.site.Gateway;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Takes a prepared part through the start barrier to its end. */
final class Execution {
  private final Part part;
  private final Prepared prepared;
  private final Console console;
  private PartState state = PartState.PENDING;
  private long stateSinceNs = System.nanoTime();

  /** Set if this supervisor, and not a rank or another site, has ended the job. */
  private Report.@Nullable Ending imposed;

  /** For the trace; empty once all ranks have run to their end. */
  private String failure = "its site could not go on";

  Execution(Part part, Prepared prepared) {
    this.part = part;
    this.prepared = prepared;
    console =
        new Console(
            new MergedOutput(part.spool().stream(OutputKind.STDOUT)),
            new MergedOutput(part.spool().stream(OutputKind.STDERR)));
  }

  Report.Ending run() throws EndedEarly, LaunchException, IOException, InterruptedException {
    part.watch().requireNoStop();
    Optional<TraceFolder> trace = openTrace();
    try {
      return run(trace);
    } finally {
      trace.ifPresent(folder -> folder.finish(failure));
    }
  }

  private Optional<TraceFolder> openTrace() throws IOException {
    if (!part.task().wantsTrace() || part.index() != 0) {
      return Optional.empty();
    }
    return Optional.of(
        TraceFolder.open(
            part.folder().trace(),
            part.placement(),
            Words.join(prepared.program()),
            part.task().traceBytes(),
            console::say));
  }

  private Report.Ending run(Optional<TraceFolder> trace)
      throws EndedEarly, LaunchException, IOException, InterruptedException {
    try (PartGateway own = new PartGateway(part, prepared.site().variables(), console, trace)) {
      Gateway gateway = own.gateway();
      // A keeper that finds the job file gone gives up without a word.
      gateway.stopping().thenRun(() -> part.folder().jobFile().toFile().delete());
      Launch launch = launch(own);
      part.watch().onEvent();
      do {
        step(own, launch);
      } while (!part.watch().pause(gateway.report()));
      Gateway.Report report = gateway.report().join();
      own.detach(report.outcome().status() == 0 ? "" : report.outcome().message());
      Report.Ending ending = launch.finish(ending(report.outcome()));
      failure = report.hasStoppedRanks() ? ending.message() : "";
      publish(own, launch, report.links());
      return ending;
    }
  }

  private Launch launch(PartGateway own)
      throws EndedEarly, LaunchException, IOException, InterruptedException {
    Enclosure enclosure = prepared.enclosure();
    Path sharedObject = prepared.library().sharedObject();
    Mount libraryFolder = Mount.readOnly(sharedObject.resolveSibling(""), "library");
    Path inside = enclosure.place(libraryFolder);
    Library library =
        new Library(
            inside.resolve(sharedObject.getFileName()),
            inside.resolve(prepared.library().keeper().getFileName()));
    own.listen(enclosure, library.sharedObject(), LaunchScript.mayUseOtherNodes(part, prepared));
    LaunchScript.of(part, prepared, library, own.socketFolder().outside())
        .writeTo(part.folder().run().resolve("launch"));
    Baseline.of(part.folder().work()).writeTo(part.folder().baseline());
    Path script = enclosure.place(part.run()).resolve("launch");
    if (part.usesSlurm()) {
      return new SlurmLaunch(part, prepared, script, own.gateway());
    }
    List<Mount> mounts = List.of(part.work(), part.run(), libraryFolder, own.socketFolder());
    return new LocalLaunch(enclosure.command(mounts, script), prepared, own.gateway(), console);
  }

  private void step(PartGateway own, Launch launch) throws InterruptedException {
    try {
      if (launch.poll()) {
        part.watch().onEvent();
      }
    } catch (IOException e) {
      impose(
          own,
          Endings.failed(
              "site "
                  + part.task().site()
                  + " cannot keep the job's output: "
                  + FileErrors.describe(e)));
    }
    Orders.Order order = part.watch().order();
    int timeLimit = part.task().work().timeLimitSeconds();
    int barrier = part.task().meeting().barrierSeconds();
    Optional<Report.Ending> stop =
        order.phase() == Orders.Phase.STOP
            ? Optional.of(Endings.stopped(order.reason()))
            : own.visitor().flatMap(visitor -> visitor.poll(order));
    if (stop.isPresent()) {
      if (imposed == null && !own.gateway().stopping().isDone()) {
        imposed = stop.get();
        launch.onStopOrder();
      }
      impose(own, stop.get());
    } else if (own.gateway().stopping().isDone()) {
      return;
    } else if (state == PartState.PENDING && launch.isReady()) {
      enter(PartState.READY);
    } else if (state == PartState.READY && order.phase() == Orders.Phase.START) {
      own.start(order.addresses());
      enter(PartState.RUNNING);
    } else if (state == PartState.READY && holdsNodesForOthers() && hasLasted(barrier)) {
      impose(
          own,
          Endings.timedOut(
              "site "
                  + part.task().site()
                  + " waited "
                  + barrier
                  + " s at the start barrier, and the other sites did not come"));
    } else if (state == PartState.RUNNING && hasLasted(timeLimit)) {
      impose(own, outOfTime());
    }
    publish(own, launch, own.gateway().links());
  }

  /**
   * The portal keeps the barrier's time, but Slurm's nodes must not idle for as long as it is away.
   */
  private boolean holdsNodesForOthers() {
    return part.usesSlurm() && part.task().sites().size() > 1;
  }

  private Report.Ending outOfTime() {
    return Endings.timedOut(
        (part.task().visit() == null ? "the job" : "the machine")
            + " reached its time limit of "
            + part.task().work().timeLimitSeconds()
            + " s");
  }

  private void enter(PartState next) {
    state = next;
    stateSinceNs = System.nanoTime();
    part.watch().onEvent();
  }

  private boolean hasLasted(int seconds) {
    return seconds > 0 && System.nanoTime() - stateSinceNs > TimeUnit.SECONDS.toNanos(seconds);
  }

  private void impose(PartGateway own, Report.Ending ending) {
    // A job that is failing already keeps its own cause.
    if (imposed == null && !own.gateway().stopping().isDone()) {
      imposed = ending;
    }
    own.gateway().abandon(new Outcome(ending.status(), ending.message()));
  }

  private void publish(PartGateway own, Launch launch, List<LinkStats> links) {
    List<LinkStats> sent =
        links.stream().filter(link -> link.from().equals(part.task().site())).toList();

    part.reporter()
        .publish(
            new Report(
                shownState(own),
                Clip.start(launch.detail(), Report.MAX_TEXT),
                launch.batchJob(),
                own.port(),
                sent,
                null));
  }

  private PartState shownState(PartGateway own) {
    if (state == PartState.RUNNING
        && own.visitor().filter(visitor -> !visitor.isAttached()).isPresent()) {
      return PartState.READY;
    }
    return state == PartState.PENDING && !part.usesSlurm() ? PartState.BUILDING : state;
  }

  private Report.Ending ending(Outcome outcome) {
    if (outcome.status() == 0) {
      // That nothing spanned sites is no news where there is one.
      boolean alone = part.task().sites().size() == 1 && part.task().visit() == null;
      return Endings.of(Report.Cause.SUCCEEDED, 0, alone ? "" : outcome.message());
    }
    if (imposed != null) {
      return imposed;
    }
    // Another site's clock may have run out first.
    return outcome.message().equals(outOfTime().message())
        ? outOfTime()
        : Endings.of(Report.Cause.FAILED, outcome.status(), outcome.message());
  }
}
