package io.gridspan.gateway.link;

import io.gridspan.gateway.net.Congestion;
import io.gridspan.gateway.path.PathMeter;
import io.gridspan.gateway.path.StreamCount;
import java.util.List;

/**
 * Fits one link to its path: the number of its streams, their TCP, and what it asks of its peer.
 */
final class Tuning {
  /** The link that is tuned. */
  interface Subject {
    List<LinkConnection> connections();

    void send(LinkMessage message);

    /** It is to have more streams than before. */
    void onStreamsWanted();
  }

  private final int site;
  private final Mesh.Shared shared;
  private final Subject link;
  private LinkMessage.Needs ownNeeds = new LinkMessage.Needs(StreamCount.LEAST, 0);
  private int wantedStreams = StreamCount.LEAST;
  private boolean isLong;
  private boolean tcpRestarts;

  Tuning(int site, Mesh.Shared shared, Subject link) {
    this.site = site;
    this.shared = shared;
    this.link = link;
  }

  int wantedStreams() {
    return wantedStreams;
  }

  boolean isLong() {
    return isLong;
  }

  void tune(LinkConnection connection) {
    Congestion.limitUnsentBytes(connection.channel(), isLong);
    if (isLong && connection.channel().isActive()) {
      tcpRestarts = !Congestion.choose(connection.channel());
    }
  }

  /** Of the direction that the other end sends in. */
  void onNeeds(LinkMessage.Needs needs) {
    shared.events().onProduct(site, needs.productBytes(), true);
    want(needs.streams());
  }

  /** Sets the connections' TCP anew if the path has turned out long, or short. */
  void followLength(PathMeter meter) {
    if (meter.isSounded() && meter.isLong() != isLong) {
      isLong = meter.isLong();
      link.connections().forEach(this::tune);
      if (isLong) {
        shared.events().onLongPath();
      }
    }
  }

  /** Tells the other end when this direction needs more streams, or a quarter more room. */
  void raiseNeeds(PathMeter meter) {
    int count = StreamCount.wanted(meter, tcpRestarts);
    long product = isLong ? meter.productBytes() : 0;
    if (count > ownNeeds.streams() || 4 * product > 5 * ownNeeds.productBytes()) {
      ownNeeds =
          new LinkMessage.Needs(
              Math.max(count, ownNeeds.streams()), Math.max(product, ownNeeds.productBytes()));
      shared.events().onProduct(site, ownNeeds.productBytes(), false);
      link.send(ownNeeds);
      want(count);
    }
  }

  private void want(int count) {
    int allowed = Math.min(count, StreamCount.limit(shared.settings().sites().count()));
    if (allowed > wantedStreams) {
      wantedStreams = allowed;
      link.onStreamsWanted();
    }
  }
}
