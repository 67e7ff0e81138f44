package io.gridspan.gateway.guest;

import io.gridspan.core.guest.GuestMessage;
import io.gridspan.gateway.rank.RankSwitch;
import io.gridspan.gateway.wire.FrameReader;
import io.gridspan.gateway.wire.FrameTarget;
import io.gridspan.gateway.wire.Frames;
import io.gridspan.gateway.wire.ProtocolException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;

/**
 * The other end of a {@link Guest}, at a machine that joins a job: it makes one stream of its
 * ranks' frames, and hands each frame of the job's stream to its rank.
 */
public final class Visit implements RankSwitch {
  /** The stream to the job's first gateway. No method may wait. */
  public interface Uplink {
    void open();

    void send(byte[] bytes);

    void onBrokenProtocol(String problem);
  }

  private enum State {
    OUTSIDE,
    WELCOME,
    LEAVING,
    CALLED_OFF
  }

  private final Executor network;
  private final Uplink uplink;
  private final Map<Integer, FrameTarget> ranks = new TreeMap<>();
  private final FrameReader reader =
      new FrameReader(
          new UnpooledByteBufAllocator(false), Frames.MAX_BODY_BYTES, this::onJobsFrame);
  private final ByteBuf batch = Unpooled.buffer();
  private final AtomicReference<State> state = new AtomicReference<>(State.OUTSIDE);
  private Runnable welcomeRanks = () -> {};
  private byte[] welcome = {};
  private int firstEndpoint;

  public Visit(Executor network, Uplink uplink) {
    this.network = network;
    this.uplink = uplink;
  }

  /** The next bytes from the job. From any one thread. */
  public void onBytes(byte[] bytes) {
    network.execute(
        () -> {
          try {
            reader.read(Unpooled.wrappedBuffer(bytes));
            ranks.values().forEach(FrameTarget::flush);
          } catch (ProtocolException e) {
            reader.close();
            uplink.onBrokenProtocol(String.valueOf(e.getMessage()));
          }
        });
  }

  /** From any thread. */
  public boolean isWelcome() {
    return state.get() == State.WELCOME || state.get() == State.LEAVING;
  }

  /**
   * Asks the ranks to leave. False if they have not been welcomed, and now never will be, so that
   * ending them is no loss to the job. From any thread.
   */
  public boolean leave() {
    state.compareAndSet(State.OUTSIDE, State.CALLED_OFF);
    if (state.compareAndSet(State.WELCOME, State.LEAVING)) {
      ByteBuf frame = Frames.of(Frames.CONTROL_CHANNEL, Guest.LEAVE, 0, 0, new byte[0]);
      network.execute(() -> tellAll(frame, 0, frame.readableBytes()));
    }
    return isWelcome();
  }

  @Override
  public void addRank(int rank, FrameTarget target) {
    ranks.put(rank, target);
  }

  @Override
  public void open(Runnable welcomeRanks) {
    this.welcomeRanks = welcomeRanks;
    uplink.open();
  }

  @Override
  public int endpointOf(int rank) {
    return firstEndpoint + rank;
  }

  @Override
  public ByteBuf welcome(ByteBufAllocator allocator, int rank) {
    return allocator.ioBuffer().writeBytes(welcome).setIntLE(Frames.HEADER_BYTES, endpointOf(rank));
  }

  @Override
  public void onFrame(ByteBuf buffer, int index, int size) {
    batch.writeBytes(buffer, index, size);
    if (batch.readableBytes() >= GuestMessage.MAX_PIECE_BYTES) {
      flush();
    }
  }

  @Override
  public void flush() {
    if (batch.isReadable()) {
      uplink.send(ByteBufUtil.getBytes(batch));
      batch.clear();
    }
  }

  private void onJobsFrame(ByteBuf buffer, int index, int size) {
    boolean isControl = Frames.channel(buffer, index) == Frames.CONTROL_CHANNEL;
    if (welcome.length == 0) {
      if (!isControl || size < Frames.HEADER_BYTES + Integer.BYTES) {
        throw new ProtocolException("a stream that starts with no welcome");
      }
      onWelcome(buffer, index, size);
    } else if (isControl) {
      tellAll(buffer, index, size);
    } else {
      int destination = Frames.destination(buffer, index);
      FrameTarget rank = ranks.get(destination - firstEndpoint);
      if (rank == null) {
        throw new ProtocolException("a frame for rank " + destination + ", which is not here");
      }
      rank.onFrame(buffer, index, size);
    }
  }

  /** It names the first rank's endpoint, and is otherwise the same for all. */
  private void onWelcome(ByteBuf buffer, int index, int size) {
    welcome = ByteBufUtil.getBytes(buffer, index, size);
    firstEndpoint = buffer.getIntLE(index + Frames.HEADER_BYTES);
    if (state.compareAndSet(State.OUTSIDE, State.WELCOME)) {
      welcomeRanks.run();
    }
  }

  private void tellAll(ByteBuf buffer, int index, int size) {
    for (FrameTarget rank : ranks.values()) {
      rank.onFrame(buffer, index, size);
      rank.flush();
    }
  }
}
