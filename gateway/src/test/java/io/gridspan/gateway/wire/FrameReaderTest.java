package io.gridspan.gateway.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gridspan.gateway.testing.CountingAllocator;
import io.gridspan.gateway.testing.TestFrames;
import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FrameReaderTest {
  private final CountingAllocator allocator = new CountingAllocator();
  private final List<byte[]> received = new ArrayList<>();

  private FrameReader newReader(int limit) {
    received.clear();
    return new FrameReader(allocator.get(), limit, TestFrames.collectInto(received));
  }

  @Property(seed = "4", tries = 100)
  void findsTheSameFramesHoweverTheStreamIsCut(@ForAll long seed, @ForAll boolean ownBuffers) {
    Random random = new Random(seed);
    List<byte[]> sent =
        Stream.generate(() -> TestFrames.randomMessage(random, 0, 1)).limit(12).toList();
    ByteBuffer stream = ByteBuffer.wrap(TestFrames.concat(sent));
    FrameReader reader = newReader(Frames.MAX_BODY_BYTES);
    while (stream.hasRemaining()) {
      int wanted = 1 + random.nextInt(random.nextBoolean() ? 20 : 300_000);
      ByteBuf read = ownBuffers ? reader.nextReadBuffer(4096) : allocator.get().buffer(wanted);
      byte[] bytes = new byte[Math.min(Math.min(wanted, read.writableBytes()), stream.remaining())];
      stream.get(bytes);
      reader.read(read.writeBytes(bytes));
    }
    assertThat(Arrays.deepEquals(received.toArray(), sent.toArray())).isTrue();
    assertThat(reader.isInsideFrame()).isFalse();
    assertThat(allocator.heldBytes()).isZero();
  }

  @ParameterizedTest
  @ValueSource(ints = {101, Integer.MAX_VALUE, -1})
  void refusesAnOversizedFrameBeforeAllocatingForIt(int length) {
    ByteBuf header = allocator.get().buffer().writeIntLE(length).writeZero(12);
    assertThatThrownBy(() -> newReader(100).read(header))
        .hasMessage(
            "a frame of " + Integer.toUnsignedString(length) + " bytes, where the limit is 100");
    assertThat(allocator.heldBytes()).isZero();
  }

  @Test
  void closingDropsAnUnfinishedFrame() {
    FrameReader reader = newReader(100);
    reader.read(allocator.get().buffer().writeIntLE(50).writeZero(20));
    reader.close();
    reader.read(allocator.get().buffer().writeZero(100));
    assertThat(received).isEmpty();
    assertThat(allocator.heldBytes()).isZero();
  }
}
