package io.gridspan.gateway.connect;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.job.Sites;
import io.gridspan.gateway.connect.ConnectMessage.Answer;
import io.gridspan.gateway.connect.ConnectMessage.Op;
import io.gridspan.gateway.connect.ConnectMessage.Request;
import io.gridspan.gateway.testing.FakeTimer;
import io.gridspan.gateway.wire.Endpoints;
import io.gridspan.gateway.wire.FrameTarget;
import io.gridspan.gateway.wire.Frames;
import io.gridspan.gateway.wire.Router;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.Consumer;

/** Three separate worlds of two ranks, whose links deliver a frame only when a test says so. */
final class Grid {
  static final int SITES = 3;
  static final int RANKS = 2;
  private static final Sites LIST = Sites.parse("a:2", "b:2", "c:2");
  static final Endpoints ENDPOINTS = new Endpoints(LIST, Endpoints.OWN_WORLD);

  final Map<Integer, Answer> answers = new HashMap<>();
  final List<String> events = new ArrayList<>();

  /** What the ranks got apart from answers, each as its endpoint and a word. */
  final List<String> received = new ArrayList<>();

  private final FakeTimer timer = new FakeTimer();
  private final Map<Integer, Life> lives = new HashMap<>();
  private final Map<List<Integer>, Queue<byte[]>> links = new HashMap<>();
  private int lastId;

  Grid() {
    for (int site = 0; site < SITES; site++) {
      restart(site);
    }
  }

  ConnectService service(int site) {
    return life(site).service;
  }

  void restart(int site) {
    for (int other = 0; other < SITES; other++) {
      cut(site, other);
    }
    lives.put(site, new Life(site));
  }

  void link(int one, int other) {
    if (one != other && !links.containsKey(List.of(one, other))) {
      for (List<Integer> way : List.of(List.of(one, other), List.of(other, one))) {
        Queue<byte[]> frames = new ArrayDeque<>();
        links.put(way, frames);
        life(way.get(0)).router.addSite(way.get(1), new Collector(frames::add));
        service(way.get(0)).onLinkUp(way.get(1));
      }
    }
  }

  void linkAll() {
    link(0, 1);
    link(0, 2);
    link(1, 2);
  }

  /** Frames on their way are lost. */
  void cut(int one, int other) {
    for (List<Integer> way : List.of(List.of(one, other), List.of(other, one))) {
      if (links.remove(way) != null) {
        life(way.get(0)).router.removeSite(way.get(1));
        service(way.get(0)).onLinkDown(way.get(1), "cut");
      }
    }
  }

  /** Returns whether a frame was waiting. */
  boolean deliverOne(int from, int to) {
    byte[] frame = links.getOrDefault(List.of(from, to), new ArrayDeque<>()).poll();
    if (frame != null) {
      life(to).router.onFrame(Unpooled.wrappedBuffer(frame), 0, frame.length);
    }
    return frame != null;
  }

  void deliverAll() {
    for (boolean moved = true; moved; ) {
      moved = false;
      for (int way = 0; way < SITES * SITES; way++) {
        moved |= deliverOne(way / SITES, way % SITES);
      }
    }
  }

  void passWithoutDelivery(Duration time) {
    timer.pass(time);
  }

  void pass(Duration time) {
    for (Duration left = time; left.toMillis() > 0; left = left.minus(NameCall.PAUSE)) {
      deliverAll();
      timer.pass(NameCall.PAUSE);
    }
    deliverAll();
  }

  void send(int endpoint, ByteBuf frame) {
    life(endpoint / RANKS).router.onFrame(frame, 0, frame.readableBytes());
  }

  void say(int endpoint, ConnectMessage message) {
    send(endpoint, ConnectFrames.encode(message, endpoint, endpoint));
  }

  /** Returns the request's id. */
  int ask(int endpoint, Request request) {
    say(endpoint, request.withId(++lastId));
    return lastId;
  }

  /** Of a request that needs no time to pass. */
  Answer answer(int id) {
    deliverAll();
    return requireNonNull(answers.get(id), "the request has no answer");
  }

  String open(int endpoint) {
    return answer(ask(endpoint, named(Op.OPEN, "", ""))).text();
  }

  static Request named(Op op, String name, String port) {
    return new Request(op, 0, Request.NO_TIMEOUT, 0, name, port, Members.NONE);
  }

  static Members ranks(int first, int count) {
    return new Members(List.of(new Members.Run(first, count)));
  }

  private Life life(int site) {
    return requireNonNull(lives.get(site));
  }

  private final class Life implements ConnectService.Events {
    final int self;
    final Router router;
    final ConnectService service;

    Life(int self) {
      this.self = self;
      router = new Router(ENDPOINTS, self);
      service = new ConnectService(LIST, self, router, timer, this);
      router.addConnections(service);
      for (int rank = 0; rank < RANKS; rank++) {
        router.addRank(self * RANKS + rank, new Collector(this::onFrameForRank));
      }
      service.start();
    }

    @Override
    public void onSiteFailed(int site, String message) {
      events.add(self + " hears that " + site + " failed: " + message);
    }

    @Override
    public void onSiteLeaving(int site) {
      events.add(self + " hears that " + site + " leaves");
    }

    private void onFrameForRank(byte[] bytes) {
      ByteBuf frame = Unpooled.wrappedBuffer(bytes);
      int endpoint = Frames.destination(frame, 0);
      ConnectMessage message =
          Frames.channel(frame, 0) == Frames.PORT_CHANNEL
              ? ConnectFrames.decode(frame, 0, bytes.length, ENDPOINTS)
              : null;
      if (message instanceof Answer answer) {
        assertThat(answers.put(answer.id(), answer)).as("an earlier answer").isNull();
      } else if (message instanceof ConnectMessage.Gone gone) {
        received.add(endpoint + " gone " + gone.site());
      } else {
        received.add(endpoint + " data " + bytes[Frames.HEADER_BYTES]);
      }
    }
  }

  private record Collector(Consumer<byte[]> frames) implements FrameTarget {
    @Override
    public void onFrame(ByteBuf buffer, int index, int size) {
      frames.accept(ByteBufUtil.getBytes(buffer, index, size));
    }

    @Override
    public void flush() {}

    @Override
    public long queuedBytes() {
      return 0;
    }
  }
}
