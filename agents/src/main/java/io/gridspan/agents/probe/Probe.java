package io.gridspan.agents.probe;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.core.job.Outcome;
import io.gridspan.core.job.Placement;
import io.gridspan.core.job.Site;
import io.gridspan.core.probe.Diagnosis;
import io.gridspan.core.probe.Evaluation;
import io.gridspan.core.probe.Hop;
import io.gridspan.core.probe.ProbeProgram;
import io.gridspan.core.probe.ProbeResult;
import io.gridspan.gateway.launch.Console;
import io.gridspan.gateway.launch.MergedOutput;
import io.gridspan.gateway.launch.Run;
import io.gridspan.gateway.launch.RunRequest;
import io.gridspan.gateway.launch.SiteTools;
import io.gridspan.gateway.record.RecordingPlan;
import java.io.ByteArrayOutputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** One probe, as far as this process has a part in it: first the checks, then one job. */
public final class Probe {
  /** A request must name a program before the probe's own is compiled. This one links no MPI. */
  public static final String STAND_IN = "/bin/sh";

  private final RunRequest request;
  private final int seconds;
  private final List<Site> here;
  private final List<Route> routes = new ArrayList<>();
  private final Hops hops = new Hops();

  public Probe(RunRequest request, int seconds) {
    ProbeProgram.check(request.sites(), seconds);
    this.request = request;
    this.seconds = seconds;
    List<Site> sites = request.sites().list();
    here =
        sites.stream()
            .filter(site -> request.only().orElse(site.name()).equals(site.name()))
            .toList();
    for (Site own : here) {
      sites.stream()
          .filter(other -> !other.equals(own))
          .map(other -> new Route(request, own, other))
          .filter(route -> request.only().isPresent() || route.speaksForBoth())
          .forEach(routes::add);
    }
  }

  /**
   * Runs the probe.
   *
   * @param messages gets what the gateways and the launchers say meanwhile
   * @param onJob gets the job before it starts, so that it can be interrupted
   */
  public ProbeResult take(MergedOutput messages, Consumer<Run> onJob) throws InterruptedException {
    Instant taken = Instant.now();
    Map<String, SiteTools> tools = new HashMap<>();
    for (Site site : here) {
      new SiteCheck(request, site, hops)
          .run()
          .ifPresent(ready -> tools.put(site.name(), toolsFor(site, ready)));
    }
    routes.forEach(route -> route.checkAhead(hops));
    if (!hops.allPassed()) {
      return ProbeResult.failed(taken, hops.list());
    }

    ByteArrayOutputStream output = new ByteArrayOutputStream();
    Console console = new Console(new MergedOutput(output), messages);
    console.say("MPI works here; the measurements take up to about " + seconds + " s");
    Run job = new Run(jobWith(tools), console, RecordingPlan.NONE);
    onJob.accept(job);
    Outcome outcome = job.execute().outcome();
    if (outcome.status() != 0) {
      blame(outcome.message());
      return ProbeResult.failed(taken, hops.list());
    }
    here.forEach(site -> hops.pass(site.name(), Hop.GATEWAY, "", "every rank has reached it"));
    routes.forEach(route -> route.laterHops().forEach(hops::add));
    return Evaluation.of(request.sites(), output.toString(UTF_8), hops.list(), taken);
  }

  private SiteTools toolsFor(Site site, SiteCheck.Ready ready) {
    SiteTools given = request.tools().getOrDefault(site.name(), SiteTools.DEFAULT);
    List<String> command = new ArrayList<>(List.of(ready.program().toString()));
    command.addAll(
        ProbeProgram.arguments(request.sites(), seconds, here.get(0).name(), ready.readings()));
    return new SiteTools(given.launcher(), given.launcherArgs(), given.mpicc(), command);
  }

  /** Compression is off, since a pattern may send the same noise to several ranks. */
  private RunRequest jobWith(Map<String, SiteTools> tools) {
    return new RunRequest(
        Placement.inOrder(request.sites()),
        request.relay(),
        request.only(),
        false,
        request.key(),
        request.name(),
        false,
        request.patience(),
        request.silence(),
        request.listeners(),
        request.proxies(),
        tools,
        request.command(),
        request.files(),
        request.environment());
  }

  private void blame(String message) {
    Hop failed = Diagnosis.of(message, request.sites(), here.stream().map(Site::name).toList());
    if (failed.name().equals(Hop.LAUNCHER)
        && message.contains("before all its ranks had started")) {
      // The launcher has just started ranks without gridspan, so their keepers found no gateway.
      failed =
          Diagnosis.failed(
              failed.site(),
              Hop.GATEWAY,
              "",
              message
                  + "; check --rank-interface and --rank-ports, and that all nodes see GRIDSPAN_CACHE");
    }
    for (Route route : routes) {
      // Whatever failed after the first of these hops, that one has held.
      if (route.joins(failed) && List.of(Hop.TLS, Hop.LINK).contains(failed.name())) {
        hops.add(route.laterHops().get(0));
      }
    }
    hops.add(failed);
  }
}
