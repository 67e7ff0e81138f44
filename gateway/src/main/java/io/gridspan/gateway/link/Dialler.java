package io.gridspan.gateway.link;

import io.gridspan.core.job.Address;
import io.gridspan.core.job.Callee;
import io.gridspan.core.job.RelayTicket;
import io.gridspan.gateway.net.Caller;
import io.gridspan.gateway.net.Network;
import io.gridspan.gateway.relay.RelayCall;
import io.gridspan.gateway.relay.Seat;
import io.gridspan.gateway.tls.JobTls;
import io.gridspan.gateway.wire.ProtocolException;
import io.netty.channel.Channel;
import io.netty.handler.ssl.NotSslRecordException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Calls one site, at its address or through a relay, whenever their link lacks a stream. */
final class Dialler {
  private static final Duration FIRST_PAUSE = Duration.ofMillis(20);
  private static final Duration LONGEST_PAUSE = Duration.ofMillis(400);
  private static final Duration PAUSE_AFTER_REFUSAL = Duration.ofSeconds(1);

  private final Mesh mesh;
  private final Peer peer;
  private final Network network;
  private final Callee callee;
  private final List<Line> lines = new ArrayList<>();
  private String lastError = "no answer";

  Dialler(Mesh mesh, Peer peer, Network network, Callee callee) {
    this.mesh = mesh;
    this.peer = peer;
    this.network = network;
    this.callee = callee;
  }

  Optional<Address> relay() {
    return callee.relay();
  }

  /** For whom this waits, where, and how the last call went. */
  String describe() {
    return "site " + peer.name() + " at " + place() + " (" + lastError + ")";
  }

  /** Starts the calls that are wanted and not under way. */
  void dial() {
    for (int number = 0; number < peer.wantedStreams(); number++) {
      if (number == lines.size()) {
        lines.add(new Line(number));
      }
      if (!lines.get(number).busy) {
        lines.get(number).call();
      }
    }
  }

  private String place() {
    return (relay().isPresent() ? "the relay " : "") + callee.address();
  }

  /** The calls for one stream, one after another. */
  private final class Line implements Caller.Events, RelayCall.Events {
    private final int number;
    private boolean busy;
    private Duration pause = FIRST_PAUSE;

    Line(int number) {
      this.number = number;
    }

    void call() {
      busy = number < peer.wantedStreams();
      if (busy) {
        network.caller().call(callee.address(), peer.patience(), this);
      }
    }

    @Override
    public void onConnected(Channel channel) {
      lastError = "connected, but no answer";
      Optional<RelayTicket> ticket = callee.ticket();
      if (ticket.isPresent()) {
        Seat seat = new Seat(ticket.get().room(), mesh.name(), peer.name(), number);
        RelayCall.start(channel, ticket.get(), seat, peer.patience(), this);
      } else {
        mesh.secureOutgoing(channel, connection -> new Call(this, connection));
      }
    }

    @Override
    public void onFailed(String error) {
      lastError = error;
      Link link = peer.link();
      if (link != null) {
        link.onCallFailed("calling " + place() + ": " + error);
      }
      callAgain();
    }

    @Override
    public void onWaiting() {
      lastError = "the relay answers, but that site has not come with this key and --name";
      pause = FIRST_PAUSE;
      Link link = peer.link();
      if (link != null) {
        link.onCallFailed("the relay answers, but site " + peer.name() + " has not come back");
      }
    }

    /** Both sites call the relay, and one of them then acts as the caller. */
    @Override
    public void onPaired(Channel channel) {
      if (Callee.leads(mesh.name(), peer.name())) {
        mesh.secureOutgoing(channel, connection -> new Call(this, connection));
      } else {
        mesh.answer(channel, peer.patience());
        callAgainWhenClosed(channel);
      }
    }

    @Override
    public void onInterrupted(String error) {
      onFailed(error);
    }

    @Override
    public void onRefused(String reason) {
      onRefusal(
          "site %s cannot use the relay at %s: %s"
              .formatted(mesh.name(), callee.address(), reason));
    }

    /** Whatever stands in the way of a link that was up may go again, as in any outage. */
    void onRefusal(String reason) {
      Link link = peer.link();
      if (link != null) {
        link.onCallFailed(reason);
      } else if (number == 0) {
        mesh.absence().ruleOut(peer.site(), reason);
      }
      network.after(PAUSE_AFTER_REFUSAL, this::call);
    }

    void callAgainWhenClosed(Channel channel) {
      pause = FIRST_PAUSE;
      channel
          .closeFuture()
          .addListener(
              closed -> {
                lastError = "it hung up";
                callAgain();
              });
    }

    void callAgain() {
      network.after(pause, this::call);
      pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
    }
  }

  /** The dialling end of one handshake. */
  private final class Call implements LinkConnection.Stage {
    private final Line line;
    private final LinkConnection connection;

    /** The link that this call is to join, if there is one. */
    private @Nullable Link link = peer.link();

    private CompletableFuture<Void> offer = CompletableFuture.completedFuture(null);
    private boolean answered;

    Call(Line line, LinkConnection connection) {
      this.line = line;
      this.connection = connection;
      network.after(
          peer.patience(),
          () -> {
            if (!answered) {
              connection.abandon(new IOException("connected, but no answer"));
            }
          });
    }

    @Override
    public void onSecured() {
      link = peer.link();
      if (line.number < peer.wantedStreams()) {
        if (link == null) {
          offer = peer.offerLink();
        }
        connection.send(mesh.helloTo(peer, line.number));
      } else {
        connection.abandon(null);
      }
    }

    @Override
    public void onMessage(LinkMessage message) {
      answered = true;
      boolean outdated = link != null && link.hasEnded();
      Admission.Decision decision = outdated ? null : mesh.judgeAnswer(peer, message);
      if (decision instanceof Admission.Accept accept) {
        line.callAgainWhenClosed(connection.channel());
        mesh.establish(accept, connection);
        offer.complete(null);
        return;
      }
      connection.abandon(null);
      if (link != null && link.hasEnded()) {
        line.callAgain();
      } else if (decision instanceof Admission.Conflict conflict) {
        line.onRefusal(conflict.reason());
      } else if (decision instanceof Admission.TurnAway turnAway) {
        line.onRefusal(turnAway.reason());
      } else {
        line.callAgain();
      }
    }

    @Override
    public void onEnd(@Nullable Throwable cause) {
      offer.complete(null);
      if (answered) {
        return;
      }
      answered = true;
      if (cause != null && JobTls.isOtherKey(cause)) {
        line.onRefusal(
            ("site %s at %s has a different key; copy one file made by 'gridspan keygen' to every"
                    + " site and name it with --key")
                .formatted(peer.name(), place()));
      } else if (cause instanceof NotSslRecordException || cause instanceof ProtocolException) {
        line.onRefusal(
            "what listens at %s is not a gridspan gateway; check the address of site %s"
                .formatted(place(), peer.name()));
      } else {
        // A tunnel whose far end is not up yet accepts a connection and then closes it.
        line.onFailed(
            cause == null || cause.getMessage() == null ? "it hung up" : Network.describe(cause));
      }
    }
  }
}
