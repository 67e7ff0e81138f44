package io.gridspan.gateway.relay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gridspan.core.job.JobKey;
import io.gridspan.core.job.RelayTicket;
import io.gridspan.gateway.wire.ProtocolException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.embedded.EmbeddedChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class RelayFramesTest {
  private static final RelayTicket TICKET = JobKey.generate().relayKey().ticket("room");
  private static final RelayMessage.Challenge CHALLENGE = new RelayMessage.Challenge("00ff");
  private static final List<RelayMessage> MESSAGES =
      List.of(
          new RelayMessage.Knock(new Seat("run " + "€".repeat(200), "a".repeat(32), "b", 32)),
          CHALLENGE,
          new RelayMessage.Proof("abcd"),
          new RelayMessage.Waiting(),
          new RelayMessage.Paired(),
          new RelayMessage.Refused(true, "full"),
          new RelayMessage.Refused(false, ""));

  private static ByteBuf encode(List<RelayMessage> messages) {
    ByteBuf all = Unpooled.buffer();
    messages.forEach(message -> all.writeBytes(RelayFrames.encode(message)));
    return all;
  }

  @Property(seed = "1", tries = 200)
  void messagesSurviveHoweverTheBytesAreCut(@ForAll Random random) {
    List<RelayMessage> sent = random.ints(20, 0, MESSAGES.size()).mapToObj(MESSAGES::get).toList();
    ByteBuf wire = encode(sent);
    ByteBuf arrived = Unpooled.buffer();
    List<RelayMessage> received = new ArrayList<>();
    while (wire.isReadable()) {
      arrived.writeBytes(wire, Math.min(1 + random.nextInt(60), wire.readableBytes()));
      for (RelayMessage next; (next = RelayFrames.decode(arrived)) != null; ) {
        received.add(next);
      }
    }
    assertThat(received).isEqualTo(sent);
  }

  @Property(seed = "2", tries = 2000)
  void aDamagedFrameIsRefusedOrReadWithinItsBounds(@ForAll Random random) {
    ByteBuf frame = RelayFrames.encode(MESSAGES.get(random.nextInt(MESSAGES.size())));
    int damaged = random.nextInt(Math.min(frame.readableBytes(), 28));
    frame.setByte(damaged, frame.getByte(damaged) ^ (1 + random.nextInt(255)));
    try {
      RelayMessage message = RelayFrames.decode(frame);
      assertThat(damaged).as("the magic and the version are checked").isGreaterThan(8);
      assertThat(frame.readerIndex()).isEqualTo(message == null ? 0 : 16 + frame.getIntLE(12));
    } catch (ProtocolException refused) {
      assertThat(refused).hasMessageMatching("(bytes of|version|a message|a control frame) .*");
    }
  }

  @Property(seed = "3", tries = 200)
  void whatFollowsThePairingReachesTheLinkUntouched(@ForAll Random random) {
    byte[] link = new byte[1 + random.nextInt(300)];
    random.nextBytes(link);
    ByteBuf wire =
        encode(List.of(CHALLENGE, new RelayMessage.Waiting(), new RelayMessage.Paired()))
            .writeBytes(link);
    List<String> events = new ArrayList<>();
    EmbeddedChannel channel = new EmbeddedChannel();
    RelayCall.start(
        channel,
        TICKET,
        new Seat(TICKET.room(), "a", "b", 0),
        Duration.ofSeconds(10),
        new Recorder(events));
    while (wire.isReadable()) {
      int count = Math.min(1 + random.nextInt(100), wire.readableBytes());
      channel.writeInbound(Unpooled.buffer().writeBytes(wire, count));
    }
    ByteBuf passed = Unpooled.buffer();
    for (ByteBuf next; (next = channel.readInbound()) != null; next.release()) {
      passed.writeBytes(next);
    }
    assertThat(ByteBufUtil.getBytes(passed)).isEqualTo(link);
    channel.finishAndReleaseAll();
    assertThat(events).containsExactly("waiting", "paired");
  }

  @Test
  void aLengthOverTheLimitIsRefusedBeforeItsBodyComes() {
    ByteBuf frame = RelayFrames.encode(new RelayMessage.Paired()).setIntLE(12, -1);
    assertThatThrownBy(() -> RelayFrames.decode(frame))
        .hasMessage("a message of 4294967295 bytes, where the limit is 2048");
  }

  @Test
  void aProofFitsOneChallengeAndOneSeat() {
    Seat seat = new Seat("room", "a", "bc", 0);
    assertThat(
            Stream.of(
                RelayFrames.prove(TICKET, CHALLENGE, seat),
                RelayFrames.prove(TICKET, CHALLENGE, seat.opposite()),
                RelayFrames.prove(TICKET, CHALLENGE, new Seat("room", "ab", "c", 0)),
                RelayFrames.prove(TICKET, CHALLENGE, new Seat("room", "a", "bc", 1)),
                RelayFrames.prove(TICKET, new RelayMessage.Challenge("00fe"), seat)))
        .doesNotHaveDuplicates();
  }

  private record Recorder(List<String> events) implements RelayCall.Events {
    @Override
    public void onWaiting() {
      events.add("waiting");
    }

    @Override
    public void onPaired(Channel channel) {
      events.add("paired");
    }

    @Override
    public void onInterrupted(String error) {
      events.add(error);
    }

    @Override
    public void onRefused(String reason) {
      events.add(reason);
    }
  }
}
