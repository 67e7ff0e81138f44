package io.gridspan.gateway.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Passes each frame to the way out that leads to its destination, and flushes those it used. */
public final class Router implements FrameSink {
  /** A queue this long goes out at once, while its bytes are still in the processor's cache. */
  private static final int EAGER_FLUSH_BYTES = 128 * 1024;

  private final Endpoints endpoints;
  private final int self;
  private final int firstRank;
  private final @Nullable Route[] toRanks;
  private final List<@Nullable Route> toSites = new ArrayList<>();
  private final Map<Integer, Route> toGuests = new HashMap<>();
  private final ArrayDeque<Route> used = new ArrayDeque<>();
  private final GuestQuota quota = new GuestQuota();
  private final Reserve reserve;

  /** Guests whose frames no longer pass. */
  private final BitSet expelled = new BitSet();

  private @Nullable FrameSink files;
  private @Nullable FrameSink connections;

  /**
   * By site and then by rank of this one: the departures of that site that it has yet to hear of.
   */
  private final int[][] fences;

  public Router(Endpoints endpoints, int self) {
    this.endpoints = endpoints;
    this.self = self;
    this.reserve = new Reserve(endpoints.siteOf(endpoints.fixed() - 1) + 1);
    this.firstRank = endpoints.range(self).first();
    this.toRanks = new Route[endpoints.range(self).count()];
    this.fences = new int[endpoints.areSeparateWorlds() ? endpoints.ranges().size() : 0][0];
  }

  public Endpoints endpoints() {
    return endpoints;
  }

  public void addRank(int endpoint, FrameTarget target) {
    toRanks[endpoint - firstRank] = new Route(target, Budget.of(endpoints, self).queueLimit());
  }

  public void addSite(int site, FrameTarget target) {
    while (toSites.size() <= site) {
      toSites.add(null);
    }
    toSites.set(site, new Route(target, Budget.of(endpoints, site).queueLimit()));
  }

  /** One direction of the link to a site has carried so many bytes in a round trip. */
  public void onProduct(int site, long bytes, boolean incoming) {
    reserve.onProduct(site, bytes, incoming);
  }

  /** The further credit that a rank here may give a sender who has so much and could use more. */
  public int grant(int sender, long held, long wanted) {
    return endpoints.isGuest(sender) ? 0 : reserve.grant(endpoints.siteOf(sender), held, wanted);
  }

  /** In a run of separate worlds, frames for it are dropped until it is added again. */
  public void removeSite(int site) {
    toSites.set(site, null);
  }

  /**
   * Drops a rank's frames to a site that has gone, so that none reaches a later life of it. Returns
   * false for a rank that has not come yet, and so needs no fence.
   */
  public boolean raiseFence(int endpoint, int site) {
    if (toRanks[endpoint - firstRank] == null) {
      return false;
    }
    if (fences[site].length == 0) {
      fences[site] = new int[toRanks.length];
    }
    fences[site][endpoint - firstRank]++;
    return true;
  }

  /** The rank has heard of the departure for which one fence was raised. */
  public void lowerFence(int endpoint, int site) {
    if (!isFenced(endpoint, site)) {
      throw new ProtocolException("a reply to news of site " + site + " that it was not sent");
    }
    fences[site][endpoint - firstRank]--;
  }

  public void addGuest(int endpoint, FrameTarget target) {
    long limit = Budget.of(endpoints, endpoints.siteOf(endpoint)).queueLimit();
    toGuests.put(endpoint, new Route(target, limit));
  }

  /** Frames for it are dropped from now on. Its target must have let go of those that it held. */
  public void removeGuest(int endpoint) {
    Route route = toGuests.remove(endpoint);
    if (route != null) {
      quota.settle(route.share);
    }
  }

  /** File frames end at this gateway, whatever their destination. */
  public void addFiles(FrameSink service) {
    files = service;
  }

  /** So do those of the port channel. */
  public void addConnections(FrameSink service) {
    connections = service;
  }

  @Override
  public void onFrame(ByteBuf buffer, int index, int size) {
    int channel = Frames.channel(buffer, index);
    int source = Frames.source(buffer, index);
    if (channel == Frames.FILE_CHANNEL) {
      serving(files, source, "a file frame where no files are served").onFrame(buffer, index, size);
    } else if (channel == Frames.PORT_CHANNEL) {
      serving(connections, source, "a port frame where no ports are served")
          .onFrame(buffer, index, size);
    } else if (fences.length == 0
        || !isFenced(source, endpoints.siteOf(Frames.destination(buffer, index)))) {
      forward(buffer, index, size);
    }
  }

  /** Passes on a frame of any channel. */
  public void forward(ByteBuf buffer, int index, int size) {
    int destination = Frames.destination(buffer, index);
    Route route = routeTo(destination);
    if (route == null) {
      if (endpoints.isGuest(destination) || endpoints.areSeparateWorlds()) {
        return;
      }
      throw new ProtocolException(
          "a frame for rank " + endpoints.rankOf(destination) + " before the job's start");
    }
    int source = Frames.source(buffer, index);
    if (endpoints.isGuest(source)
        && Frames.type(buffer, index) != Frames.LOST
        && !admit(source, route, size)) {
      return;
    }
    route.share.onQueued(size);
    route.target.onFrame(buffer, index, size);
    long queuedBytes = route.target.queuedBytes();
    long limit =
        route.limit
            + (endpoints.isGuest(destination) && self == Endpoints.GUESTS_SITE
                ? 0
                : reserve.queueBytes());
    if (queuedBytes > limit && queuedBytes - quota.settle(route.share) > limit) {
      onOverflow(destination, queuedBytes);
    }
    if (queuedBytes >= EAGER_FLUSH_BYTES) {
      route.target.flush();
    } else if (!route.used) {
      route.used = true;
      used.add(route);
    }
  }

  /** Ends a batch of reads, so that the small frames in it share their system calls. */
  public void flush() {
    for (Route route = used.poll(); route != null; route = used.poll()) {
      route.used = false;
      route.target.flush();
    }
  }

  private FrameSink serving(@Nullable FrameSink service, int source, String complaint) {
    if (service == null || endpoints.isGuest(source)) {
      throw new ProtocolException(complaint);
    }
    return service;
  }

  private boolean isFenced(int endpoint, int site) {
    int rank = endpoint - firstRank;
    return rank >= 0 && rank < fences[site].length && fences[site][rank] > 0;
  }

  private boolean admit(int guest, Route route, int size) {
    if (!expelled.get(guest) && !quota.charge(route.share, guest, size)) {
      expel(guest, "it sent more than flow control allows");
    }
    return !expelled.get(guest);
  }

  private void onOverflow(int destination, long queuedBytes) {
    if (!toGuests.containsKey(destination)) {
      throw new ProtocolException(
          "more than flow control allows: "
              + queuedBytes
              + " bytes wait for rank "
              + endpoints.rankOf(destination));
    }
    expel(destination, "it does not read what is sent to it");
  }

  private void expel(int guest, String why) {
    if (!expelled.get(guest)) {
      expelled.set(guest);
      ByteBuf frame =
          Frames.of(Frames.MESSAGE_CHANNEL, Frames.EXPEL, firstRank, guest, why.getBytes(UTF_8));
      onFrame(frame, 0, frame.readableBytes());
    }
  }

  private @Nullable Route routeTo(int endpoint) {
    if (endpoints.isGuest(endpoint)) {
      return self == Endpoints.GUESTS_SITE ? toGuests.get(endpoint) : toSite(Endpoints.GUESTS_SITE);
    }
    int site = endpoints.siteOf(endpoint);
    if (site == self) {
      return toRanks[endpoint - firstRank];
    }
    return toSite(site);
  }

  private @Nullable Route toSite(int site) {
    return site < toSites.size() ? toSites.get(site) : null;
  }

  private static final class Route {
    final FrameTarget target;
    final long limit;
    final GuestQuota.Share share;
    boolean used;

    Route(FrameTarget target, long limit) {
      this.target = target;
      this.limit = limit;
      this.share = new GuestQuota.Share(target);
    }
  }
}
