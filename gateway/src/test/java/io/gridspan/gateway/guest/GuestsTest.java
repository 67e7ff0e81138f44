package io.gridspan.gateway.guest;

import static io.gridspan.gateway.testing.TestFrames.concat;
import static io.gridspan.gateway.testing.TestFrames.frame;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.guest.GuestMessage;
import io.gridspan.core.guest.GuestMessage.Reason;
import io.gridspan.core.guest.TunnelMessage;
import io.gridspan.core.job.Sites;
import io.gridspan.gateway.testing.FakeTimer;
import io.gridspan.gateway.wire.Endpoints;
import io.gridspan.gateway.wire.FrameTarget;
import io.gridspan.gateway.wire.Frames;
import io.gridspan.gateway.wire.Router;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The first site of a job with one rank there and one elsewhere, so that guests start at 2. */
class GuestsTest {
  private static final Duration PATIENCE = Duration.ofSeconds(8);

  private final FakeTimer timer = new FakeTimer();
  private final Sink rank = new Sink();
  private final Sink otherSite = new Sink();
  private final StringBuilder printed = new StringBuilder();
  private final List<String> said = new ArrayList<>();
  private final Map<Integer, Host> byChannel = new HashMap<>();
  private final Router router;
  private final Guests guests;

  GuestsTest() {
    Endpoints endpoints = new Endpoints(Sites.parse("a:1", "b:1"));
    endpoints.allowGuests();
    router = new Router(endpoints, 0);
    router.addRank(0, rank);
    router.addSite(1, otherSite);
    GuestLog log =
        new GuestLog() {
          @Override
          public void print(boolean toErrors, String lines) {
            printed.append(lines);
          }

          @Override
          public void say(String message) {
            said.add(message);
          }
        };
    guests = new Guests(router, timer, PATIENCE, log);
    guests.onConnected(
        message -> {
          if (message instanceof TunnelMessage.Pass pass) {
            byChannel.get(pass.channel()).inbox.add(GuestMessage.decode(pass.message()));
          }
        });
    guests.start();
  }

  @AfterEach
  void end() {
    assertThat(guests.finish(false)).isDone();
  }

  private static final class Sink implements FrameTarget {
    final List<byte[]> frames = new ArrayList<>();
    boolean asleep;
    long queued;

    @Override
    public void onFrame(ByteBuf buffer, int index, int size) {
      queued += asleep ? size : 0;
      frames.add(ByteBufUtil.getBytes(buffer, index, asleep ? 16 : size));
    }

    @Override
    public void flush() {}

    @Override
    public long queuedBytes() {
      return queued;
    }

    List<Integer> losses() {
      return frames.stream().filter(f -> f[5] == Frames.LOST).map(f -> (int) f[8]).toList();
    }
  }

  /** A guest's host, whose messages a test can lose. */
  private final class Host {
    final String secret = "%032x".formatted(byChannel.size());
    final Queue<GuestMessage> inbox = new ArrayDeque<>();
    final ByteArrayOutputStream stream = new ByteArrayOutputStream();
    final int ranks;
    int channel;
    int id;
    long resumeAt;
    GuestMessage.Ended ended;

    Host() {
      this(1);
    }

    Host(int ranks) {
      this.ranks = ranks;
      call(false);
    }

    void call(boolean resume) {
      inbox.clear();
      channel = byChannel.size();
      byChannel.put(channel, this);
      say(new GuestMessage.Attach(1, secret, resume, stream.size(), "lap", ranks));
      readOne();
    }

    void say(GuestMessage message) {
      guests.onMessage(new TunnelMessage.Pass(channel, ByteBuffer.wrap(message.encode())));
    }

    void send(byte[] bytes) {
      for (int at = 0; at < bytes.length; at += GuestMessage.MAX_PIECE_BYTES) {
        int size = Math.min(bytes.length - at, GuestMessage.MAX_PIECE_BYTES);
        say(new GuestMessage.Bytes(stream.size(), ByteBuffer.wrap(bytes, at, size)));
      }
    }

    void readOne() {
      GuestMessage message = inbox.poll();
      if (message instanceof GuestMessage.Attached attached) {
        id = attached.id();
        resumeAt = attached.received();
      } else if (message instanceof GuestMessage.Bytes bytes) {
        byte[] piece = new byte[bytes.piece().remaining()];
        bytes.piece().get(piece);
        stream.writeBytes(piece);
        say(new GuestMessage.Bytes(stream.size(), ByteBuffer.allocate(0)));
      } else if (message instanceof GuestMessage.Ended last) {
        ended = last;
      }
    }

    Host read() {
      while (!inbox.isEmpty()) {
        readOne();
      }
      return this;
    }
  }

  private static byte[] data(int source, int destination, int bytes, Random random) {
    byte[] body = new byte[16 + bytes];
    random.nextBytes(body);
    return frame(1, Frames.DATA, Frames.BULK, source, destination, body);
  }

  private static byte[] output(String text) {
    return frame(0, 8, 0, 0, 0, ("\1\0\0\0" + text).getBytes(UTF_8));
  }

  private void fromRank(byte[] frame) {
    router.onFrame(Unpooled.wrappedBuffer(frame), 0, frame.length);
    router.flush();
  }

  private void pass(Duration time, Host... alive) {
    for (long tick = 0; tick < time.dividedBy(Guests.TICK); tick++) {
      timer.pass(Guests.TICK);
      Stream.of(alive).forEach(Host::read);
    }
    timer.pass(Duration.ZERO);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
  void bothStreamsSurviveBrokenConnections(int seed) {
    Random random = new Random(seed);
    Host host = new Host().read();
    int welcomeBytes = host.stream.size();
    List<byte[]> down = new ArrayList<>();
    byte[] up =
        concat(
            IntStream.range(0, 40)
                .mapToObj(i -> data(2, 0, random.nextInt(90_000), random))
                .toList());
    int breaks = 0;
    for (int sent = 0; sent < up.length; ) {
      down.add(data(0, 2, random.nextInt(90_000), random));
      fromRank(down.get(down.size() - 1));
      IntStream.range(0, random.nextInt(6)).forEach(i -> host.readOne());
      int end = Math.min(up.length, sent + random.nextInt(50_000));
      if (random.nextInt(4) == 0) {
        host.call(true);
        assertThat(host.resumeAt).isEqualTo(sent);
        breaks++;
      } else {
        host.send(Arrays.copyOfRange(up, sent, end));
        sent = end;
      }
    }
    byte[] got = host.read().stream.toByteArray();
    assertThat(breaks).isPositive();
    assertThat(host.id).isEqualTo(2);
    assertThat(Arrays.copyOfRange(got, welcomeBytes, got.length)).isEqualTo(concat(down));
    assertThat(concat(rank.frames)).isEqualTo(up);
  }

  @Test
  void aSilentGuestIsLostOnceForEveryoneAndComesBackAsANewMember() {
    Host silent = new Host().read();
    Host other = new Host().read();
    silent.send(data(2, 0, 0, new Random(1)));
    pass(PATIENCE, other);
    assertThat(rank.losses()).isEmpty();
    pass(PATIENCE, other);

    assertThat(rank.losses()).containsExactly(2);
    assertThat(otherSite.losses()).containsExactly(2);
    assertThat(other.read().stream.toByteArray())
        .endsWith(withoutElement(frame(1, 7, 1, 2, 3, new byte[0])));
    assertThat(said).containsExactly("portable rank 2 (lap) is gone: nothing came from it for 8 s");
    silent.call(true);
    assertThat(silent.ended.reason()).isEqualTo(Reason.LOST);
    assertThat(new Host().id).isEqualTo(4);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4})
  void aMachinesRanksShareOneStreamAndEachGetsItsOwnFrames(int seed) {
    Random random = new Random(seed);
    new Host().read();
    Host host = new Host(3).read();
    Visit visit =
        new Visit(
            Runnable::run,
            new Visit.Uplink() {
              @Override
              public void open() {}

              @Override
              public void send(byte[] bytes) {
                host.send(bytes);
              }

              @Override
              public void onBrokenProtocol(String problem) {
                throw new AssertionError(problem);
              }
            });
    List<Sink> sinks = Stream.generate(Sink::new).limit(3).toList();
    IntStream.range(0, 3).forEach(i -> visit.addRank(i, sinks.get(i)));
    List<List<byte[]>> down = Stream.<List<byte[]>>generate(ArrayList::new).limit(3).toList();
    List<byte[]> up = new ArrayList<>();
    for (int i = 0; i < 60; i++) {
      int index = random.nextInt(3);
      byte[] toMachine = data(0, 3 + index, random.nextInt(90_000), random);
      down.get(index).add(toMachine);
      fromRank(toMachine);
      up.add(data(3 + index, 0, random.nextInt(90_000), random));
      visit.onFrame(Unpooled.wrappedBuffer(up.get(i)), 0, up.get(i).length);
    }
    visit.flush();
    byte[] stream = host.read().stream.toByteArray();
    for (int at = 0, end; at < stream.length; at = end) {
      end = Math.min(stream.length, at + 1 + random.nextInt(random.nextBoolean() ? 20 : 70_000));
      visit.onBytes(Arrays.copyOfRange(stream, at, end));
    }

    assertThat(concat(rank.frames)).isEqualTo(concat(up));
    for (int i = 0; i < 3; i++) {
      assertThat(concat(sinks.get(i).frames)).isEqualTo(concat(down.get(i)));
      ByteBuf welcome = visit.welcome(UnpooledByteBufAllocator.DEFAULT, i);
      assertThat(welcome.getIntLE(Frames.HEADER_BYTES)).isEqualTo(3 + i);
      welcome.release();
    }
    assertThat(visit.leave()).isTrue();
    assertThat(sinks).allMatch(sink -> sink.frames.get(sink.frames.size() - 1)[5] == Guest.LEAVE);
    assertThat(new Host().id).isEqualTo(6);
  }

  @Test
  void aMachineSpeaksOnlyForItsOwnRanksAndIsLostAsAWhole() {
    Host machine = new Host(3).read();
    Host other = new Host().read();
    machine.send(data(4, 0, 0, new Random(1)));
    machine.send(data(other.id, 0, 0, new Random(1)));
    pass(Duration.ZERO);

    assertThat(rank.losses()).containsExactly(2, 3, 4);
    assertThat(otherSite.losses()).containsExactly(2, 3, 4);
    assertThat(other.read().ended).isNull();
    assertThat(said)
        .containsExactly(
            "the machine of portable ranks 2 to 4 (lap) is gone: it sent a frame in the name of another rank");
  }

  @Test
  void eachRankOfAMachineCountsAndHasABacklogOfItsOwn() {
    Host machine = new Host(Guests.MAX_ATTACHED - 1);
    assertThat(new Host(2).ended.text()).contains("full");
    for (int i = 0; i < 3 * 24; i++) {
      fromRank(data(0, 2 + i % 3, 256 * 1024, new Random(1)));
    }
    assertThat(machine.read().ended).isNull();
    IntStream.range(0, 24).forEach(i -> fromRank(data(0, 3, 256 * 1024, new Random(1))));
    assertThat(said).isEmpty();
    IntStream.range(0, 24).forEach(i -> fromRank(data(0, 3, 256 * 1024, new Random(1))));
    assertThat(machine.read().ended.text()).contains("does not read");
  }

  private static byte[] withoutElement(byte[] frame) {
    frame[7] = 0;
    return frame;
  }

  static Stream<Arguments> forbidden() {
    byte[] envelope = new byte[40];
    return Stream.of(
        Arguments.of(frame(1, 1, 0, 0, 1, envelope), "name of another rank"),
        Arguments.of(frame(1, 1, 0, 3, 0, envelope), "name of another rank"),
        Arguments.of(frame(3, 1, 0, 2, 0, envelope), "channel 3"),
        Arguments.of(frame(0, 4, 0, 0, 0, new byte[4]), "channel 0"),
        Arguments.of(frame(1, Frames.LOST, 0, 2, 0, new byte[0]), "malformed"),
        Arguments.of(frame(1, Frames.EXPEL, 0, 2, 3, new byte[0]), "malformed"),
        Arguments.of(frame(1, 1, 0, 2, 0, new byte[39]), "malformed"),
        Arguments.of(frame(1, 1, Frames.BULK, 2, 0, envelope), "malformed"),
        Arguments.of(frame(1, 1, 0, 2, -1, envelope), "endpoint -1"),
        Arguments.of(frame(1, 2, 1, 2, 0, new byte[300_000]), "limit"),
        Arguments.of(frame(1, 4, 0, 2, 1, new byte[8]), "sent it nothing"),
        Arguments.of(frame(1, 4, 0, 2, 0, new byte[] {0, 0, 0, 1, 0, 0, 0, 0}), "more credit"));
  }

  @ParameterizedTest
  @MethodSource("forbidden")
  void aForbiddenFrameDropsOnlyItsSender(byte[] frame, String cause) {
    Host bad = new Host().read();
    Host good = new Host().read();
    fromRank(data(0, 2, 8, new Random(1)));
    bad.send(frame);
    byte[] harmless = data(3, 0, 8, new Random(1));
    good.send(harmless);

    assertThat(bad.read().ended.reason()).isEqualTo(Reason.REFUSED);
    assertThat(bad.ended.text()).contains(cause);
    assertThat(good.read().ended).isNull();
    assertThat(rank.frames).containsExactly(harmless);
    assertThat(otherSite.frames).isEmpty();
  }

  @Test
  void aFloodToASleepingRankDropsOnlyTheFlooder() {
    rank.asleep = true;
    Host flooder = new Host().read();
    Host good = new Host().read();
    byte[] large = data(2, 0, 256 * 1024, new Random(1));
    for (int i = 0; i < 200; i++) {
      flooder.send(large);
      good.send(data(3, 0, 100, new Random(1)));
    }
    assertThat(flooder.read().ended.text()).contains("flow control");
    assertThat(rank.queued).isBetween(30L << 20, 34L << 20);
    assertThat(good.read().ended).isNull();
    assertThat(rank.frames).filteredOn(frame -> frame[8] == 3).hasSize(200);
  }

  @Test
  void aGuestThatDoesNotReadGetsOneWindowAndIsDroppedWithoutHarmToTheSender() {
    Host deaf = new Host();
    byte[] large = data(0, 2, 256 * 1024, new Random(1));
    IntStream.range(0, 64).forEach(i -> fromRank(large));
    assertThat(deaf.read().ended.text()).contains("does not read");
    assertThat(deaf.stream.size()).isEqualTo(Replay.WINDOW_BYTES);
  }

  @Test
  void aRemovedGuestCannotResumeAndAFullJobSaysSo() {
    Host removed = new Host();
    guests.onMessage(new TunnelMessage.Remove(2));
    removed.call(true);
    assertThat(removed.ended.reason()).isEqualTo(Reason.REMOVED);

    assertThat(Stream.generate(Host::new).limit(Guests.MAX_ATTACHED)).allMatch(host -> host.id > 2);
    assertThat(new Host().ended.text()).contains("full");
  }

  @Test
  void printsWholeHarmlessLinesWithinALimit() {
    Host one = new Host();
    Host other = new Host();
    one.send(output("ab"));
    other.send(output("x\u001b[2J\r\n"));
    one.send(output("c\nrest"));
    assertThat(printed).hasToString("x?[2J\nabc\n");

    IntStream.range(0, 2000).forEach(i -> other.send(output("y".repeat(1023) + "\n")));
    assertThat(printed.length()).isBetween(Printing.BURST_BYTES - 2048, Printing.BURST_BYTES + 9);
    assertThat(said).singleElement().asString().contains("rank 3", "prints too much");
  }

  @Test
  void theEndOfTheJobWaitsAMomentForLastWords() {
    Host quick = new Host().read();
    Host slow = new Host().read();
    CompletableFuture<Void> gone = guests.finish(true);
    assertThat(quick.read().stream.toByteArray())
        .endsWith(withoutElement(frame(0, 10, 0, 0, 0, new byte[0])));
    quick.send(output("bye"));
    quick.say(new GuestMessage.Detach(""));
    assertThat(gone).isNotDone();

    timer.pass(Guests.LAST_WORDS);
    assertThat(gone).isDone();
    assertThat(printed).hasToString("bye\n");
    assertThat(slow.read().ended.reason()).isEqualTo(Reason.OVER);
    assertThat(said).isEmpty();
  }
}
