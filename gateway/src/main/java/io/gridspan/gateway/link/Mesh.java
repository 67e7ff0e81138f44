package io.gridspan.gateway.link;

import io.gridspan.core.job.Callee;
import io.gridspan.core.job.LinkStats;
import io.gridspan.core.job.Site;
import io.gridspan.core.job.Sites;
import io.gridspan.gateway.compress.Codec;
import io.gridspan.gateway.net.Lobby;
import io.gridspan.gateway.net.Network;
import io.gridspan.gateway.net.ThrottledLog;
import io.gridspan.gateway.net.Timer;
import io.gridspan.gateway.tls.JobTls;
import io.gridspan.gateway.wire.Endpoints;
import io.gridspan.gateway.wire.FrameSink;
import io.gridspan.gateway.wire.Router;
import io.netty.channel.Channel;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * One site's links to all the others. Apart from {@link #listen} and {@link #recentStats}, it runs
 * on the network's thread.
 */
public final class Mesh {
  static final Duration HANDSHAKE_DEADLINE = Duration.ofSeconds(10);
  private static final int MAX_STRANGERS = 128;
  private static final Duration SECOND = Duration.ofSeconds(1);
  private static final Duration LAST_MESSAGE_WAIT = Duration.ofSeconds(1);

  /** What all links of a site have in common. */
  record Shared(
      LinkSettings settings,
      Endpoints endpoints,
      Codec codec,
      FrameSink frames,
      LinkEvents events,
      Timer timer,
      Consumer<String> log) {}

  private final Shared shared;
  private final LinkSettings settings;
  private final Network network;
  private final JobTls tls;
  private final Runnable afterReads;
  private final Lobby lobby;
  private final Admission admission;
  private final Map<Integer, Peer> peers = new TreeMap<>();
  private final Absence absence;
  private final CompletableFuture<Void> closed = new CompletableFuture<>();
  private boolean hurried;
  private boolean closing;
  private volatile List<LinkStats> recentStats;

  public Mesh(
      LinkSettings settings,
      Network network,
      JobTls tls,
      Router router,
      LinkEvents events,
      Consumer<String> log) {
    this.shared =
        new Shared(settings, router.endpoints(), new Codec(), router, events, network, log);
    this.settings = settings;
    this.network = network;
    this.tls = tls;
    this.afterReads = router::flush;
    this.absence = new Absence(shared, peers.values());
    this.lobby =
        new Lobby(
            "the link port of site " + settings.name(),
            MAX_STRANGERS,
            HANDSHAKE_DEADLINE,
            new ThrottledLog(log, System::nanoTime));
    Terms terms = Terms.ofThisMachine(settings.run(), router.endpoints(), settings.recordedAt());
    this.admission = new Admission(settings.sites(), settings.self(), terms);
    for (int site : absence.missing()) {
      peers.put(site, new Peer(site, shared, absence));
    }
    recentStats = stats();
    // From now, since a site that learnt the addresses sooner may call before this one connects.
    network.after(SECOND, this::onSecond);
  }

  /** Returns the port that was bound. */
  public int listen(InetSocketAddress address) throws IOException {
    return network.listen(address, channel -> answer(channel, HANDSHAKE_DEADLINE));
  }

  /** Starts to dial and to wait. The sites are those of the settings, with any ports filled in. */
  public void connect(Sites sites, boolean reportWait) {
    Site here = sites.get(settings.self());
    for (Peer peer : peers.values()) {
      Callee.of(here, sites.get(peer.site()), settings.relay())
          .ifPresent(callee -> peer.dialWith(new Dialler(this, peer, network, callee)));
    }
    absence.startWaiting(here, reportWait);
  }

  public void send(int site, LinkMessage message) {
    linkTo(site).ifPresent(link -> link.send(message));
  }

  /** Both directions for every other site, with zeros where no link was made. */
  public List<LinkStats> stats() {
    List<LinkStats> stats = new ArrayList<>();
    for (Peer peer : peers.values()) {
      stats.addAll(peer.tally().toStats(name(), peer.name()));
    }
    return List.copyOf(stats);
  }

  /** The direction to every other site. */
  public List<PathStats> paths() {
    return peers.values().stream()
        .map(peer -> peer.tally().toPathStats(name(), peer.name()))
        .toList();
  }

  /** What {@link #stats} gave at most a second ago. */
  public List<LinkStats> recentStats() {
    return recentStats;
  }

  /** Closes the link to a site that has sent its last frame. */
  public void drop(int site) {
    linkTo(site).ifPresent(Link::closeAtOnce);
  }

  /**
   * Keeps the links that are up, and asks for no more. Completes when those that it has asked for
   * are up too, or have failed.
   */
  public CompletableFuture<Void> stopLinking() {
    absence.stopWaiting();
    return forAllPeers(Peer::offer);
  }

  /** Completes when every link has delivered its last message and closed, or is lost. */
  public CompletableFuture<Void> close() {
    absence.stopWaiting();
    closing = true;
    limitClosing();
    forAllPeers(Peer::close).thenRun(() -> closed.complete(null));
    return closed.thenRunAsync(shared.codec()::close, network::execute);
  }

  /** The job has failed, so that no link which is down is worth waiting for. */
  public void hurry() {
    hurried = true;
    limitClosing();
  }

  /** Whether each link knows its path, and has the streams for it. */
  public boolean isTuned() {
    return links().stream().allMatch(Link::isTuned);
  }

  /** Whether some link is down and may come back. */
  public boolean hasOutage() {
    return links().stream().anyMatch(Link::isDown);
  }

  String name() {
    return settings.name();
  }

  Absence absence() {
    return absence;
  }

  LinkMessage.Hello helloTo(Peer peer, int stream) {
    return admission.helloTo(peer.site(), peer.place(stream));
  }

  LinkMessage.Hello helloTo(Admission.Accept caller) {
    return helloTo(peer(caller.site()), caller.place().stream());
  }

  /** Judges the first message on a connection, which may make a link with the awaited sites. */
  Admission.Decision judge(LinkMessage message, Set<Integer> awaited) {
    if (message instanceof LinkMessage.Hello hello
        && peers.containsKey(admission.senderOf(hello))) {
      Optional<Admission.Decision> decision = peer(admission.senderOf(hello)).judge(hello.place());
      if (decision.isPresent()) {
        return decision.get();
      }
    }
    return admission.judge(message, awaited);
  }

  /** The same for the answer of a site that was called. */
  Admission.Decision judgeAnswer(Peer called, LinkMessage message) {
    if (message instanceof LinkMessage.Refused refused) {
      called.onStranger(refused.reason());
      return new Admission.Conflict(called.site(), refused.reason());
    }
    return judge(message, called.isAwaited() ? Set.of(called.site()) : Set.of());
  }

  void secureOutgoing(Channel channel, Function<LinkConnection, LinkConnection.Stage> handshake) {
    LinkConnection connection = new LinkConnection(channel, afterReads);
    connection.open(tls.newDiallingHandler(channel.alloc()), handshake.apply(connection));
  }

  void answer(Channel channel, Duration deadline) {
    // Worlds call one that has ended for as long as they run, which is not worth a handshake.
    if (settings.separate() && absence.isLeaving() && links().isEmpty()) {
      channel.close();
      return;
    }
    LinkConnection connection = new LinkConnection(channel, afterReads);
    connection.open(tls.newListeningHandler(channel.alloc()), new Answer(this, lobby, connection));
    if (deadline.compareTo(HANDSHAKE_DEADLINE) < 0) {
      network.after(
          deadline,
          () -> {
            if (lobby.leave(channel)) {
              connection.abandon(null);
            }
          });
    }
  }

  void establish(Admission.Accept accepted, LinkConnection connection) {
    peer(accepted.site()).add(accepted.place(), connection);
  }

  private Peer peer(int site) {
    return Objects.requireNonNull(peers.get(site));
  }

  private Optional<Link> linkTo(int site) {
    return Optional.ofNullable(peers.get(site)).map(Peer::link);
  }

  private List<Link> links() {
    return peers.keySet().stream().flatMap(site -> linkTo(site).stream()).toList();
  }

  private CompletableFuture<Void> forAllPeers(Function<Peer, CompletableFuture<Void>> step) {
    return CompletableFuture.allOf(
        peers.values().stream().map(step).toArray(CompletableFuture<?>[]::new));
  }

  private void limitClosing() {
    if (hurried && closing) {
      network.after(LAST_MESSAGE_WAIT, () -> peers.values().forEach(Peer::closeAtOnce));
      network.after(LAST_MESSAGE_WAIT.multipliedBy(2), () -> closed.complete(null));
    }
  }

  private void onSecond() {
    network.after(SECOND, this::onSecond);
    for (Link link : links()) {
      try {
        link.onSecond();
      } catch (RuntimeException | OutOfMemoryError e) {
        link.lose(Network.describe(e));
      }
    }
    if (hurried) {
      links().stream().filter(Link::isDown).forEach(Link::closeAtOnce);
    }
    recentStats = stats();
  }
}
