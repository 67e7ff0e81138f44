package io.gridspan.gateway.rank;

import io.gridspan.gateway.wire.Fields;
import io.gridspan.gateway.wire.Frames;
import io.gridspan.gateway.wire.ProtocolException;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;

/** The connection on which a keeper sends its rank's records. It outlasts the job's end. */
public final class RecordingLine {
  private static final int RECORDS = 11;
  private static final int RECORDED = 12;
  private static final int ASK_TIME = 13;
  private static final int TIME = 14;
  private static final int CLOCK_LEAD = 15;
  private static final int ENOUGH = 16;

  /** Who takes such connections. */
  public interface Acceptor {
    /** The rank is the one in the site's own MPI, or -1. Equal clocks on one host are one. */
    Listener accept(RecordingLine line, int rank, long clock, String host);
  }

  /** What the keeper says. Times are by its clock. */
  public interface Listener {
    void onRecords(byte[] bytes);

    /** The rank's clock is ahead of its keeper's by this much. */
    void onClockLead(long nanoseconds);

    void onTime(long nanoseconds);

    /** The rank ended at this time, and all its records have come. */
    void onRecorded(long nanoseconds);

    void onClosed();
  }

  private final Channel channel;

  public RecordingLine(Channel channel) {
    this.channel = channel;
  }

  static void deliver(ByteBuf buffer, int index, int size, Listener listener) {
    Fields in = new Fields(buffer, index, size);
    int type = Frames.type(buffer, index);
    switch (type) {
      case RECORDS -> listener.onRecords(in.remainingBytes());
      case RECORDED -> listener.onRecorded(in.i64());
      case TIME -> listener.onTime(in.i64());
      case CLOCK_LEAD -> listener.onClockLead(in.i64());
      default -> throw new ProtocolException("a frame of type " + type + " among its records");
    }
  }

  public void askTime() {
    say(ASK_TIME);
  }

  public void sayEnough() {
    say(ENOUGH);
  }

  public void setReading(boolean reading) {
    channel.config().setAutoRead(reading);
  }

  public void close() {
    channel.close();
  }

  private void say(int type) {
    if (channel.isActive()) {
      channel.writeAndFlush(Frames.of(Frames.CONTROL_CHANNEL, type, 0, 0, new byte[0]));
    }
  }
}
