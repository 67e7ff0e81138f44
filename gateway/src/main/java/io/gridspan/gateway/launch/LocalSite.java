package io.gridspan.gateway.launch;

import io.gridspan.core.job.Address;
import io.gridspan.core.job.Outcome;
import io.gridspan.core.job.Site;
import io.gridspan.core.proxy.ProxySettings;
import io.gridspan.gateway.files.Staging;
import io.gridspan.gateway.library.Library;
import io.gridspan.gateway.library.LibraryCache;
import io.gridspan.gateway.library.Refusals;
import io.gridspan.gateway.link.LinkSettings;
import io.gridspan.gateway.link.Obituary;
import io.gridspan.gateway.net.Network;
import io.gridspan.gateway.rank.RankCredentials;
import io.gridspan.gateway.record.RecordingPlan;
import io.gridspan.gateway.site.Gateway;
import io.gridspan.gateway.tls.JobTls;
import java.io.File;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A site that this process runs: its gateway, its launcher and its files. */
final class LocalSite {
  private static final long BIND_PAUSE_NS = 50_000_000;
  private static final Outcome BROKEN_OUTPUT =
      new Outcome(
          141, "the job's output could not be written; its reader is gone or its disk full");

  private final RunRequest request;
  private final Console console;
  private final RecordingPlan recording;
  private final LinkSettings settings;
  private final Site site;
  private final boolean otherNodes;
  private final RankCredentials credentials;
  private final SiteFiles files;

  /** Completes once the gateway listens, with the TCP addresses at which ranks reach it. */
  private final CompletableFuture<List<Address>> listening = new CompletableFuture<>();

  private final CompletableFuture<Gateway> gateway = new CompletableFuture<>();
  private final CompletableFuture<Staging> staging = new CompletableFuture<>();
  private @Nullable LauncherProcess launcher;
  private boolean stopped;

  LocalSite(RunRequest request, int index, Console console, RecordingPlan recording)
      throws LaunchException {
    this.request = request;
    this.console = console;
    this.recording = recording;
    this.settings = request.linksOf(index, recording.home());
    this.site = request.sites().get(index);
    this.otherNodes = Nodes.mayBeSeveral(request, site);
    this.credentials = new RankCredentials();
    this.files = SiteFiles.create(request.environment(), credentials);
  }

  int index() {
    return settings.self();
  }

  String name() {
    return site.name();
  }

  /** The program itself may be among them. Without staging, nothing waits for the gateway. */
  void awaitInputs() throws LaunchException, InterruptedException {
    if (request.files().stageIn().isEmpty() && request.files().stageOut().isEmpty()) {
      return;
    }
    try {
      staging.get().beforeRanks();
    } catch (IOException | ExecutionException e) {
      throw new LaunchException(String.valueOf(e.getMessage()));
    }
  }

  SitePlan plan() throws LaunchException {
    return SitePlan.of(request, site, otherNodes);
  }

  /** Starts the launcher, usually before the gateway is up: keepers wait for it. */
  void launch(SitePlan plan, Consumer<String> warnings) throws LaunchException {
    Library library;
    try {
      library =
          new LibraryCache(files.cache())
              .obtain(plan.mpicc(), request.environment(), settings.isRecorded());
      if (request.sites().count() > 1) {
        for (String refusal : Refusals.among(plan.mpiSymbols(), library)) {
          warnings.accept(
              "warning: the program imports a function that fails across sites, " + refusal);
        }
      }
    } catch (IOException e) {
      throw new LaunchException(String.valueOf(e.getMessage()));
    }
    List<Address> addresses = otherNodes ? listening.join() : List.of();
    ProcessBuilder builder = LaunchCommand.build(request, plan, library, files, otherNodes);
    builder.redirectInput(
        index() == request.placement().siteOf(0)
                || (request.separate() && request.only().isPresent())
            ? ProcessBuilder.Redirect.INHERIT
            : ProcessBuilder.Redirect.from(new File("/dev/null")));
    String command = plan.launcher().get(0);
    synchronized (this) {
      if (stopped) {
        return;
      }
      files.writeJobFile(credentials, settings, library, addresses);
      try {
        launcher = new LauncherProcess(builder.start(), console, () -> abandon(BROKEN_OUTPUT));
      } catch (IOException e) {
        throw new LaunchException("cannot start " + command + ": " + e.getMessage());
      }
      launcher
          .exitStatus()
          .thenAcceptBoth(gateway, (status, up) -> up.onLauncherExit(command, status));
    }
  }

  Gateway newGateway(JobTls tls) {
    boolean epoll = NativeCode.prefersEpoll(request.environment());
    ProxySettings proxies =
        request.meetsOnLoopback() ? request.proxies().exceptLoopback() : request.proxies();
    Gateway own =
        new Gateway(
            settings,
            new Network(name(), epoll, proxies),
            tls,
            credentials,
            recording.spool(),
            console::say);
    staging.complete(own.serveFiles(request.files()));
    return own;
  }

  /** Returns the site as the others are to call it. */
  Site listenForSites(Gateway own) throws LaunchException {
    if (site.address().isEmpty() && !request.meetsOnLoopback()) {
      return site;
    }
    Address advertised = site.address().orElse(new Address("127.0.0.1", 0));
    Address local = request.listeners().bind().orElse(advertised);
    try {
      int port = listenPatiently(own, Network.toBind(local));
      return advertised.port() != 0
          ? site
          : new Site(
              name(), site.ranks(), site.mpi(), Optional.of(new Address(advertised.host(), port)));
    } catch (IOException e) {
      String problem = String.valueOf(e.getMessage());
      throw new LaunchException(
          "cannot listen at %s: %s; %s"
              .formatted(
                  local,
                  problem,
                  isInUse(e) || problem.contains("denied")
                      ? "choose another port"
                      : "give an address of this host, or with --as name one with --bind"));
    }
  }

  /** If this site was killed a moment ago, its port is still in use for its obituary. */
  private int listenPatiently(Gateway own, InetSocketAddress address) throws IOException {
    long deadlineNs = System.nanoTime() + Obituary.LIFETIME.plusSeconds(1).toNanos();
    while (true) {
      try {
        return own.listenForSites(address);
      } catch (IOException e) {
        if (request.only().isEmpty() || !isInUse(e) || System.nanoTime() - deadlineNs > 0) {
          throw e;
        }
        LockSupport.parkNanos(BIND_PAUSE_NS);
      }
    }
  }

  private static boolean isInUse(IOException error) {
    return String.valueOf(error.getMessage()).contains("in use");
  }

  /** Lets the ranks in. Their programs start only now. */
  void listenForRanks(Gateway own) throws LaunchException {
    own.stopping().thenAccept(this::stop);
    own.complaintsExpected().thenRun(this::hideComplaints);
    try {
      own.listenForRanks(files.socket());
    } catch (IOException e) {
      throw new LaunchException("cannot listen at " + files.socket() + ": " + e.getMessage());
    }
    listening.complete(otherNodes ? Nodes.listenForRanks(own, request.listeners()) : List.of());
    gateway.complete(own);
  }

  void fail(Outcome outcome) {
    gateway.thenAccept(up -> up.fail(outcome));
  }

  /** Like {@link #fail}, but does not wait to tell sites that are not linked yet. */
  void abandon(Outcome outcome) {
    gateway.thenAccept(up -> up.abandon(outcome));
  }

  /** Keeps the launcher from starting, or limits the time that it has left. */
  synchronized void stop(boolean launcherWillEndByItself) {
    stopped = true;
    listening.complete(List.of());
    // A keeper that finds the job file gone gives up without a word.
    files.jobFile().toFile().delete();
    if (launcher != null) {
      launcher.onJobFailed(launcherWillEndByItself);
    }
  }

  /** Returns when no process or file of the site is left. */
  void finish() throws InterruptedException {
    LauncherProcess started;
    synchronized (this) {
      stopped = true;
      started = launcher;
    }
    try {
      if (started != null) {
        started.finish();
      }
    } finally {
      files.delete();
    }
  }

  private synchronized void hideComplaints() {
    if (launcher != null) {
      launcher.hideComplaints();
    }
  }
}
