package io.gridspan.gateway.link;

import io.gridspan.core.job.Address;
import io.gridspan.core.job.RelayTicket;
import io.gridspan.gateway.net.Caller;
import io.gridspan.gateway.net.Network;
import io.gridspan.gateway.relay.RelayCall;
import io.gridspan.gateway.tls.JobTls;
import io.gridspan.gateway.wire.ProtocolException;
import io.netty.channel.Channel;
import io.netty.handler.ssl.NotSslRecordException;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Calls one site, at its address or through a relay, until it answers. */
final class Dialler {
  private static final Duration FIRST_PAUSE = Duration.ofMillis(20);
  private static final Duration LONGEST_PAUSE = Duration.ofMillis(400);
  private static final Duration PAUSE_AFTER_REFUSAL = Duration.ofSeconds(1);

  private final Mesh mesh;
  private final Network network;
  private final int site;
  private final String name;
  private final Address address;

  /** Present if the address is a relay's. */
  private final Optional<RelayTicket> ticket;

  private Duration pause = FIRST_PAUSE;
  private String lastError = "no answer";

  Dialler(
      Mesh mesh,
      Network network,
      int site,
      String name,
      Address address,
      Optional<RelayTicket> ticket) {
    this.mesh = mesh;
    this.network = network;
    this.site = site;
    this.name = name;
    this.address = address;
    this.ticket = ticket;
  }

  Optional<Address> relay() {
    return ticket.map(present -> address);
  }

  /** For whom this waits, where, and how the last call went. */
  String describe() {
    return "site " + name + " at " + place() + " (" + lastError + ")";
  }

  private String place() {
    return (ticket.isPresent() ? "the relay " : "") + address;
  }

  void dial() {
    if (!mesh.missing().contains(site)) {
      return;
    }
    network
        .caller()
        .call(
            address,
            Mesh.HANDSHAKE_DEADLINE,
            new Caller.Events() {
              @Override
              public void onConnected(Channel channel) {
                if (ticket.isPresent()) {
                  lastError = "connected, but no answer";
                  RelayCall.start(channel, ticket.get(), mesh.name(), name, new Meeting());
                } else {
                  mesh.secureOutgoing(channel, Call::new);
                }
              }

              @Override
              public void onFailed(String error) {
                retry(error);
              }
            });
  }

  private void retry(String error) {
    lastError = error;
    network.after(pause, this::dial);
    pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
  }

  private void onRefusal(String reason) {
    mesh.ruleOut(site, reason);
    if (mesh.isPersistent()) {
      network.after(PAUSE_AFTER_REFUSAL, this::dial);
    }
  }

  /** The next call is made only if the site is missing again by then. */
  private void retryWhenClosed(Channel channel) {
    channel.closeFuture().addListener(closed -> retry("it hung up"));
  }

  /** Both sites call the relay. Once paired, the one whose name sorts later acts as the caller. */
  private final class Meeting implements RelayCall.Events {
    @Override
    public void onWaiting() {
      lastError = "the relay answers, but that site has not come with this key and --name";
    }

    @Override
    public void onPaired(Channel channel) {
      if (mesh.name().compareTo(name) > 0) {
        mesh.secureOutgoing(channel, Call::new);
      } else {
        mesh.answer(channel);
        retryWhenClosed(channel);
      }
    }

    @Override
    public void onInterrupted(String error) {
      retry(error);
    }

    @Override
    public void onRefused(String reason) {
      onRefusal("site %s cannot use the relay at %s: %s".formatted(mesh.name(), address, reason));
    }
  }

  /** The dialling end of one handshake. */
  private final class Call implements LinkConnection.Stage {
    private final LinkConnection connection;
    private boolean answered;

    Call(LinkConnection connection) {
      this.connection = connection;
      lastError = "connected, but no answer";
      network.after(
          Mesh.HANDSHAKE_DEADLINE,
          () -> {
            if (!answered) {
              connection.abandon(new IOException("connected, but no answer"));
            }
          });
    }

    @Override
    public void onSecured() {
      connection.send(mesh.admission().helloTo(site));
    }

    @Override
    public void onMessage(LinkMessage message) {
      Admission.Decision decision =
          message instanceof LinkMessage.Refused refused
              ? new Admission.Conflict(site, refused.reason())
              : mesh.admission()
                  .judge(message, mesh.missing().contains(site) ? Set.of(site) : Set.of());
      answered = true;
      if (decision instanceof Admission.Accept) {
        retryWhenClosed(connection.channel());
        mesh.establish(site, connection);
        return;
      }
      connection.abandon(null);
      onRefusal(
          decision instanceof Admission.Conflict conflict
              ? conflict.reason()
              : ((Admission.TurnAway) decision).reason());
    }

    @Override
    public void onEnd(@Nullable Throwable cause) {
      if (answered) {
        return;
      }
      answered = true;
      if (cause != null && JobTls.isOtherKey(cause)) {
        onRefusal(
            ("site %s at %s has a different key; copy one file made by 'gridspan keygen' to every"
                    + " site and name it with --key")
                .formatted(name, place()));
      } else if (cause instanceof NotSslRecordException || cause instanceof ProtocolException) {
        onRefusal(
            "what listens at %s is not a gridspan gateway; check the address of site %s"
                .formatted(place(), name));
      } else {
        // A tunnel whose far end is not up yet accepts a connection and then closes it.
        retry(cause == null || cause.getMessage() == null ? "it hung up" : Network.describe(cause));
      }
    }
  }
}
