package io.gridspan.gateway.rank;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.gateway.testing.CountingAllocator;
import io.gridspan.gateway.testing.TestFrames;
import io.gridspan.gateway.wire.Frames;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OutboxTest {
  private final CountingAllocator allocator = new CountingAllocator();
  private final EmbeddedChannel channel = allocator.newChannel();

  @Property(seed = "9", tries = 60)
  void deliversTheWelcomeAndThenEveryByteInOrder(@ForAll long seed) {
    Random random = new Random(seed);
    Outbox outbox = new Outbox(channel);
    List<byte[]> sent = new ArrayList<>(List.of(new byte[] {42}));
    for (int i = 1; i <= 40; i++) {
      sent.add(TestFrames.randomMessage(random, 0, 1));
      TestFrames.offer(sent.get(i), allocator.get(), outbox);
      CountingAllocator.setWritable(channel, i == 40 || random.nextBoolean());
      outbox.flush();
      if (i == 5) {
        outbox.start(Unpooled.wrappedBuffer(sent.get(0)));
      }
    }
    byte[] written = TestFrames.concat(CountingAllocator.written(channel));
    assertThat(Arrays.equals(written, TestFrames.concat(sent))).isTrue();
    assertThat(allocator.heldBytes()).isZero();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 48, 5000, 33_000, 100_000, Frames.MAX_BODY_BYTES})
  void holdsLittleMoreThanTheFramesOfARankThatDoesNotRead(int bodyBytes) {
    Outbox outbox = new Outbox(channel);
    byte[] frame = TestFrames.message(true, 0, 1, new byte[bodyBytes]);
    for (int read = 0; read < 40; read++) {
      ByteBuf roomy = allocator.get().directBuffer(270_000).writeBytes(frame);
      for (int copy = 0; copy <= 30_000 / frame.length; copy++) {
        outbox.onFrame(roomy, 0, frame.length);
      }
      roomy.release();
    }
    assertThat(allocator.heldBytes()).isLessThan(outbox.queuedBytes() * 9 / 8);
    outbox.close();
    assertThat(allocator.heldBytes()).isZero();
  }
}
