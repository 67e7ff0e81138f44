package io.gridspan.gateway.rank;

import io.gridspan.gateway.wire.FrameSink;
import io.gridspan.gateway.wire.FrameTarget;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;

/**
 * What a site's ranks are plugged into: the gateway's router, or the stream of a machine that joins
 * another job. Ranks are numbered as in the site's own MPI.
 */
public interface RankSwitch extends FrameSink {
  void addRank(int rank, FrameTarget target);

  /** All ranks wait in MPI_Init. Runs the task once their endpoints are known. */
  void open(Runnable welcomeRanks);

  int endpointOf(int rank);

  ByteBuf welcome(ByteBufAllocator allocator, int rank);

  /** The further credit that a rank may give a sender who has so much and could use more. */
  default int grant(int sender, long held, long wanted) {
    return 0;
  }

  /** Ends a batch of frames. */
  void flush();
}
