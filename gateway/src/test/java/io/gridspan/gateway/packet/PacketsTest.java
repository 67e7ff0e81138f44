package io.gridspan.gateway.packet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.gridspan.gateway.testing.CountingAllocator;
import io.gridspan.gateway.testing.TestFrames;
import io.gridspan.gateway.wire.FrameReader;
import io.gridspan.gateway.wire.ProtocolException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A sender and a receiver, and streams between them that the test delays and cuts. */
class PacketsTest implements PacketSender.Source, PacketSender.Limits {
  /** Sequence numbers wrap in every test. */
  private static final int FIRST = Integer.MAX_VALUE - 5;

  private final CountingAllocator allocator = new CountingAllocator();
  private final ArrayDeque<byte[]> plain = new ArrayDeque<>();
  private final ArrayDeque<byte[]> bulk = new ArrayDeque<>();
  private final List<byte[]> polled = new ArrayList<>();
  private final List<byte[]> received = new ArrayList<>();
  private final List<Wire> wires = new ArrayList<>();
  private PacketSender sender;
  private Resequencer receiver;
  private long window;
  private long padding;
  private boolean isLong;

  private final class Wire implements Stream {
    final ArrayDeque<byte[]> underWay = new ArrayDeque<>();
    final FrameReader reader =
        new FrameReader(allocator.get(), Packets.MAX_BODY_BYTES, receiver::onPacket);
    int room = Integer.MAX_VALUE;

    @Override
    public boolean isWritable() {
      return underWay.size() < room;
    }

    @Override
    public void send(ByteBuf head, ByteBuf rest) {
      underWay.add(
          TestFrames.concat(List.of(ByteBufUtil.getBytes(head), ByteBufUtil.getBytes(rest))));
      head.release();
      rest.release();
    }

    void deliver(byte[] bytes) {
      reader.read(allocator.get().directBuffer().writeBytes(bytes));
    }

    void deliver(int packets) {
      for (int i = 0; i < packets && !underWay.isEmpty(); i++) {
        deliver(underWay.remove());
      }
    }
  }

  private void start(int streams, boolean longPath) {
    List.of(plain, bulk, polled, received, wires).forEach(each -> each.clear());
    window = Long.MAX_VALUE;
    padding = 0;
    isLong = longPath;
    sender = new PacketSender(allocator.get(), this, this, FIRST);
    receiver = new Resequencer(allocator.get(), TestFrames.collectInto(received), FIRST);
    for (int i = 0; i < streams; i++) {
      open();
    }
  }

  private Wire open() {
    Wire wire = new Wire();
    wires.add(wire);
    sender.addStream(wire);
    return wire;
  }

  private void pump() {
    while (sender.pump()) {}
  }

  private void acknowledge() {
    sender.onAcknowledged(receiver.nextPlain(), receiver.nextBulk());
  }

  private void settle() {
    do {
      wires.forEach(wire -> wire.deliver(Integer.MAX_VALUE));
      acknowledge();
      pump();
    } while (sender.bytesInFlight() > 0);
  }

  @AfterEach
  void letGo() {
    sender.clear();
  }

  @Property(seed = "21", tries = 60)
  void cutsLoseRepeatAndReorderNothing(@ForAll long seed, @ForAll boolean longPath) {
    Random random = new Random(seed);
    start(1 + random.nextInt(5), longPath);
    window = 1L << (14 + random.nextInt(10));
    for (int step = 0; step < 200; step++) {
      Wire wire = wires.isEmpty() ? open() : wires.get(random.nextInt(wires.size()));
      switch (random.nextInt(9)) {
        case 0, 1 -> {
          byte[] frame = TestFrames.randomMessage(random, step, 1);
          (frame[6] == 1 ? bulk : plain).add(frame);
        }
        case 2, 3 -> wire.deliver(random.nextInt(6));
        case 4 -> acknowledge();
        case 5 -> wire.room = 1 + random.nextInt(4);
        case 6 -> padding = random.nextInt(3) == 0 ? 100_000 : 0;
        case 7 -> cut(wire, random);
        default -> open();
      }
      pump();
    }
    padding = 0;
    open();
    settle();

    assertThat(received).hasSameSizeAs(polled);
    assertThat(plain.isEmpty() && bulk.isEmpty()).isTrue();
    for (boolean lane : new boolean[] {false, true}) {
      assertThat(Arrays.equals(TestFrames.lane(received, lane), TestFrames.lane(polled, lane)))
          .isTrue();
    }
    List<Integer> asSent = TestFrames.plainFramesBeforeEachBulkFrame(polled);
    List<Integer> asReceived = TestFrames.plainFramesBeforeEachBulkFrame(received);
    for (int i = 0; i < asSent.size(); i++) {
      assertThat(asReceived.get(i)).isGreaterThanOrEqualTo(asSent.get(i));
    }
    assertThat(allocator.heldBytes()).isZero();
  }

  /** The receiver gets some packets and a part of the next, perhaps after the sender gave up. */
  private void cut(Wire wire, Random random) {
    wires.remove(wire);
    sender.removeStream(wire);
    if (random.nextBoolean()) {
      pump();
    }
    wire.deliver(random.nextInt(3));
    byte[] torn = wire.underWay.poll();
    if (torn != null) {
      wire.deliver(Arrays.copyOf(torn, random.nextInt(torn.length)));
    }
    wire.reader.close();
  }

  @Test
  void sendsAgainOnlyWhatTheLostStreamHad() {
    start(3, true);
    bulk.add(TestFrames.message(true, 0, 1, new byte[100_000 - 16]));
    pump();
    sender.removeStream(wires.remove(2));
    pump();
    settle();
    assertThat(received).hasSize(1);
    assertThat(sender.takeResentBytes()).isEqualTo(16 + 50_000);
  }

  @Test
  void bulkIsSharedByAllStreamsButTheExpressWhichTakesASmallFramePastIt() {
    start(5, true);
    bulk.add(TestFrames.message(true, 0, 1, new byte[200_000]));
    pump();
    assertThat(wires).map(wire -> wire.underWay.size()).containsExactly(0, 1, 1, 1, 1);
    byte[] small = TestFrames.message(false, 2, 3, new byte[48]);
    plain.add(small);
    pump();
    wires.get(0).deliver(1);
    assertThat(received).containsExactly(small);
  }

  @Test
  void aFullWindowHoldsBulkBackAndLetsPlainFramesPass() {
    start(2, true);
    window = 300_000;
    bulk.addAll(Collections.nCopies(10, TestFrames.message(true, 0, 1, new byte[200_000])));
    pump();
    plain.add(TestFrames.message(false, 2, 3, new byte[48]));
    pump();
    assertThat(List.of(bulk.size(), plain.size())).containsExactly(8, 0);
  }

  @Test
  void aSmallFramePassesWaitingBulkButCannotStarveIt() {
    start(1, false);
    wires.get(0).room = 1;
    bulk.add(TestFrames.message(true, 0, 1, new byte[200_000]));
    plain.addAll(Collections.nCopies(100, TestFrames.message(false, 0, 1, new byte[16_000])));
    settle();
    assertThat(TestFrames.plainFramesBeforeEachBulkFrame(received).get(0)).isBetween(1, 25);
  }

  @Test
  void refusesAReceiptForWhatWasNotSent() {
    start(1, false);
    assertThatThrownBy(() -> sender.onAcknowledged(FIRST + 1, FIRST))
        .isInstanceOf(ProtocolException.class);
  }

  @Property(seed = "22", tries = 500)
  void aDamagedByteCausesAtWorstAProtocolError(@ForAll long seed) {
    Random random = new Random(seed);
    start(3, true);
    bulk.add(TestFrames.message(true, 0, 1, new byte[random.nextInt(40_000)]));
    pump();
    wires.get(2).underWay.element()[random.nextInt(32)] = (byte) random.nextInt();
    Throwable error = catchThrowable(() -> wires.forEach(wire -> wire.deliver(1)));
    assertThat(error == null || error instanceof ProtocolException).as("%s", error).isTrue();
    wires.forEach(wire -> wire.reader.close());
    receiver.close();
    sender.clear();
    assertThat(allocator.heldBytes()).isZero();
  }

  private ByteBuf poll(ArrayDeque<byte[]> lane) {
    if (lane.isEmpty()) {
      return null;
    }
    polled.add(lane.element());
    return allocator.get().directBuffer().writeBytes(lane.remove());
  }

  @Override
  public ByteBuf pollPlain() {
    return poll(plain);
  }

  @Override
  public ByteBuf pollBulk() {
    return poll(bulk);
  }

  @Override
  public int bulkWaiting() {
    return bulk.size();
  }

  @Override
  public long windowBytes() {
    return window;
  }

  @Override
  public boolean isLong() {
    return isLong;
  }

  @Override
  public long paddingBytes(long bytesInFlight) {
    return padding - bytesInFlight;
  }

  @Override
  public void onSent(int bytes) {}
}
