package io.gridspan.gateway.wire;

import io.netty.buffer.ByteBuf;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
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
  private final ArrayDeque<Route> used = new ArrayDeque<>();

  public Router(Endpoints endpoints, int self) {
    this.endpoints = endpoints;
    this.self = self;
    this.firstRank = endpoints.range(self).first();
    this.toRanks = new Route[endpoints.range(self).count()];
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

  @Override
  public void onFrame(ByteBuf buffer, int index, int size) {
    int destination = Frames.destination(buffer, index);
    Route route = routeTo(destination);
    if (route == null) {
      throw new ProtocolException("a frame for rank " + destination + " before the job's start");
    }
    route.target.onFrame(buffer, index, size);
    long queuedBytes = route.target.queuedBytes();
    if (queuedBytes > route.limit) {
      throw new ProtocolException(
          "more than flow control allows: " + queuedBytes + " bytes wait for rank " + destination);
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

  private @Nullable Route routeTo(int endpoint) {
    int site = endpoints.siteOf(endpoint);
    if (site == self) {
      return toRanks[endpoint - firstRank];
    }
    return site < toSites.size() ? toSites.get(site) : null;
  }

  private static final class Route {
    final FrameTarget target;
    final long limit;
    boolean used;

    Route(FrameTarget target, long limit) {
      this.target = target;
      this.limit = limit;
    }
  }
}
