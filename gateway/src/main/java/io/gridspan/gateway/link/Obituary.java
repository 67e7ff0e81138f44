package io.gridspan.gateway.link;

import io.gridspan.core.job.Callee;
import io.gridspan.core.job.RelayTicket;
import io.gridspan.core.job.Site;
import io.gridspan.gateway.net.Caller;
import io.gridspan.gateway.net.Network;
import io.gridspan.gateway.relay.RelayCall;
import io.gridspan.gateway.relay.Seat;
import io.gridspan.gateway.tls.JobTls;
import io.gridspan.gateway.wire.Endpoints;
import io.netty.channel.Channel;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Tells the other sites, in place of a gateway that was killed, that it will not be back. To them
 * its death looks like an outage, which they would otherwise wait out.
 */
public final class Obituary {
  /** A site that is waiting for the link calls several times within this. */
  public static final Duration LIFETIME = Duration.ofSeconds(3);

  /** Not the first, whose seat at a relay may be that of the site's next life by now. */
  private static final int STREAM = 1;

  private final LinkSettings settings;
  private final Network network;
  private final JobTls tls;
  private final Admission admission;
  private final Set<Integer> untold = new HashSet<>();
  private final CompletableFuture<Void> done = new CompletableFuture<>();

  public Obituary(LinkSettings settings, Network network, JobTls tls) {
    this.settings = settings;
    this.network = network;
    this.tls = tls;
    Endpoints endpoints = settings.newEndpoints();
    Terms terms = Terms.ofThisMachine(settings.run(), endpoints, settings.recordedAt());
    admission = new Admission(settings.sites(), settings.self(), terms);
  }

  /** Returns when all have been told, or the time is up. It listens where the gateway did. */
  public void deliver(Optional<InetSocketAddress> listener) {
    network.execute(this::callAll);
    try {
      if (listener.isPresent()) {
        network.listen(listener.get(), channel -> open(channel, -1));
      }
    } catch (IOException takenByItsNextLife) {
      // That tells the callers as much.
    }
    network.after(LIFETIME, () -> done.complete(null));
    done.join();
  }

  private void callAll() {
    Site here = settings.sites().get(settings.self());
    for (int site = 0; site < settings.sites().count(); site++) {
      if (site == settings.self()) {
        continue;
      }
      untold.add(site);
      Optional<Callee> callee = Callee.of(here, settings.sites().get(site), settings.relay());
      if (callee.isPresent()) {
        network
            .caller()
            .call(callee.get().address(), LIFETIME, new Call(site, callee.get().ticket()));
      }
    }
  }

  /** The site is -1 if this end is the listener. */
  private void open(Channel channel, int called) {
    LinkConnection connection = new LinkConnection(channel, () -> {});
    connection.open(
        called < 0
            ? tls.newListeningHandler(channel.alloc())
            : tls.newDiallingHandler(channel.alloc()),
        new Telling(connection, called));
  }

  private void onOver(int site) {
    if (untold.remove(site) && untold.isEmpty()) {
      done.complete(null);
    }
  }

  private final class Call implements Caller.Events, RelayCall.Events {
    private final int site;
    private final Optional<RelayTicket> ticket;

    Call(int site, Optional<RelayTicket> ticket) {
      this.site = site;
      this.ticket = ticket;
    }

    @Override
    public void onConnected(Channel channel) {
      if (ticket.isEmpty()) {
        open(channel, site);
        return;
      }
      String room = ticket.get().room();
      Seat seat = new Seat(room, settings.name(), settings.sites().name(site), STREAM);
      RelayCall.start(channel, ticket.get(), seat, LIFETIME, this);
    }

    @Override
    public void onWaiting() {}

    @Override
    public void onPaired(Channel channel) {
      open(channel, Callee.leads(settings.name(), settings.sites().name(site)) ? site : -1);
    }

    @Override
    public void onFailed(String error) {
      onOver(site);
    }

    @Override
    public void onInterrupted(String error) {
      onOver(site);
    }

    @Override
    public void onRefused(String reason) {
      onOver(site);
    }
  }

  /** Says its hello, and waits for the other end to hang up. */
  private final class Telling implements LinkConnection.Stage {
    private final LinkConnection connection;
    private int site;

    Telling(LinkConnection connection, int site) {
      this.connection = connection;
      this.site = site;
    }

    @Override
    public void onSecured() {
      tell();
    }

    @Override
    public void onMessage(LinkMessage message) {
      if (site < 0 && message instanceof LinkMessage.Hello hello) {
        site = admission.senderOf(hello);
        tell();
      }
    }

    @Override
    public void onEnd(@Nullable Throwable cause) {
      onOver(site);
    }

    private void tell() {
      if (site >= 0) {
        connection.send(admission.helloTo(site, new LinkMessage.Place(0, 0, STREAM)));
      }
    }
  }
}
