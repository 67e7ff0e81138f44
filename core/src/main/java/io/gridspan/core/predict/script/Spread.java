package io.gridspan.core.predict.script;

import io.gridspan.core.trace.otf2.Collective;

/** How a collective moves its data. */
public enum Spread {
  /** Also a barrier, which has no data. */
  ALLREDUCE,
  ALLGATHER,
  ALLTOALL,
  REDUCE_SCATTER,
  BROADCAST,
  SCATTER,
  REDUCE,
  GATHER,
  SCAN;

  static Spread of(Collective kind) {
    return switch (kind) {
      case BARRIER, ALLREDUCE, CREATE_HANDLE, DESTROY_HANDLE -> ALLREDUCE;
      case ALLGATHER, ALLGATHERV -> ALLGATHER;
      case ALLTOALL, ALLTOALLV, ALLTOALLW -> ALLTOALL;
      case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> REDUCE_SCATTER;
      case BCAST -> BROADCAST;
      case SCATTER, SCATTERV -> SCATTER;
      case REDUCE -> REDUCE;
      case GATHER, GATHERV -> GATHER;
      case SCAN, EXSCAN -> SCAN;
    };
  }

  public boolean isFromRoot() {
    return this == BROADCAST || this == SCATTER;
  }

  public boolean isToRoot() {
    return this == REDUCE || this == GATHER;
  }
}
