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
import io.netty.channel.embedded.EmbeddedChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

/** A link's sending half, feeding its receiving half. */
class ChunksTest {
  private final CountingAllocator allocator = new CountingAllocator();
  private final Endpoints endpoints = new Endpoints(Sites.parse("a:1", "b:1"));
  private final Codec codec = new Codec();
  private final List<byte[]> received = new ArrayList<>();
  private final EmbeddedChannel channel = allocator.newChannel();
  private Traffic traffic;

  private ChunkSender newSender(boolean compress) {
    LinkCost cost = new LinkCost();
    traffic = new Traffic();
    return new ChunkSender(
        channel,
        traffic,
        cost,
        compress ? new AdaptiveCompressor(codec, cost, allocator.get(), () -> 0) : null);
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
    sender.flush();
    return CountingAllocator.written(channel);
  }

  @Property(seed = "6", tries = 60)
  void keepsTheOrderThatRanksRelyOn(@ForAll long seed, @ForAll boolean compress) {
    Random random = new Random(seed);
    ChunkSender sender = newSender(compress);
    List<byte[]> sent = new ArrayList<>();
    for (int i = 0; i < 40; i++) {
      sent.add(TestFrames.randomMessage(random, 0, 1));
      TestFrames.offer(sent.get(i), allocator.get(), sender);
      CountingAllocator.setWritable(channel, i == 39 || random.nextInt(8) == 0);
      sender.flush();
    }
    receive(CountingAllocator.written(channel));

    assertThat(Arrays.equals(TestFrames.lane(received, false), TestFrames.lane(sent, false)))
        .isTrue();
    assertThat(Arrays.equals(TestFrames.lane(received, true), TestFrames.lane(sent, true)))
        .isTrue();
    List<Integer> asSent = plainFramesBeforeEachBulkFrame(sent);
    List<Integer> asReceived = plainFramesBeforeEachBulkFrame(received);
    for (int i = 0; i < asSent.size(); i++) {
      assertThat(asReceived.get(i)).isGreaterThanOrEqualTo(asSent.get(i));
    }
    assertThat(sender.queuedBytes()).isZero();
    assertThat(allocator.heldBytes()).isZero();
  }

  private static List<Integer> plainFramesBeforeEachBulkFrame(List<byte[]> frames) {
    List<Integer> counts = new ArrayList<>();
    for (int i = 0; i < frames.size(); i++) {
      if (frames.get(i)[6] == Frames.BULK) {
        counts.add(i - counts.size());
      }
    }
    return counts;
  }

  @Test
  void aSmallFramePassesWaitingBulkButCannotStarveIt() {
    List<byte[]> frames =
        new ArrayList<>(List.of(TestFrames.message(true, 0, 1, new byte[200_000])));
    frames.addAll(Collections.nCopies(100, TestFrames.message(false, 0, 1, new byte[16_000])));
    receive(chunksOf(false, frames));
    assertThat(plainFramesBeforeEachBulkFrame(received).get(0)).isBetween(1, 25);
  }

  @Test
  void countsEnvelopesAndPayloadBeforeCompression() {
    List<byte[]> chunks =
        chunksOf(
            true,
            List.of(
                TestFrames.message(false, 0, 1, new byte[40 + 8]),
                TestFrames.message(true, 0, 1, new byte[16 + 100_000]),
                TestFrames.frame(1, 4, 0, 0, 1, new byte[8])));
    assertThat(traffic.toStats("a", "b")).isEqualTo(new LinkStats("a", "b", 1, 100_008, 0));
    assertThat(TestFrames.concat(chunks).length).isLessThan(1000);
  }

  @Test
  void noticesAMissingChunk() {
    byte[] frame = TestFrames.message(true, 0, 1, new byte[100_000]);
    List<byte[]> chunks = chunksOf(false, List.of(frame, frame));
    assertThatThrownBy(() -> receive(chunks.subList(1, 2)))
        .hasMessage("chunk 1 where chunk 0 was due");
  }

  @Test
  void refusesAFrameInTheNameOfAnotherSitesRank() {
    List<byte[]> chunks = chunksOf(false, List.of(TestFrames.message(false, 1, 1, new byte[40])));
    assertThatThrownBy(() -> receive(chunks)).hasMessageContaining("on the wrong link");
  }

  @Property(seed = "7", tries = 500)
  void aDamagedByteCausesAtWorstAProtocolError(
      @ForAll @IntRange(max = 47) int position, @ForAll byte value, @ForAll boolean compress) {
    byte[] chunk =
        chunksOf(compress, List.of(TestFrames.message(false, 0, 1, new byte[2000]))).get(0);
    chunk[position % chunk.length] = value;
    Throwable error = catchThrowable(() -> receive(List.of(chunk)));
    assertThat(error == null || error instanceof ProtocolException).as("%s", error).isTrue();
    assertThat(allocator.heldBytes()).isZero();
  }
}
