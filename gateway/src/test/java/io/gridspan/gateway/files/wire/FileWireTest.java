package io.gridspan.gateway.files.wire;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.gateway.wire.ProtocolException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.UnpooledByteBufAllocator;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class FileWireTest {
  private final Random random = new Random(Long.getLong("gridspan.seed", 1));

  @Test
  void extentsCombineLikeSets() {
    for (int round = 0; round < 500; round++) {
      BitSet one = randomSet();
      BitSet other = randomSet();
      BitSet union = (BitSet) one.clone();
      BitSet minus = (BitSet) one.clone();
      BitSet both = (BitSet) one.clone();
      union.or(other);
      minus.andNot(other);
      both.and(other);

      assertThat(extents(one).union(extents(other))).isEqualTo(extents(union));
      assertThat(extents(one).minus(extents(other))).isEqualTo(extents(minus));
      assertThat(extents(one).intersection(extents(other))).isEqualTo(extents(both));
      byte[] copied = new byte[other.cardinality()];
      extents(one).copy(packed(one, one), 0, extents(other), copied, 0);
      assertThat(copied).isEqualTo(packed(other, both));
    }
  }

  @Test
  void runsKeepTheirBytesInOrderThroughAFrameAndItsPages() {
    for (int round = 0; round < 200; round++) {
      List<Long> offsets = new ArrayList<>();
      FileMessage sent = new FileMessage(Op.READ).file(round).runs(randomRuns(offsets));
      ByteBuf frame = sent.encode(UnpooledByteBufAllocator.DEFAULT, 1, 2);
      FileMessage received = FileMessage.decode(frame, frame.readerIndex(), frame.readableBytes());
      frame.release();

      List<Long> paged = new ArrayList<>();
      for (Runs.Segment segment : received.runs().segments()) {
        assertThat(segment.at()).isEqualTo(paged.size());
        for (int stretch = 0; stretch < segment.extents().count(); stretch++) {
          long start = segment.page() * Extents.PAGE_BYTES + segment.extents().start(stretch);
          addRange(paged, start, segment.extents().length(stretch));
        }
      }
      assertThat(received.file()).isEqualTo(round);
      assertThat(paged).isEqualTo(offsets);
    }
  }

  @Test
  void aDamagedFrameIsRefusedOrStaysWithinTheLimits() {
    int refused = 0;
    for (int round = 0; round < 3000; round++) {
      ByteBuf frame =
          new FileMessage(Op.READ)
              .runs(randomRuns(new ArrayList<>()))
              .encode(UnpooledByteBufAllocator.DEFAULT, 1, 2);
      frame.setByte(frame.readerIndex() + random.nextInt(frame.readableBytes()), random.nextInt());
      try {
        FileMessage message = FileMessage.decode(frame, frame.readerIndex(), frame.readableBytes());
        if (message.op != Op.EXPECT) {
          assertThat(message.runs().bytes()).isBetween(0L, (long) Runs.MAX_DATA_BYTES);
          assertThat(message.runs().segments()).allMatch(segment -> segment.page() >= 0);
        }
      } catch (ProtocolException expected) {
        refused++;
      } finally {
        frame.release();
      }
    }
    assertThat(refused).isBetween(100, 2900);
  }

  private Runs randomRuns(List<Long> offsets) {
    Runs runs = new Runs();
    for (int run = random.nextInt(6); run > 0; run--) {
      long offset = (1L + random.nextInt(3)) * Extents.PAGE_BYTES - random.nextInt(100);
      long length = 1 + random.nextInt(20);
      long stride = random.nextInt(60) - 20;
      for (int piece = random.nextInt(8); piece >= 0; piece--, offset += stride) {
        runs.add(offset, length);
        addRange(offsets, offset, length);
      }
    }
    return runs;
  }

  private static void addRange(List<Long> offsets, long start, long length) {
    for (long offset = start; offset < start + length; offset++) {
      offsets.add(offset);
    }
  }

  private BitSet randomSet() {
    return BitSet.valueOf(
        new long[] {random.nextLong() & random.nextLong() >>> random.nextInt(64)});
  }

  private static Extents extents(BitSet set) {
    List<Integer> bounds = new ArrayList<>();
    for (int at = set.nextSetBit(0); at >= 0; at = set.nextSetBit(set.nextClearBit(at))) {
      bounds.addAll(List.of(at, set.nextClearBit(at)));
    }
    return new Extents(bounds.stream().mapToInt(Integer::intValue).toArray());
  }

  /** A byte that is filled holds its offset plus one. */
  private static byte[] packed(BitSet shape, BitSet filled) {
    int[] offsets = shape.stream().toArray();
    byte[] data = new byte[offsets.length];
    for (int i = 0; i < offsets.length; i++) {
      data[i] = (byte) (filled.get(offsets[i]) ? offsets[i] + 1 : 0);
    }
    return data;
  }
}
