package io.gridspan.agents.cli;

import static io.gridspan.core.Texts.require;

import io.gridspan.agents.host.CallerEnvironment;
import io.gridspan.core.job.Outcome;
import io.gridspan.gateway.archive.TraceFolder;
import io.gridspan.gateway.launch.Console;
import io.gridspan.gateway.launch.KilledRun;
import io.gridspan.gateway.launch.Run;
import io.gridspan.gateway.launch.RunRequest;
import io.gridspan.gateway.link.Terms;
import io.gridspan.gateway.record.RecordingPlan;
import io.gridspan.gateway.site.Gateway;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code gridspan run}. */
@Command(
    name = "run",
    description = "Runs PROGRAM across the sites, as one MPI_COMM_WORLD or as one for each.",
    customSynopsis =
        "gridspan run --site NAME:RANKS[:MPI][@HOST:PORT]... [OPTION...] -- PROGRAM [ARG...]")
@SuppressWarnings("NullAway.Init") // Picocli fills the fields in.
final class RunCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;
  @Mixin private RunOptions options;
  @Mixin private RecordingOptions recording;

  @Option(names = "--" + Sentry.COMMAND, hidden = true)
  private boolean wasKilled;

  @Override
  public Integer call() throws InterruptedException, IOException {
    RunRequest request;
    try {
      request =
          options.toRequest(
              Path.of("").toAbsolutePath(), CallerEnvironment.restore(System.getenv()));
    } catch (IllegalArgumentException | IOException e) {
      throw new ParameterException(spec.commandLine(), e.getMessage());
    }
    if (wasKilled && request.only().isPresent()) {
      KilledRun.tellOtherSites(request, recording.recordedAt(request));
      return 0;
    }
    Optional<StatsFile> stats = options.statsFile().map(StatsFile::new);
    Optional<String> problem = stats.flatMap(StatsFile::check);
    if (problem.isPresent()) {
      throw new ParameterException(spec.commandLine(), problem.get());
    }

    Console console = Console.standard();
    Optional<TraceFolder> trace;
    try {
      require(
          !request.separate() || recording.recordedAt(request) == Terms.NOT_RECORDED,
          "--trace does not go with --separate-worlds, since a trace has one MPI_COMM_WORLD");
      trace = recording.open(request, console::say);
    } catch (IllegalArgumentException | IOException e) {
      throw new ParameterException(spec.commandLine(), e.getMessage());
    }
    RecordingPlan plan =
        new RecordingPlan(recording.recordedAt(request), trace.map(TraceFolder::spool));
    Run run = new Run(request, console, plan);
    Interrupts.handle(run::interrupt);
    if (request.only().isPresent() && request.sites().count() > 1) {
      List<String> line = spec.commandLine().getParseResult().originalArgs();
      Sentry.post(line.subList(1, line.size()));
    }
    Gateway.Report report = run.execute();

    Outcome outcome = report.outcome();
    if (!outcome.message().isEmpty()) {
      console.say(outcome.message());
    }
    problem = stats.flatMap(file -> file.write(report.links(), report.paths(), run.files()));
    problem.ifPresent(console::say);
    trace.ifPresent(folder -> folder.finish(report.hasStoppedRanks() ? outcome.message() : ""));
    return outcome.status() == 0 && problem.isPresent() ? 1 : outcome.status();
  }
}
