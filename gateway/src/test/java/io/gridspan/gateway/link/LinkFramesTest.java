package io.gridspan.gateway.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.gridspan.core.job.Outcome;
import io.gridspan.core.job.Sites;
import io.gridspan.gateway.wire.Endpoints;
import io.gridspan.gateway.wire.ProtocolException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class LinkFramesTest {
  private static final List<LinkMessage> MESSAGES =
      List.of(
          new LinkMessage.Hello(
              "b",
              "a",
              new LinkMessage.Place(-3, 1L << 50, 32),
              Terms.ofThisMachine("größe", new Endpoints(Sites.parse("a:2", "b:3")), 1)),
          new LinkMessage.Hello(
              "b",
              "a",
              new LinkMessage.Place(1, 0, 0),
              new Terms("1.0", "", true, 8, List.of(), Terms.NOT_RECORDED, "a: 1; b: 0")),
          new LinkMessage.ForeignHello(2, "9.0"),
          new LinkMessage.Refused("no"),
          new LinkMessage.Heartbeat(),
          new LinkMessage.Arrival(1L << 40, 7),
          new LinkMessage.Ping(1),
          new LinkMessage.Receipt(-1, 2, 3),
          new LinkMessage.Needs(9, 1L << 33),
          new LinkMessage.Ready(),
          new LinkMessage.Skipped("rank 1"),
          new LinkMessage.Finished(new Outcome(255, "rank 2")),
          new LinkMessage.Failed(3, true, new Outcome(139, "two\nlines")),
          new LinkMessage.Stored(1 << 16, true),
          new LinkMessage.AskTime(),
          new LinkMessage.Time(-(1L << 60)),
          new LinkMessage.Recorded());

  private static byte[] encode(LinkMessage message) {
    ByteBuf frame = LinkFrames.encode(message, ByteBufAllocator.DEFAULT);
    byte[] bytes = ByteBufUtil.getBytes(frame);
    frame.release();
    return bytes;
  }

  private static LinkMessage decode(byte[] frame) {
    return LinkFrames.decode(Unpooled.wrappedBuffer(frame), 0, frame.length);
  }

  @Test
  void everyMessageSurvivesTheWire() {
    assertThat(MESSAGES).map(message -> decode(encode(message))).isEqualTo(MESSAGES);
  }

  @Test
  void soDoRecords() {
    LinkMessage records = new LinkMessage.Records(-1, new byte[] {0, -128, 7});
    assertThat(decode(encode(records))).usingRecursiveComparison().isEqualTo(records);
  }

  @Test
  void textIsCutToFitAndCannotSteerATerminal() {
    byte[] frame = encode(new LinkMessage.Refused("\u001b[2J" + "€".repeat(100_000)));
    assertThat(frame.length).isLessThan(LinkFrames.MAX_CONTROL_BYTES);
    assertThat(((LinkMessage.Refused) decode(frame)).reason()).startsWith("?[2J€");
  }

  @Property(seed = "8", tries = 2000)
  void damageCausesAtWorstAProtocolError(@ForAll long seed) {
    Random random = new Random(seed);
    byte[] frame = encode(MESSAGES.get(random.nextInt(MESSAGES.size())));
    frame[random.nextInt(frame.length)] = (byte) random.nextInt();
    int size = random.nextBoolean() ? frame.length : 16 + random.nextInt(frame.length - 15);
    Throwable error = catchThrowable(() -> decode(Arrays.copyOf(frame, size)));
    assertThat(error == null || error instanceof ProtocolException).as("%s", error).isTrue();
  }
}
