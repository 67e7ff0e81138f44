package io.gridspan.gateway.site;

import io.gridspan.core.job.Outcome;
import io.gridspan.gateway.archive.Spool;
import io.gridspan.gateway.connect.ConnectService;
import io.gridspan.gateway.files.FileService;
import io.gridspan.gateway.guest.Guests;
import io.gridspan.gateway.link.LinkEvents;
import io.gridspan.gateway.link.LinkMessage;
import io.gridspan.gateway.link.LinkSettings;
import io.gridspan.gateway.link.Mesh;
import io.gridspan.gateway.net.Network;
import io.gridspan.gateway.rank.RankCredentials;
import io.gridspan.gateway.rank.RankServer;
import io.gridspan.gateway.record.Recording;
import io.gridspan.gateway.tls.JobTls;
import io.gridspan.gateway.wire.Endpoints;
import io.gridspan.gateway.wire.FrameTarget;
import io.gridspan.gateway.wire.Router;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Makes the parts of a gateway, and passes the events of each to those that need them. It runs on
 * the network's thread.
 */
final class Wiring implements LinkEvents, Independence.Actions, ConnectService.Events {
  final Milestones milestones = new Milestones();
  final Router router;
  final ServedFiles files;
  final Course course;
  final ConnectService connections;
  final Mesh mesh;
  final RankServer ranks;

  private final LinkSettings settings;
  private final Network network;
  private final Consumer<String> log;
  private final Readiness readiness;
  private final Optional<Recording> recording;
  private @Nullable Guests guests;
  private volatile boolean sharesProcess;

  Wiring(
      LinkSettings settings,
      Network network,
      JobTls tls,
      RankCredentials credentials,
      Optional<Spool> spool,
      Consumer<String> log) {
    Endpoints endpoints = settings.newEndpoints();
    this.network = network;
    this.settings = settings;
    this.log = log;
    router = new Router(endpoints, settings.self());
    files = new ServedFiles(settings, network, router);
    course =
        settings.separate()
            ? new Independence(network, this)
            : new Agreement(settings.sites().count(), settings.self(), network, this);
    connections = new ConnectService(settings.sites(), settings.self(), router, network, this);
    router.addConnections(connections);
    mesh = new Mesh(settings, network, tls, router, this, log);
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

  void openFor(Guests own) {
    guests = own;
  }

  /** See {@link Gateway#runsBeside}. */
  void runBeside(Wiring other) {
    sharesProcess = true;
    int site = other.settings.self();
    other.milestones.ranksGone.thenRunAsync(() -> connections.onSiteEnded(site), network::execute);
    other.milestones.ranksGone.thenRun(() -> tellFiles(own -> own.onSiteFinished(site)));
    other.milestones.report.thenRun(() -> tellFiles(own -> own.onSiteLeaving(site)));
  }

  @Override
  public void onLinkUp(int site, FrameTarget frames) {
    router.addSite(site, frames);
    recording.ifPresent(own -> own.onLinkUp(site));
    files.staging().ifPresent(own -> own.onLinkUp(site));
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
  public CompletableFuture<Void> leave(Outcome outcome) {
    milestones.ownOutcome.complete(outcome);
    closeWorld(outcome.message());
    CompletableFuture<Void> linking = mesh.stopLinking();
    connections.leave();
    return linking;
  }

  @Override
  public void send(int site, LinkMessage message) {
    mesh.send(site, message);
  }

  @Override
  public void welcomeRanks() {
    readiness.whenReady(
        () -> {
          if (milestones.stopping.isDone()) {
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
    milestones.stopping.complete(ranks.allKeepersCame());
    mesh.hurry();
    ranks.stop();
  }

  @Override
  public void expectLauncherComplaints() {
    milestones.complaintsExpected.complete(null);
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
                      milestones.report.complete(
                          new Gateway.Report(
                              outcome, mesh.stats(), mesh.paths(), milestones.stopping.isDone())));
        });
  }

  private void tellFiles(Consumer<FileService> news) {
    files.service().ifPresent(news);
  }

  /** Tells the other worlds that this one's ranks have gone. Its links stay up. */
  private void closeWorld(String failure) {
    if (settings.separate()) {
      connections.close(failure);
      milestones.ranksGone.complete(null);
    }
  }

  private void onRanksFinished(Outcome outcome) {
    closeWorld("");
    if (settings.separate() && files.service().isPresent() && outcome.status() != 0) {
      milestones.complaintsExpected.complete(null);
      milestones.ownOutcome.complete(outcome);
    }
    files.afterRanks(outcome, course::onRanksFinished);
  }
}
