package io.gridspan.gateway.connect;

import io.gridspan.core.job.Sites;
import io.gridspan.gateway.connect.ConnectMessage.Answer;
import io.gridspan.gateway.connect.ConnectMessage.Op;
import io.gridspan.gateway.connect.ConnectMessage.Request;
import io.gridspan.gateway.net.Timer;
import io.gridspan.gateway.wire.Endpoints;
import io.gridspan.gateway.wire.FrameSink;
import io.gridspan.gateway.wire.Frames;
import io.gridspan.gateway.wire.ProtocolException;
import io.gridspan.gateway.wire.Router;
import io.netty.buffer.ByteBuf;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A gateway's end of the port channel. It runs on the network's thread. */
public final class ConnectService implements FrameSink {
  /** What the service reports to its gateway, in a run of separate worlds. */
  public interface Events {
    /** The site's ranks have failed, or its link has broken while they ran. */
    void onSiteFailed(int site, String message);

    /** The site has sent its last frame, and waits for its link to be closed. */
    void onSiteLeaving(int site);
  }

  private final int self;
  private final Router router;
  private final Endpoints endpoints;
  private final Events events;
  private final Presence presence;
  private final Post post = new Frontier();
  private final Registry registry;
  private final Map<Integer, Call> calls = new LinkedHashMap<>();
  private final Call.Shared shared;

  /** Sending can break a link, whose news must wait until the step that sent is over. */
  private final ArrayDeque<Runnable> steps = new ArrayDeque<>();

  private boolean stepping;
  private boolean leaving;
  private int lastId;
  private ConnectMessage.@Nullable Closed closed;

  public ConnectService(Sites sites, int self, Router router, Timer timer, Events events) {
    this.self = self;
    this.router = router;
    this.endpoints = router.endpoints();
    this.events = events;
    presence = new Presence(sites.count(), self);
    registry = new Registry(sites.name(self), post);
    Timer stepper = (delay, task) -> timer.after(delay, () -> step(task));
    shared = new Call.Shared(sites, endpoints, self, presence, post, stepper, calls);
  }

  /** The site starts to look for the others. */
  public void start() {
    shared.timer().after(Presence.LINK_TIME, () -> change(presence::onLinkTimeOver));
  }

  @Override
  public void onFrame(ByteBuf buffer, int index, int size) {
    int source = Frames.source(buffer, index);
    int site = endpoints.siteOf(source);
    ConnectMessage message = ConnectFrames.decode(buffer, index, size, endpoints);
    if (!(site == self ? mayComeFromRank(message) : mayComeFromSite(message))) {
      throw new ProtocolException(
          "a port frame of type " + Frames.type(buffer, index) + " out of turn");
    }
    step(site == self ? () -> fromRank(source, message) : () -> fromSite(site, message));
  }

  public void onLinkUp(int site) {
    step(
        () -> {
          if (closed != null) {
            post.toSite(site, closed);
          }
          if (leaving) {
            post.toSite(site, new ConnectMessage.Leaving());
          }
          change(() -> presence.onLinkUp(site));
        });
  }

  /** For separate worlds only, as are the methods below. */
  public void onLinkDown(int site, String message) {
    step(
        () -> {
          depart(site, message);
          change(() -> presence.onLinkDown(site));
        });
  }

  /** The site's ranks have ended, and it will not be started again. */
  public void onSiteEnded(int site) {
    step(() -> change(() -> presence.onEnded(site)));
  }

  /**
   * This site's ranks have left MPI, and its ports and names end. The failure is empty if there is
   * none. Only the first call counts.
   */
  public void close(String failure) {
    step(
        () -> {
          if (closed == null) {
            closed = new ConnectMessage.Closed(failure);
            toOthers(closed);
          }
        });
  }

  /** Makes every other site close its link, once it has read all that was sent to it. */
  public void leave() {
    step(
        () -> {
          leaving = true;
          toOthers(new ConnectMessage.Leaving());
        });
  }

  private boolean mayComeFromRank(ConnectMessage message) {
    return message instanceof Request
        || (message instanceof ConnectMessage.Heard && endpoints.areSeparateWorlds());
  }

  private boolean mayComeFromSite(ConnectMessage message) {
    if (message instanceof Request request) {
      return request.op() != Op.OPEN && request.op() != Op.PUBLISH && request.op() != Op.MEET;
    }
    if (message instanceof ConnectMessage.Closed || message instanceof ConnectMessage.Leaving) {
      return endpoints.areSeparateWorlds();
    }
    return message instanceof Answer || message instanceof ConnectMessage.Withdraw;
  }

  private void fromRank(int endpoint, ConnectMessage message) {
    if (message instanceof ConnectMessage.Heard heard) {
      router.lowerFence(endpoint, heard.site());
    } else if (message instanceof Request asked) {
      do {
        lastId++;
      } while (calls.containsKey(lastId));
      Call.Origin origin = new Call.Origin(endpoint, asked.id());
      Request request = asked.withId(lastId);
      Call call =
          switch (request.op()) {
            case LOOKUP, UNPUBLISH -> new NameCall(shared, origin, request);
            case MEET -> new Meeting(shared, origin, request);
            default -> new PortCall(shared, origin, request);
          };
      calls.put(lastId, call);
      call.start();
    }
  }

  private void fromSite(int site, ConnectMessage message) {
    if (message instanceof ConnectMessage.Closed news) {
      depart(site, news.failure());
    } else if (message instanceof ConnectMessage.Leaving) {
      events.onSiteLeaving(site);
    } else if (closed == null && presence.isPresent(site)) {
      serve(site, message);
    }
  }

  private void serve(int site, ConnectMessage message) {
    if (message instanceof Request request) {
      registry.onRequest(site, request);
    } else if (message instanceof ConnectMessage.Withdraw withdraw) {
      registry.onWithdraw(site, withdraw.id());
    } else if (message instanceof Answer answer) {
      // A name's first finder ends its call, and the other sites answer all the same.
      Call call = calls.get(answer.id());
      if (call != null) {
        call.onAnswer(site, answer);
      }
    }
  }

  private void depart(int site, String failure) {
    if (!presence.isPresent(site)) {
      return;
    }
    if (!failure.isEmpty() && closed == null) {
      events.onSiteFailed(site, failure);
    }
    presence.onDeparture(site);
    Endpoints.Range here = endpoints.range(self);
    for (int endpoint = here.first(); here.contains(endpoint); endpoint++) {
      if (router.raiseFence(endpoint, site)) {
        post.toRank(endpoint, new ConnectMessage.Gone(site, presence.departures()));
      }
    }
    registry.onSiteGone(site);
    reviewCalls();
  }

  private void change(Runnable change) {
    change.run();
    reviewCalls();
  }

  private void reviewCalls() {
    List.copyOf(calls.values()).forEach(Call::onPresenceChanged);
  }

  private void toOthers(ConnectMessage message) {
    for (int site = 0; site < presence.count(); site++) {
      if (site != self) {
        post.toSite(site, message);
      }
    }
  }

  private void step(Runnable step) {
    steps.add(step);
    if (stepping) {
      return;
    }
    stepping = true;
    try {
      while (!steps.isEmpty()) {
        steps.remove().run();
        if (steps.isEmpty()) {
          router.flush();
        }
      }
    } finally {
      stepping = false;
    }
  }

  private final class Frontier implements Post {
    @Override
    public void toRank(int endpoint, ConnectMessage message) {
      ByteBuf frame = ConnectFrames.encode(message, endpoints.range(self).first(), endpoint);
      router.forward(frame, 0, frame.readableBytes());
    }

    @Override
    public void toSite(int site, ConnectMessage message) {
      if (site == self) {
        step(() -> fromSite(self, message));
      } else {
        toRank(endpoints.range(site).first(), message);
      }
    }
  }
}
