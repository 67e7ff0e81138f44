package io.gridspan.agents.probe;

import io.gridspan.agents.host.Clip;
import io.gridspan.agents.host.Finished;
import io.gridspan.core.job.Site;
import io.gridspan.core.job.Words;
import io.gridspan.core.probe.Diagnosis;
import io.gridspan.core.probe.Hop;
import io.gridspan.core.probe.ProbeProgram;
import io.gridspan.core.probe.Readings;
import io.gridspan.gateway.launch.LaunchException;
import io.gridspan.gateway.launch.RunRequest;
import io.gridspan.gateway.launch.SiteTrial;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Tries one site's compiler, launcher and MPI without gridspan, which is also the spawn test. */
final class SiteCheck {
  /** A short --wait is meant for other sites, and must not fail a slow launcher. */
  private static final Duration LEAST_PATIENCE = Duration.ofSeconds(60);

  private static final int MAX_COMMAND_CHARS = 1000;

  private final RunRequest request;
  private final Site site;
  private final Hops hops;

  /** The site's program, and what has been learnt that only this process can tell the others. */
  record Ready(Path program, List<String> readings) {}

  SiteCheck(RunRequest request, Site site, Hops hops) {
    this.request = request;
    this.site = site;
    this.hops = hops;
  }

  /** Empty if a hop has failed. */
  Optional<Ready> run() throws InterruptedException {
    String hop = Hop.COMPILER;
    try (SiteTrial trial = new SiteTrial(request, site)) {
      Path program = trial.compile("gridspan-probe", ProbeProgram.sources());
      hops.pass(site.name(), hop, "", shown(trial.compiler()));
      hop = Hop.LAUNCHER;
      Optional<String> spawn = spawn(trial, program);
      if (spawn.isEmpty()) {
        return Optional.empty();
      }
      List<String> readings = new ArrayList<>(tcpLimits(program));
      readings.add(spawn.get());
      return Optional.of(new Ready(program, readings));
    } catch (LaunchException e) {
      String problem = String.valueOf(e.getMessage());
      String named = Diagnosis.nameFor(problem);
      hops.fail(
          site.name(), List.of(Hop.MPI, Hop.LAUNCHER).contains(named) ? named : hop, "", problem);
    } catch (IOException | IllegalArgumentException e) {
      hops.fail(site.name(), hop, "", String.valueOf(e.getMessage()));
    }
    return Optional.empty();
  }

  private Optional<String> spawn(SiteTrial trial, Path program)
      throws IOException, InterruptedException {
    String launcher = shown(trial.launcher());
    long startNs = System.nanoTime();
    Finished run =
        Finished.run(
            trial.withoutGridspan(List.of(program.toString(), "spawn", site.name())), patience());
    double seconds = (System.nanoTime() - startNs) / 1e9;
    Readings said = new Readings(run.out());
    Optional<Readings.Words> started = said.last("started", site.name());
    if (started.isEmpty() && !said.has("entered")) {
      return fail(Hop.LAUNCHER, launcher + " started no rank: " + complaint(run));
    }
    int ranks = started.map(line -> (int) line.number(0)).orElse(site.ranks());
    if (ranks != site.ranks()) {
      return fail(
          Hop.LAUNCHER,
          ("%s started a world of %d, not of %d ranks; use the launcher of the site's MPI, give srun"
                  + " --mpi=pmi2 or --mpi=pmix, and leave the number of ranks to gridspan")
              .formatted(launcher, ranks, site.ranks()));
    }
    hops.pass(site.name(), Hop.LAUNCHER, "", launcher);
    if (started.isEmpty() || run.status() != 0) {
      return fail(Hop.MPI, "its ranks failed, even without gridspan: " + complaint(run));
    }
    hops.pass(
        site.name(),
        Hop.MPI,
        "",
        said.last("mpi", site.name()).map(Readings.Words::text).orElse(""));
    return Optional.of("spawn " + site.name() + " " + seconds + " " + started.get().number(1));
  }

  /** The links end on this host, which may be another than the ranks'. */
  private List<String> tcpLimits(Path program) throws InterruptedException {
    try {
      List<String> command = List.of(program.toString(), "tcp", site.name());
      return new Readings(Finished.run(command, request.environment(), patience()).out())
          .all("tcp").stream().map(line -> "tcp " + line.text()).toList();
    } catch (IOException runsOnlyOnComputeNodes) {
      return List.of();
    }
  }

  private Duration patience() {
    return request.patience().compareTo(LEAST_PATIENCE) > 0 ? request.patience() : LEAST_PATIENCE;
  }

  private String complaint(Finished run) {
    if (run.status() == Finished.TOO_SLOW) {
      return "it had not ended after " + patience().toSeconds() + " s; if it queues, raise --wait";
    }
    return run.err().isBlank() ? "it exited with status " + run.status() : run.complaint();
  }

  private Optional<String> fail(String hop, String problem) {
    hops.fail(site.name(), hop, "", problem);
    return Optional.empty();
  }

  private static String shown(List<String> command) {
    return Clip.start(Words.join(command), MAX_COMMAND_CHARS);
  }
}
