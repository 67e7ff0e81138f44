package io.gridspan.gateway.launch;

import io.gridspan.core.Daemons;
import io.gridspan.core.job.FileStats;
import io.gridspan.core.job.JobKey;
import io.gridspan.core.job.LinkStats;
import io.gridspan.core.job.Outcome;
import io.gridspan.core.job.Placement;
import io.gridspan.core.job.PortRange;
import io.gridspan.core.job.Site;
import io.gridspan.core.job.Sites;
import io.gridspan.core.proxy.ProxySettings;
import io.gridspan.gateway.files.FileSettings;
import io.gridspan.gateway.record.RecordingPlan;
import io.gridspan.gateway.site.Gateway;
import io.gridspan.gateway.tls.JobTls;
import io.netty.handler.ssl.OpenSsl;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** Runs this process's sites of one job, from the first check to the last process. */
public final class Run {
  private final RunRequest request;
  private final Console console;
  private final RecordingPlan recording;
  private final Worlds worlds;
  private final List<LocalSite> sites = new CopyOnWriteArrayList<>();
  private final Set<String> warned = ConcurrentHashMap.newKeySet();
  private final List<Gateway> gateways = new ArrayList<>();
  private final List<Thread> helpers = new CopyOnWriteArrayList<>();
  private final CompletableFuture<Outcome> interruption = new CompletableFuture<>();

  public Run(RunRequest request, Console console, RecordingPlan recording) {
    this.recording = recording;
    this.request = request;
    this.console = console;
    this.worlds = new Worlds(console::say);
  }

  /** Loads the native libraries, which a caller can have done while it reads its options. */
  public static void warmUp(Map<String, String> environment) {
    if (NativeCode.prefersBoringSsl(environment)) {
      OpenSsl.isAvailable();
    }
  }

  /** Links two gateways over loopback and parts them again, so that the next ones start sooner. */
  public static void rehearse(Map<String, String> environment) throws InterruptedException {
    MergedOutput nowhere = new MergedOutput(OutputStream.nullOutputStream());
    Duration patience = Duration.ofSeconds(10);
    // The program is a directory, so the job needs no MPI: its sites link up and agree that it
    // fails.
    RunRequest request =
        new RunRequest(
            Placement.inOrder(Sites.parse("a:1", "b:1")),
            Optional.empty(),
            Optional.empty(),
            false,
            JobKey.generate(),
            "",
            true,
            patience,
            patience,
            new Listeners(Optional.empty(), Optional.empty(), PortRange.ANY),
            ProxySettings.NONE,
            Map.of(),
            List.of("/"),
            FileSettings.plain(Path.of("/"), Path.of("/"), environment),
            environment);
    new Run(request, new Console(nowhere, nowhere), RecordingPlan.NONE).execute();
  }

  /** Ends the job at every site. May be called from any thread, at any time. */
  public void interrupt(int status, String cause) {
    String where = request.only().map(site -> " at site " + site).orElse("");
    interruption.complete(new Outcome(status, "the job was ended by " + cause + where));
  }

  /**
   * The report has one entry for each direction of each link that touches a site of this process.
   */
  public Gateway.Report execute() throws InterruptedException {
    try {
      Optional<Outcome> failure = start();
      if (failure.isPresent()) {
        sites.forEach(site -> site.stop(false));
        return new Gateway.Report(failure.get(), List.of(), List.of(), true);
      }
      return awaitReports();
    } finally {
      cleanUp();
    }
  }

  /** After the job: the files that were opened across sites, each once. */
  public List<FileStats> files() {
    List<FileStats> files = new ArrayList<>();
    for (int i = 0; i < gateways.size(); i++) {
      for (FileStats file : gateways.get(i).files()) {
        if (request.only().isPresent() || file.home().equals(sites.get(i).name())) {
          files.add(file);
        }
      }
    }
    return files;
  }

  /** Returns the failure of a gateway that could not start, and so cannot report it. */
  private Optional<Outcome> start() {
    String current = "";
    try {
      for (int index = 0; index < request.sites().count(); index++) {
        current = request.sites().name(index);
        if (request.only().orElse(current).equals(current)) {
          sites.add(new LocalSite(request, index, console, recording));
        }
      }
      inBackground(this::launchAll);

      JobTls tls = new JobTls(request.key(), NativeCode.prefersBoringSsl(request.environment()));
      List<Site> reachable = new ArrayList<>(request.sites().list());
      for (LocalSite site : sites) {
        current = site.name();
        Gateway gateway = site.newGateway(tls);
        gateways.add(gateway);
        reachable.set(site.index(), site.listenForSites(gateway));
      }
      if (request.separate()) {
        worlds.follow(gateways);
      }
      for (int i = 0; i < sites.size(); i++) {
        current = sites.get(i).name();
        gateways
            .get(i)
            .connect(
                new Sites(reachable), request.only().isPresent() || request.relay().isPresent());
        sites.get(i).listenForRanks(gateways.get(i));
      }
    } catch (LaunchException e) {
      return Optional.of(e.toOutcome(current));
    }
    interruption.thenAccept(this::onInterruption);
    return Optional.empty();
  }

  /** Checks every site before it starts any. */
  private void launchAll() {
    List<Runnable> launches = new ArrayList<>();
    for (LocalSite site : sites) {
      try {
        site.awaitInputs();
        SitePlan plan = site.plan();
        launches.add(() -> launch(site, plan));
      } catch (LaunchException e) {
        failAll(e.toOutcome(site.name()));
        return;
      } catch (InterruptedException jobIsOver) {
        return;
      }
    }
    launches.forEach(this::inBackground);
  }

  private void launch(LocalSite site, SitePlan plan) {
    try {
      site.launch(plan, this::warnOnce);
    } catch (LaunchException e) {
      failAll(e.toOutcome(site.name()));
    }
  }

  /** Sites mostly run the same program. */
  private void warnOnce(String warning) {
    if (warned.add(warning)) {
      console.say(warning);
    }
  }

  private void failAll(Outcome outcome) {
    sites.forEach(site -> site.fail(outcome));
  }

  private void onInterruption(Outcome outcome) {
    for (LocalSite site : sites) {
      site.abandon(outcome);
    }
  }

  private Gateway.Report awaitReports() {
    if (request.separate()) {
      // What is left of one world must not wait for the others to end.
      for (int i = 0; i < sites.size(); i++) {
        LocalSite site = sites.get(i);
        gateways.get(i).report().thenRun(() -> startThread(() -> finish(site)));
      }
    }
    List<LinkStats> links = new ArrayList<>();
    for (int i = 0; i < sites.size(); i++) {
      for (LinkStats link : gateways.get(i).report().join().links()) {
        // With both ends here, the sender's count stands for the two.
        if (request.only().isPresent() || link.from().equals(sites.get(i).name())) {
          links.add(link);
        }
      }
    }
    Gateway.Report first = gateways.get(0).report().join();
    Outcome outcome = request.separate() ? worlds.conclude(gateways) : first.outcome();
    var paths = gateways.stream().flatMap(own -> own.report().join().paths().stream()).toList();
    return new Gateway.Report(outcome, links, paths, first.hasStoppedRanks());
  }

  private void cleanUp() throws InterruptedException {
    // A launcher that is slow to end after a success must not outlast Ctrl-C.
    interruption.thenRun(() -> sites.forEach(site -> site.stop(true)));
    helpers.forEach(Thread::interrupt);
    List<Thread> endings = new ArrayList<>();
    for (LocalSite site : sites) {
      endings.add(startThread(() -> finish(site)));
    }
    for (Thread ending : endings) {
      ending.join();
    }
    for (Thread helper : helpers) {
      helper.join(1000);
    }
    gateways.forEach(Gateway::close);
  }

  private static void finish(LocalSite site) {
    try {
      site.finish();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void inBackground(Runnable task) {
    helpers.add(
        startThread(
            () -> {
              try {
                task.run();
              } catch (RuntimeException e) {
                failAll(Outcome.failure("the job could not be started: " + e));
              }
            }));
  }

  private static Thread startThread(Runnable task) {
    return Daemons.start("launch", task);
  }
}
