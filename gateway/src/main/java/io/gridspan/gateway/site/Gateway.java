package io.gridspan.gateway.site;

import io.gridspan.core.job.FileStats;
import io.gridspan.core.job.LinkStats;
import io.gridspan.core.job.Outcome;
import io.gridspan.core.job.PortRange;
import io.gridspan.core.job.Sites;
import io.gridspan.gateway.archive.Spool;
import io.gridspan.gateway.files.FileService;
import io.gridspan.gateway.files.FileSettings;
import io.gridspan.gateway.files.Staging;
import io.gridspan.gateway.guest.GuestDoor;
import io.gridspan.gateway.guest.GuestLog;
import io.gridspan.gateway.guest.Guests;
import io.gridspan.gateway.link.LinkSettings;
import io.gridspan.gateway.link.PathStats;
import io.gridspan.gateway.net.Network;
import io.gridspan.gateway.rank.RankCredentials;
import io.gridspan.gateway.rank.RankSwitch;
import io.gridspan.gateway.tls.JobTls;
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
  private final Consumer<String> log;
  private final Wiring wiring;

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
    this.network = network;
    this.log = log;
    wiring = new Wiring(settings, network, tls, credentials, spool, log);
  }

  /**
   * Before the gateway listens or connects. The site's ranks start once their inputs are staged.
   */
  public Staging serveFiles(FileSettings how) {
    return wiring.files.serve(how, this::fail, log);
  }

  /** The files that it has served or cached. */
  public List<FileStats> files() {
    return wiring.files.service().map(FileService::stats).orElse(List.of());
  }

  /** Returns the port that was bound. */
  public int listenForSites(InetSocketAddress address) throws IOException {
    return wiring.mesh.listen(address);
  }

  /**
   * Takes the first free port of the range, and returns it. No host stands for all of this one's.
   */
  public int listenForSites(@Nullable InetAddress host, PortRange ports) throws IOException {
    for (int port = ports.first(); ; port++) {
      try {
        return wiring.mesh.listen(new InetSocketAddress(host, port));
      } catch (IOException e) {
        if (port >= ports.last()) {
          throw e;
        }
      }
    }
  }

  public void listenForRanks(Path socket) throws IOException {
    network.listen(socket, wiring.ranks::accept);
  }

  /** Returns the port that was bound. */
  public int listenForRanks(InetSocketAddress address) throws IOException {
    return network.listen(
        address,
        channel -> {
          Network.probeWhenIdle(channel);
          wiring.ranks.accept(channel);
        });
  }

  /** For a machine that joins another job, as the only site here, before it listens for ranks. */
  public void plugRanksInto(RankSwitch visit) {
    network.execute(() -> wiring.ranks.plugInto(visit));
  }

  /** For the first site of an elastic job, before it {@link #connect}s. */
  public GuestDoor openForGuests(Duration patience, GuestLog log) {
    Guests own = new Guests(wiring.router, network, patience, log);
    network.execute(() -> wiring.openFor(own));
    return new GuestDoor(own, network::execute);
  }

  /**
   * Starts to meet the other sites, at the addresses given here. Until then the gateway only
   * answers calls, and its patience does not run.
   */
  public void connect(Sites sites, boolean reportWait) {
    network.execute(
        () -> {
          wiring.connections.start();
          wiring.mesh.connect(sites, reportWait);
        });
  }

  /**
   * For separate worlds that one process runs. None of them is started again, and their failures
   * are for that process to name.
   */
  public void runsBeside(Gateway other) {
    wiring.runBeside(other.wiring);
  }

  /** Of a world of its own: completes before any other site hears of a failure here. */
  public CompletableFuture<Outcome> ownOutcome() {
    return wiring.milestones.ownOutcome;
  }

  /** Both directions of the link to each other site, at most a second old. */
  public List<LinkStats> links() {
    return wiring.mesh.recentStats();
  }

  /** Completes when the launcher has started a keeper for every rank. */
  public CompletableFuture<Void> keepersCame() {
    return wiring.ranks.keepersCame();
  }

  /** Lifts the start barrier of a job file that says {@code hold}. */
  public void startKeepers() {
    network.execute(wiring.ranks::startKeepers);
  }

  public void onLauncherExit(String launcher, int status) {
    network.execute(() -> wiring.ranks.onLauncherExit(launcher, status));
  }

  /** Ends the job, and lingers briefly to tell the sites that are not linked yet. */
  public void fail(Outcome outcome) {
    network.execute(() -> wiring.course.onRankFailed(outcome));
  }

  /** Ends the job, and tells only the sites that are linked. */
  public void abandon(Outcome outcome) {
    network.execute(
        () -> {
          wiring.mesh.hurry();
          wiring.course.abandon(outcome);
        });
  }

  /**
   * Completes on a failure, just before the keepers are told to kill their ranks. The value says
   * whether every rank has a keeper here, so that the launcher will then end by itself.
   */
  public CompletableFuture<Boolean> stopping() {
    return wiring.milestones.stopping;
  }

  /** Completes just before the launcher learns that a rank's status after MPI_Finalize was bad. */
  public CompletableFuture<Void> complaintsExpected() {
    return wiring.milestones.complaintsExpected;
  }

  /** Completes when the sites have agreed on the job's end and the links are closed. */
  public CompletableFuture<Report> report() {
    return wiring.milestones.report;
  }

  @Override
  public void close() {
    wiring.files.close();
    network.close();
  }
}
