package io.gridspan.gateway.link;

import io.gridspan.core.job.Address;
import io.gridspan.core.job.LinkStats;
import io.gridspan.gateway.compress.AdaptiveCompressor;
import io.gridspan.gateway.compress.LinkCost;
import io.gridspan.gateway.net.Network;
import io.gridspan.gateway.wire.FrameTarget;
import io.gridspan.gateway.wire.ProtocolException;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An established link to another site. */
final class Link implements LinkConnection.Stage {
  private final int site;
  private final LinkConnection connection;
  private final LinkSettings settings;
  private final LinkEvents events;
  private final Consumer<String> onLost;
  private final Optional<Address> relay;
  private final LinkCost cost = new LinkCost();
  private final ChunkSender sender;
  private final ChunkReceiver receiver;
  private long wireBytesHeard;
  private int silentSeconds;
  private boolean ended;

  Link(
      int site,
      LinkConnection connection,
      Mesh.Shared shared,
      Optional<Address> relay,
      Consumer<String> onLost) {
    this.onLost = onLost;
    this.relay = relay;
    this.site = site;
    this.connection = connection;
    this.settings = shared.settings();
    this.events = shared.events();
    Channel channel = connection.channel();
    sender =
        new ChunkSender(
            channel,
            connection.wire().sent,
            cost,
            settings.compress()
                ? new AdaptiveCompressor(shared.codec(), cost, channel.alloc(), System::nanoTime)
                : null);
    receiver =
        new ChunkReceiver(
            shared.endpoints().behind(site),
            shared.endpoints().behind(settings.self()),
            shared.codec(),
            connection.wire().received,
            shared.frames());
  }

  FrameTarget frames() {
    return sender;
  }

  LinkConnection connection() {
    return connection;
  }

  void countOnFrom(Link earlier) {
    connection.wire().sent.add(earlier.connection.wire().sent);
    connection.wire().received.add(earlier.connection.wire().received);
  }

  /** Silence is counted in calls, not by the clock, so a pause of this process blames nobody. */
  void onSecond() {
    if (ended) {
      return;
    }
    long heard = connection.wire().received.wireBytes();
    silentSeconds = heard == wireBytesHeard ? silentSeconds + 1 : 0;
    wireBytesHeard = heard;
    if (silentSeconds >= settings.silence().toSeconds()) {
      connection.abandon(new IOException("nothing came from it for " + silentSeconds + " s"));
    } else if (connection.channel().isWritable()) {
      connection.send(new LinkMessage.Heartbeat());
    }
  }

  List<LinkStats> stats() {
    String there = settings.sites().name(site);
    return List.of(
        connection.wire().sent.toStats(settings.name(), there),
        connection.wire().received.toStats(there, settings.name()));
  }

  @Override
  public void onChunk(ByteBuf buffer, int index, int size) {
    receiver.onChunk(buffer, index, size);
  }

  @Override
  public void onMessage(LinkMessage message) {
    if (message instanceof LinkMessage.Arrival arrival) {
      cost.onArrival(arrival.bytes(), arrival.waitedNs());
    } else if (!(message instanceof LinkMessage.Heartbeat)) {
      events.onMessage(site, message);
    }
  }

  @Override
  public void onWritable() {
    sender.flush();
  }

  @Override
  public void onEnd(@Nullable Throwable cause) {
    ended = true;
    sender.close();
    String why =
        cause == null
            ? "its gateway closed the connection or was killed"
            : (cause instanceof ProtocolException ? "it sent " : "") + Network.describe(cause);
    if (relay.isPresent() && !(cause instanceof ProtocolException)) {
      // Either looks the same from here.
      why =
          "%s; the relay at %s or that site's gateway was killed or cut off"
              .formatted(cause == null ? "the connection was closed" : why, relay.get());
    }
    onLost.accept(
        "site " + settings.name() + " lost site " + settings.sites().name(site) + ": " + why);
  }
}
