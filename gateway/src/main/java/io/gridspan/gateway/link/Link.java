package io.gridspan.gateway.link;

import io.gridspan.core.job.Address;
import io.gridspan.gateway.net.Network;
import io.gridspan.gateway.path.PathMeter;
import io.gridspan.gateway.wire.FrameTarget;
import io.gridspan.gateway.wire.ProtocolException;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A link to another site, from its first connection to its end. Connections come and go. */
final class Link implements Transport.Events, Tuning.Subject {
  private static final int STREAM_SILENCE_SECONDS = 5;
  private static final int DRAINING_SECONDS = 10;
  private static final String CLOSED = "its gateway has closed the link";

  interface Owner {
    /** The link wants more streams than before. */
    void onStreamsWanted();

    /** {@code closed} completes when the other end has closed too, or has had its time for that. */
    void onLost(String message, CompletableFuture<Void> closed);
  }

  private final int site;
  private final long peerToken;
  private final Mesh.Shared shared;
  private final Owner owner;
  private final Tally tally;
  private final Transport transport;
  private final Outage outage;
  private final Tuning tuning;
  private final Map<Integer, Member> streams = new TreeMap<>();
  private final CompletableFuture<Void> closed = new CompletableFuture<>();
  private @Nullable String reportedEnd;
  private int secondsSinceReport;
  private boolean closing;
  private boolean ended;

  Link(
      int site,
      long peerToken,
      Mesh.Shared shared,
      Tally tally,
      Optional<Address> relay,
      Owner owner) {
    this.site = site;
    this.peerToken = peerToken;
    this.shared = shared;
    this.tally = tally;
    this.owner = owner;
    tuning = new Tuning(site, shared, this);
    transport = new Transport(site, shared, tally, this);
    outage = new Outage(shared.settings(), site, relay, shared.log());
  }

  FrameTarget frames() {
    return transport.frames();
  }

  /** Names this link at the other end. */
  long peerToken() {
    return peerToken;
  }

  int wantedStreams() {
    return tuning.wantedStreams();
  }

  boolean hasStreams() {
    return !streams.isEmpty();
  }

  /** Whether it knows its path, and has the streams for it. */
  boolean isTuned() {
    return transport.pilot().meter().isSounded() && (!tuning.isLong() || hasWantedStreams());
  }

  boolean isDown() {
    return outage.hasBegun();
  }

  boolean hasEnded() {
    return ended;
  }

  /** Takes a connection whose handshake is over, in place of any other with its number. */
  void add(int number, LinkConnection connection) {
    Member member = new Member(number, connection);
    Member replaced = streams.get(number);
    if (replaced != null) {
      replaced.connection.abandon(new IOException("it was replaced"));
    }
    if (ended) {
      connection.abandon(null);
      return;
    }
    reportedEnd = null;
    streams.put(number, member);
    connection.establish(member, tally);
    tuning.tune(connection);
    tally.onStreamUp(number, streams.size());
    outage.onHeard();
    transport.addStream(connection);
    transport.pump();
  }

  @Override
  public void send(LinkMessage message) {
    transport.send(message);
  }

  @Override
  public List<LinkConnection> connections() {
    return streams.values().stream().map(member -> member.connection).toList();
  }

  @Override
  public void onStreamsWanted() {
    owner.onStreamsWanted();
  }

  /** A call for one of its streams has failed. */
  void onCallFailed(String error) {
    outage.onError(error);
  }

  /** Silence is counted in calls, not by the clock, so a pause of this process blames nobody. */
  void onSecond() {
    if (ended) {
      return;
    }
    List.copyOf(streams.values()).forEach(Member::onSecond);
    transport.pilot().onSecond();
    if (reportedEnd != null && ++secondsSinceReport > DRAINING_SECONDS) {
      reportedEnd = null;
    }
    transport.pump();
    outage
        .onSecond(transport.isStuck())
        .ifPresent(why -> end(why, "it heard nothing for too long and gave up"));
  }

  /** Brings the tally up to date. */
  void count() {
    if (!ended) {
      transport.count();
    }
  }

  /** Closes it once the other end has every message, which may take until after an outage. */
  CompletableFuture<Void> close() {
    closing = true;
    closeIfSettled();
    return closed;
  }

  void closeAtOnce() {
    lose("the link was closed");
  }

  /** Loses it once its last stream has drained. A new one shows that the report was of a double. */
  void loseWhenDrained(String why) {
    secondsSinceReport = 0;
    reportedEnd = why;
    if (streams.isEmpty()) {
      lose(why);
    }
  }

  void lose(String why) {
    end(why, CLOSED);
  }

  @Override
  public void onMessage(LinkMessage message) {
    if (message instanceof LinkMessage.Needs needs) {
      tuning.onNeeds(needs);
    } else {
      shared.events().onMessage(site, message);
    }
  }

  @Override
  public void onRound() {
    PathMeter meter = transport.pilot().meter();
    tally.onMeasured(meter);
    tuning.followLength(meter);
    if (!closing) {
      tuning.raiseNeeds(meter);
    }
  }

  @Override
  public void onPause() {
    if (tuning.isLong() && !closing && hasWantedStreams()) {
      transport.pilot().onPause(streams.size());
    }
  }

  private boolean hasWantedStreams() {
    return streams.size() >= tuning.wantedStreams();
  }

  private void closeIfSettled() {
    if (closing && transport.isSettled()) {
      closeAtOnce();
    }
  }

  /** The first reason is for this site's user, and the second for the other's. */
  private void end(String why, String lastWords) {
    if (ended) {
      return;
    }
    transport.count();
    ended = true;
    List<Member> members = List.copyOf(streams.values());
    streams.clear();
    members.forEach(member -> transport.removeStream(member.connection));
    transport.close();
    List<CompletableFuture<?>> closings = new ArrayList<>();
    for (Member member : members) {
      closings.add(member.connection.part(lastWords));
    }
    CompletableFuture.allOf(closings.toArray(new CompletableFuture<?>[0]))
        .thenRun(() -> closed.complete(null));
    LinkSettings settings = shared.settings();
    owner.onLost(
        "site " + settings.name() + " lost site " + settings.sites().name(site) + ": " + why,
        closed);
  }

  /** One connection as a stream of this link. */
  private final class Member implements LinkConnection.Stage {
    private final int number;
    private final LinkConnection connection;
    private int silentSeconds;

    Member(int number, LinkConnection connection) {
      this.number = number;
      this.connection = connection;
    }

    void onSecond() {
      if (silentSeconds++ >= STREAM_SILENCE_SECONDS) {
        connection.abandon(new IOException("nothing came from it"));
      } else if (connection.channel().isWritable()) {
        connection.send(new LinkMessage.Heartbeat());
      }
    }

    @Override
    public void onRead(int bytes, boolean insideFrame) {
      silentSeconds = 0;
      outage.onHeard();
      transport.onRead(bytes, insideFrame);
    }

    @Override
    public void onReadsDone(boolean insideFrame) {
      transport.onReadsDone(insideFrame);
    }

    @Override
    public void onWritten(int bytes, long elapsedNs) {
      transport.onWritten(bytes, elapsedNs);
    }

    @Override
    public void onPacket(ByteBuf buffer, int index, int size) {
      transport.onPacket(buffer, index, size);
    }

    @Override
    public void onMessage(LinkMessage message) {
      if (message instanceof LinkMessage.Refused last) {
        lose(last.reason());
      } else if (!transport.onUnnumbered(message)) {
        throw new ProtocolException("a message outside a packet");
      }
      closeIfSettled();
    }

    @Override
    public void onWritable() {
      transport.pump();
    }

    @Override
    public void onEnd(@Nullable Throwable cause) {
      if (!streams.remove(number, this)) {
        return;
      }
      transport.removeStream(connection);
      if (cause == null || LinkConnection.isOfTheNetwork(cause)) {
        tally.onStreamLost(number);
        outage.onError(cause == null ? "the connection was closed" : Network.describe(cause));
        if (reportedEnd != null) {
          loseWhenDrained(reportedEnd);
        }
        transport.pump();
      } else {
        String why = Network.describe(cause);
        end(
            cause instanceof ProtocolException ? "it sent " + why : why,
            "it has ended the link after an error: " + why);
      }
    }
  }
}
