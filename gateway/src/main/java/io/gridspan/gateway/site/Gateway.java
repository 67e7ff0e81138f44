package io.gridspan.gateway.site;

import io.gridspan.core.job.FileStats;
import io.gridspan.core.job.LinkStats;
import io.gridspan.core.job.Outcome;
import io.gridspan.core.job.PortRange;
import io.gridspan.core.job.Sites;
import io.gridspan.gateway.archive.Spool;
import io.gridspan.gateway.connect.ConnectService;
import io.gridspan.gateway.files.FileService;
import io.gridspan.gateway.files.FileSettings;
import io.gridspan.gateway.files.Staging;
import io.gridspan.gateway.guest.GuestDoor;
import io.gridspan.gateway.guest.GuestLog;
import io.gridspan.gateway.guest.Guests;
import io.gridspan.gateway.link.LinkEvents;
import io.gridspan.gateway.link.LinkMessage;
import io.gridspan.gateway.link.LinkSettings;
import io.gridspan.gateway.link.Mesh;
import io.gridspan.gateway.link.PathStats;
import io.gridspan.gateway.net.Network;
import io.gridspan.gateway.rank.RankCredentials;
import io.gridspan.gateway.rank.RankServer;
import io.gridspan.gateway.rank.RankSwitch;
import io.gridspan.gateway.record.Recording;
import io.gridspan.gateway.tls.JobTls;
import io.gridspan.gateway.wire.Endpoints;
import io.gridspan.gateway.wire.FrameTarget;
import io.gridspan.gateway.wire.Router;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One site's gateway for one job. Its methods may be called from any thread; all its work happens
 * on the thread of its network.
 */
public final class Gateway implements AutoCloseable {
  /**
   * How the job ended, as seen from one site.
   *
   * @param links both directions of the link to each other site
   * @param paths the direction to each other site
   * @param hasStoppedRanks false if every rank ran to its end, whatever its status
   */
  public record Report(
      Outcome outcome, List<LinkStats> links, List<PathStats> paths, boolean hasStoppedRanks) {}

  private final Network network;
  private final Router router;
  private final Course course;
  private final ConnectService connections;
  private final Mesh mesh;
  private final Readiness readiness;
  private final RankServer ranks;
  private final Optional<Recording> recording;
  private @Nullable Guests guests;
  private final LinkSettings settings;
  private final Consumer<String> log;
  private volatile @Nullable FileService files;
  private volatile @Nullable Staging staging;
  private final CompletableFuture<Boolean> stopping = new CompletableFuture<>();
  private final CompletableFuture<Void> complaintsExpected = new CompletableFuture<>();
  private final CompletableFuture<Report> report = new CompletableFuture<>();
  private final CompletableFuture<Void> ranksGone = new CompletableFuture<>();
  private final CompletableFuture<Outcome> ownOutcome = new CompletableFuture<>();
  private volatile boolean sharesProcess;

  /**
   * Takes over the network, and closes it in the end. The log gets lines meant for the user. The
   * home site of a recorded job needs a spool.
   */
  public Gateway(
      LinkSettings settings,
      Network network,
      JobTls tls,
      RankCredentials credentials,
      Optional<Spool> spool,
      Consumer<String> log) {
    Endpoints endpoints = settings.newEndpoints();
    Wiring wiring = new Wiring();
    this.network = network;
    this.settings = settings;
    this.log = log;
    router = new Router(endpoints, settings.self());
    course =
        settings.separate()
            ? new Independence(network, wiring)
            : new Agreement(settings.sites().count(), settings.self(), network, wiring);
    connections = new ConnectService(settings.sites(), settings.self(), router, network, wiring);
    router.addConnections(connections);
    mesh = new Mesh(settings, network, tls, router, wiring, log);
    readiness =
        new Readiness(
            mesh, network, () -> Drill.start(tls, network.usesEpoll(), settings.compress()));
    ranks =
        new RankServer(
            endpoints.range(settings.self()),
            credentials,
            router,
            network,
            new StagedRanks(course, () -> closeWorld(""), this::onRanksFinished),
            log);
    recording =
        settings.isRecorded()
            ? Optional.of(Recording.of(settings, spool, endpoints, network, mesh::send))
            : Optional.empty();
    recording.ifPresent(own -> ranks.recordTo(own.keepers()));
  }

  /**
   * Before the gateway listens or connects. The site's ranks start once their inputs are staged.
   */
  public Staging serveFiles(FileSettings how) {
    var wiring = new FileService.Wiring(router, network::execute, this::fail, log);
    FileService service = new FileService(how, settings.sites(), settings.self(), wiring);
    Staging own = new Staging(how, settings.name(), settings.self(), service);
    network.execute(() -> router.addFiles(service));
    files = service;
    staging = own;
    return own;
  }

  /** The files that it has served or cached. */
  public List<FileStats> files() {
    FileService service = files;
    return service == null ? List.of() : service.stats();
  }

  /** Returns the port that was bound. */
  public int listenForSites(InetSocketAddress address) throws IOException {
    return mesh.listen(address);
  }

  /**
   * Takes the first free port of the range, and returns it. No host stands for all of this one's.
   */
  public int listenForSites(@Nullable InetAddress host, PortRange ports) throws IOException {
    for (int port = ports.first(); ; port++) {
      try {
        return mesh.listen(new InetSocketAddress(host, port));
      } catch (IOException e) {
        if (port >= ports.last()) {
          throw e;
        }
      }
    }
  }

  public void listenForRanks(Path socket) throws IOException {
    network.listen(socket, ranks::accept);
  }

  /** Returns the port that was bound. */
  public int listenForRanks(InetSocketAddress address) throws IOException {
    return network.listen(
        address,
        channel -> {
          Network.probeWhenIdle(channel);
          ranks.accept(channel);
        });
  }

  /** For a machine that joins another job, as the only site here, before it listens for ranks. */
  public void plugRanksInto(RankSwitch visit) {
    network.execute(() -> ranks.plugInto(visit));
  }

  /** For the first site of an elastic job, before it {@link #connect}s. */
  public GuestDoor openForGuests(Duration patience, GuestLog log) {
    Guests own = new Guests(router, network, patience, log);
    network.execute(() -> guests = own);
    return new GuestDoor(own, network::execute);
  }

  /**
   * Starts to meet the other sites, at the addresses given here. Until then the gateway only
   * answers calls, and its patience does not run.
   */
  public void connect(Sites sites, boolean reportWait) {
    network.execute(
        () -> {
          connections.start();
          mesh.connect(sites, reportWait);
        });
  }

  /**
   * For separate worlds that one process runs. None of them is started again, and their failures
   * are for that process to name.
   */
  public void runsBeside(Gateway other) {
    sharesProcess = true;
    int site = other.settings.self();
    other.ranksGone.thenRunAsync(() -> connections.onSiteEnded(site), network::execute);
    other.ranksGone.thenRun(() -> tellFiles(own -> own.onSiteFinished(site)));
    other.report.thenRun(() -> tellFiles(own -> own.onSiteLeaving(site)));
  }

  /** Of a world of its own: completes before any other site hears of a failure here. */
  public CompletableFuture<Outcome> ownOutcome() {
    return ownOutcome;
  }

  /** Both directions of the link to each other site, at most a second old. */
  public List<LinkStats> links() {
    return mesh.recentStats();
  }

  /** Completes when the launcher has started a keeper for every rank. */
  public CompletableFuture<Void> keepersCame() {
    return ranks.keepersCame();
  }

  /** Lifts the start barrier of a job file that says {@code hold}. */
  public void startKeepers() {
    network.execute(ranks::startKeepers);
  }

  public void onLauncherExit(String launcher, int status) {
    network.execute(() -> ranks.onLauncherExit(launcher, status));
  }

  /** Ends the job, and lingers briefly to tell the sites that are not linked yet. */
  public void fail(Outcome outcome) {
    network.execute(() -> course.onRankFailed(outcome));
  }

  /** Ends the job, and tells only the sites that are linked. */
  public void abandon(Outcome outcome) {
    network.execute(
        () -> {
          mesh.hurry();
          course.abandon(outcome);
        });
  }

  /**
   * Completes on a failure, just before the keepers are told to kill their ranks. The value says
   * whether every rank has a keeper here, so that the launcher will then end by itself.
   */
  public CompletableFuture<Boolean> stopping() {
    return stopping;
  }

  /** Completes just before the launcher learns that a rank's status after MPI_Finalize was bad. */
  public CompletableFuture<Void> complaintsExpected() {
    return complaintsExpected;
  }

  /** Completes when the sites have agreed on the job's end and the links are closed. */
  public CompletableFuture<Report> report() {
    return report;
  }

  @Override
  public void close() {
    Optional.ofNullable(staging).ifPresent(Staging::close);
    Optional.ofNullable(files).ifPresent(FileService::close);
    network.close();
  }

  private void tellFiles(Consumer<FileService> news) {
    Optional.ofNullable(files).ifPresent(news);
  }

  /** Tells the other worlds that this one's ranks have gone. Its links stay up. */
  private void closeWorld(String failure) {
    if (settings.separate()) {
      connections.close(failure);
      ranksGone.complete(null);
    }
  }

  private void onRanksFinished(Outcome outcome) {
    closeWorld("");
    Staging own = staging;
    FileService service = files;
    if (settings.separate() && service != null) {
      if (outcome.status() != 0) {
        complaintsExpected.complete(null);
        ownOutcome.complete(outcome);
      }
      // Other worlds may still need the files that this site has published.
      service.afterRanks().thenRunAsync(() -> course.onRanksFinished(outcome), network::execute);
    } else if (own == null
        || !own.afterRanks(outcome, end -> network.execute(() -> course.onRanksFinished(end)))) {
      course.onRanksFinished(outcome);
    }
  }

  private final class Wiring implements LinkEvents, Independence.Actions, ConnectService.Events {
    @Override
    public void onLinkUp(int site, FrameTarget frames) {
      router.addSite(site, frames);
      recording.ifPresent(own -> own.onLinkUp(site));
      Optional.ofNullable(staging).ifPresent(own -> own.onLinkUp(site));
      if (settings.separate() && !sharesProcess) {
        tellFiles(own -> own.warnOfNamesSharedWith(site));
      }
      course.onLinkUp(site);
      connections.onLinkUp(site);
    }

    @Override
    public void onMessage(int site, LinkMessage message) {
      if (message instanceof LinkMessage.OfRecording about && recording.isPresent()) {
        recording.get().onMessage(site, about);
      } else {
        course.onMessage(site, message);
      }
    }

    @Override
    public void onSiteLost(int site, String message) {
      if (settings.separate()) {
        router.removeSite(site);
        connections.onLinkDown(site, message);
        tellFiles(own -> own.onSiteGone(site));
      }
      course.onSiteLost(site, message);
      recording.ifPresent(own -> own.onSiteLost(site));
    }

    @Override
    public void onLongPath() {
      readiness.onLongPath();
    }

    @Override
    public void onProduct(int site, long bytes, boolean incoming) {
      router.onProduct(site, bytes, incoming);
    }

    @Override
    public void onGaveUp(String message) {
      course.abandon(Outcome.failure(message));
    }

    @Override
    public void onSiteFailed(int site, String message) {
      if (!sharesProcess) {
        log.accept(
            "site %s goes on without site %s: %s"
                .formatted(settings.name(), settings.sites().name(site), message));
      }
    }

    @Override
    public void onSiteLeaving(int site) {
      tellFiles(own -> own.onSiteLeaving(site));
      mesh.drop(site);
    }

    @Override
    public void leave(Outcome outcome) {
      ownOutcome.complete(outcome);
      closeWorld(outcome.message());
      mesh.stopLinking();
      connections.leave();
    }

    @Override
    public void send(int site, LinkMessage message) {
      mesh.send(site, message);
    }

    @Override
    public void welcomeRanks() {
      readiness.whenReady(
          () -> {
            if (stopping.isDone()) {
              return;
            }
            ranks.welcomeAll();
            if (guests != null) {
              guests.start();
            }
          });
    }

    @Override
    public void stopRanks() {
      stopping.complete(ranks.allKeepersCame());
      mesh.hurry();
      ranks.stop();
    }

    @Override
    public void expectLauncherComplaints() {
      complaintsExpected.complete(null);
    }

    @Override
    public boolean ranksFinalized() {
      return ranks.allFinalized();
    }

    @Override
    public void end(Outcome outcome) {
      // Later, since the link that brought the news may be in the middle of a read.
      network.execute(
          () -> {
            CompletableFuture<Void> guestsGone =
                guests == null
                    ? CompletableFuture.completedFuture(null)
                    : guests.finish(outcome.status() == 0);
            CompletableFuture<Void> linksClosed =
                recording.isEmpty()
                    ? mesh.close()
                    : recording
                        .get()
                        .finish(mesh::hasOutage)
                        .thenComposeAsync(unused -> mesh.close(), network::execute);
            CompletableFuture.allOf(guestsGone, linksClosed)
                .thenRun(
                    () ->
                        report.complete(
                            new Report(outcome, mesh.stats(), mesh.paths(), stopping.isDone())));
          });
    }
  }
}
