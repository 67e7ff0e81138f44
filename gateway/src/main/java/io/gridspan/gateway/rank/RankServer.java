package io.gridspan.gateway.rank;

import io.gridspan.gateway.net.Lobby;
import io.gridspan.gateway.net.ThrottledLog;
import io.gridspan.gateway.net.Timer;
import io.gridspan.gateway.wire.Endpoints;
import io.gridspan.gateway.wire.ProtocolException;
import io.gridspan.gateway.wire.Router;
import io.netty.channel.Channel;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Serves a site's ranks and keepers. Everything here runs on the network's thread. */
public final class RankServer {
  private static final Duration HELLO_DEADLINE = Duration.ofSeconds(30);
  private static final int MAX_STRANGERS = 128;

  /** A rank and its keeper each try up to 16 addresses side by side. */
  private static final int CALLS_PER_RANK = 32;

  private final RankCredentials credentials;
  private final Roster roster;
  private final Lobby lobby;
  private final Set<RankConnection> connections = new LinkedHashSet<>();
  private final CompletableFuture<Void> keepersCame = new CompletableFuture<>();
  private RankSwitch wiring;
  private RecordingLine.@Nullable Acceptor recordings;
  private boolean keepersStarted;
  private boolean stopped;

  public RankServer(
      Endpoints.Range site,
      RankCredentials credentials,
      Router router,
      Timer timer,
      RankEvents events,
      Consumer<String> log) {
    this.credentials = credentials;
    this.wiring = new RoutedRanks(router, site.first());
    this.roster = new Roster(site, router.endpoints()::rankOf, timer, events);
    this.lobby =
        new Lobby(
            "the rank port of site " + site.site(),
            MAX_STRANGERS + CALLS_PER_RANK * site.count(),
            HELLO_DEADLINE,
            new ThrottledLog(log, System::nanoTime));
  }

  /** Before the first connection. */
  public void recordTo(RecordingLine.Acceptor acceptor) {
    recordings = acceptor;
  }

  /** Before the first connection. */
  public void plugInto(RankSwitch other) {
    wiring = other;
  }

  public void accept(Channel channel) {
    if (stopped) {
      channel.close();
      return;
    }
    RankConnection connection = new RankConnection(channel, this, roster, wiring);
    connections.add(connection);
    lobby.enter(channel);
    channel.pipeline().addLast(connection);
  }

  public void welcomeAll() {
    wiring.open(() -> List.copyOf(connections).forEach(RankConnection::welcome));
  }

  /** Lets keepers that hold their ranks back start them, also those that come later. */
  public void startKeepers() {
    keepersStarted = true;
    List.copyOf(connections).forEach(RankConnection::startKeeper);
  }

  /** Completes when every rank has a keeper here. May be called from any thread. */
  public CompletableFuture<Void> keepersCame() {
    return keepersCame;
  }

  public void onLauncherExit(String launcher, int status) {
    roster.onLauncherExit(launcher, status);
  }

  /** Whether every rank has left MPI, so that it needs no other site any more. */
  public boolean allFinalized() {
    return roster.allFinalized();
  }

  public boolean allKeepersCame() {
    return roster.allKeepersCame();
  }

  /** Closes every connection, which makes the keepers kill their ranks. */
  public void stop() {
    stopped = true;
    for (RankConnection connection : List.copyOf(connections)) {
      connection.close();
    }
  }

  /** Exempts the connection from {@link #stop}, and returns who is to close it instead. */
  RecordingLine.Acceptor adoptRecording(RankConnection connection) {
    if (recordings == null) {
      throw new ProtocolException("records of a job that is not recorded");
    }
    forget(connection);
    return recordings;
  }

  void onKeeper(RankConnection keeper) {
    if (keepersStarted) {
      keeper.startKeeper();
    }
    if (roster.allKeepersCame()) {
      keepersCame.complete(null);
    }
  }

  RankCredentials credentials() {
    return credentials;
  }

  Lobby lobby() {
    return lobby;
  }

  void forget(RankConnection connection) {
    connections.remove(connection);
  }
}
