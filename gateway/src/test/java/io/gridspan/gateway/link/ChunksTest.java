package io.gridspan.gateway.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.gridspan.core.job.LinkStats;
import io.gridspan.core.job.Sites;
import io.gridspan.gateway.compress.AdaptiveCompressor;
import io.gridspan.gateway.compress.Codec;
import io.gridspan.gateway.compress.LinkCost;
import io.gridspan.gateway.testing.CountingAllocator;
import io.gridspan.gateway.testing.TestFrames;
import io.gridspan.gateway.wire.Endpoints;
import io.gridspan.gateway.wire.FrameReader;
import io.gridspan.gateway.wire.Frames;
import io.gridspan.gateway.wire.ProtocolException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

/** A link's sending half, feeding its receiving half. */
class ChunksTest {
  private final CountingAllocator allocator = new CountingAllocator();
  private final Endpoints endpoints = new Endpoints(Sites.parse("a:2", "b:2"));
  private final Codec codec = new Codec();
  private final List<byte[]> received = new ArrayList<>();
  private Traffic traffic;

  private ChunkSender newSender(boolean compress) {
    LinkCost cost = new LinkCost();
    traffic = new Traffic();
    return new ChunkSender(
        allocator.get(),
        traffic,
        compress ? new AdaptiveCompressor(codec, cost, allocator.get(), () -> 0) : null,
        () -> {},
        () -> {});
  }

  private void receive(List<byte[]> chunks) {
    received.clear();
    ChunkReceiver receiver =
        new ChunkReceiver(
            endpoints.behind(0),
            endpoints.behind(1),
            codec,
            new Traffic(),
            TestFrames.collectInto(received));
    FrameReader reader =
        new FrameReader(allocator.get(), LinkFrames.MAX_CHUNK_BYTES, receiver::onChunk);
    try {
      reader.read(allocator.get().directBuffer().writeBytes(TestFrames.concat(chunks)));
    } finally {
      reader.close();
    }
  }

  private List<byte[]> chunksOf(boolean compress, List<byte[]> frames) {
    ChunkSender sender = newSender(compress);
    frames.forEach(frame -> TestFrames.offer(frame, allocator.get(), sender));
    return drain(sender, new Random(1));
  }

  /** Asks the two lanes in any order. */
  private static List<byte[]> drain(ChunkSender sender, Random random) {
    List<byte[]> chunks = new ArrayList<>();
    while (sender.queuedBytes() > 0) {
      ByteBuf chunk = random.nextBoolean() ? sender.pollPlain() : sender.pollBulk();
      if (chunk != null) {
        chunks.add(ByteBufUtil.getBytes(chunk));
        chunk.release();
      }
    }
    assertThat(sender.bulkWaiting()).isZero();
    return chunks;
  }

  @Property(seed = "6", tries = 60)
  void keepsTheOrderThatRanksRelyOn(@ForAll long seed, @ForAll boolean compress) {
    Random random = new Random(seed);
    ChunkSender sender = newSender(compress);
    List<byte[]> sent = new ArrayList<>();
    List<byte[]> chunks = new ArrayList<>();
    for (int i = 0; i < 40; i++) {
      sent.add(TestFrames.randomMessage(random, 0, 2));
      TestFrames.offer(sent.get(i), allocator.get(), sender);
      if (i == 39 || random.nextInt(8) == 0) {
        chunks.addAll(drain(sender, random));
      }
    }
    receive(chunks);

    assertThat(Arrays.equals(TestFrames.lane(received, false), TestFrames.lane(sent, false)))
        .isTrue();
    assertThat(Arrays.equals(TestFrames.lane(received, true), TestFrames.lane(sent, true)))
        .isTrue();
    List<Integer> asSent = TestFrames.plainFramesBeforeEachBulkFrame(sent);
    List<Integer> asReceived = TestFrames.plainFramesBeforeEachBulkFrame(received);
    for (int i = 0; i < asSent.size(); i++) {
      assertThat(asReceived.get(i)).isGreaterThanOrEqualTo(asSent.get(i));
    }
    assertThat(sender.queuedBytes()).isZero();
    assertThat(allocator.heldBytes()).isZero();
  }

  @Test
  void pairsOfRanksTakeTurnsButNonePassesAnEnding() {
    byte[] large = TestFrames.message(true, 0, 2, new byte[200_000]);
    byte[] other = TestFrames.message(true, 1, 2, new byte[20_000]);
    byte[] lost = TestFrames.frame(1, Frames.LOST, Frames.BULK, 1, 3, new byte[0]);
    byte[] later = TestFrames.message(true, 0, 3, new byte[20_000]);
    receive(chunksOf(false, List.of(large, large, large, other, lost, later)));
    assertThat(received).containsExactly(large, other, large, large, lost, later);
  }

  @Test
  void countsEnvelopesAndPayloadBeforeCompression() {
    List<byte[]> chunks =
        chunksOf(
            true,
            List.of(
                TestFrames.message(false, 0, 2, new byte[40 + 8]),
                TestFrames.message(true, 0, 2, new byte[16 + 100_000]),
                TestFrames.frame(1, 4, 0, 0, 2, new byte[8])));
    assertThat(traffic.toStats("a", "b")).isEqualTo(new LinkStats("a", "b", 1, 100_008, 0));
    assertThat(TestFrames.concat(chunks).length).isLessThan(1000);
  }

  @Test
  void refusesAFrameInTheNameOfAnotherSitesRank() {
    List<byte[]> chunks = chunksOf(false, List.of(TestFrames.message(false, 2, 2, new byte[40])));
    assertThatThrownBy(() -> receive(chunks)).hasMessageContaining("on the wrong link");
  }

  @Property(seed = "7", tries = 500)
  void aDamagedByteCausesAtWorstAProtocolError(
      @ForAll @IntRange(max = 47) int position, @ForAll byte value, @ForAll boolean compress) {
    byte[] chunk =
        chunksOf(compress, List.of(TestFrames.message(false, 0, 2, new byte[2000]))).get(0);
    chunk[position % chunk.length] = value;
    Throwable error = catchThrowable(() -> receive(List.of(chunk)));
    assertThat(error == null || error instanceof ProtocolException).as("%s", error).isTrue();
    assertThat(allocator.heldBytes()).isZero();
  }
}
