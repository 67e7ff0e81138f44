package io.gridspan.gateway.link;

import io.gridspan.core.job.Address;
import io.gridspan.gateway.net.Network;
import io.gridspan.gateway.tls.JobTls;
import io.gridspan.gateway.wire.ProtocolException;
import io.netty.channel.ChannelFuture;
import io.netty.handler.ssl.NotSslRecordException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Calls one site until it answers. */
final class Dialler {
  private static final Duration FIRST_PAUSE = Duration.ofMillis(20);
  private static final Duration LONGEST_PAUSE = Duration.ofMillis(400);

  private final Mesh mesh;
  private final Network network;
  private final int site;
  private final String name;
  private final Address address;
  private Duration pause = FIRST_PAUSE;
  private String lastError = "no answer";

  Dialler(Mesh mesh, Network network, int site, String name, Address address) {
    this.mesh = mesh;
    this.network = network;
    this.site = site;
    this.name = name;
    this.address = address;
  }

  /** For whom this waits, where, and how the last call went. */
  String describe() {
    return "site " + name + " at " + address + " (" + lastError + ")";
  }

  void dial() {
    if (!mesh.missing().contains(site)) {
      return;
    }
    // A slow name server must not stop the heartbeats of other links.
    CompletableFuture.supplyAsync(
            () -> new InetSocketAddress(address.host(), address.port()), Dialler::inNewThread)
        .thenAcceptAsync(this::connect, network::execute);
  }

  private static void inNewThread(Runnable task) {
    Thread thread = new Thread(task, "resolver");
    thread.setDaemon(true);
    thread.start();
  }

  private void connect(InetSocketAddress target) {
    if (target.isUnresolved()) {
      retry("unknown host");
      return;
    }
    ChannelFuture connecting = network.connect(target, channel -> {});
    connecting.addListener(
        done -> {
          if (done.isSuccess()) {
            mesh.secureOutgoing(connecting.channel(), Call::new);
          } else {
            retry(Network.describe(done.cause()));
          }
        });
  }

  private void retry(String error) {
    lastError = error;
    network.after(pause, this::dial);
    pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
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
        mesh.establish(site, connection);
        return;
      }
      connection.abandon(null);
      mesh.ruleOut(
          site,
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
        mesh.ruleOut(
            site,
            ("site %s at %s has a different key; copy one file made by 'gridspan keygen' to every"
                    + " site and name it with --key")
                .formatted(name, address));
      } else if (cause instanceof NotSslRecordException || cause instanceof ProtocolException) {
        mesh.ruleOut(
            site,
            "what listens at %s is not a gridspan gateway; check the address of site %s"
                .formatted(address, name));
      } else {
        // A tunnel whose far end is not up yet accepts a connection and then closes it.
        retry(cause == null || cause.getMessage() == null ? "it hung up" : Network.describe(cause));
      }
    }
  }
}
