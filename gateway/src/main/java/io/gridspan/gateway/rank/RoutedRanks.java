package io.gridspan.gateway.rank;

import io.gridspan.gateway.wire.FrameTarget;
import io.gridspan.gateway.wire.Router;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;

/** Fixed ranks, whose endpoints are known from the start and whose frames the router takes. */
record RoutedRanks(Router router, int firstEndpoint) implements RankSwitch {
  @Override
  public void addRank(int rank, FrameTarget target) {
    router.addRank(endpointOf(rank), target);
  }

  @Override
  public void open(Runnable welcomeRanks) {
    welcomeRanks.run();
  }

  @Override
  public int endpointOf(int rank) {
    return firstEndpoint + rank;
  }

  @Override
  public ByteBuf welcome(ByteBufAllocator allocator, int rank) {
    return ControlFrames.welcome(allocator, router.endpoints(), endpointOf(rank));
  }

  @Override
  public void onFrame(ByteBuf buffer, int index, int size) {
    router.onFrame(buffer, index, size);
  }

  @Override
  public int grant(int sender, long held, long wanted) {
    return router.grant(sender, held, wanted);
  }

  @Override
  public void flush() {
    router.flush();
  }
}
