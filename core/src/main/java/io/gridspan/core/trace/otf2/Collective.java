package io.gridspan.core.trace.otf2;

import java.util.List;

/** A collective operation. The two on handles create and free communicators. */
public enum Collective {
  BARRIER(0),
  BCAST(1),
  GATHER(2),
  GATHERV(3),
  SCATTER(4),
  SCATTERV(5),
  ALLGATHER(6),
  ALLGATHERV(7),
  ALLTOALL(8),
  ALLTOALLV(9),
  ALLTOALLW(10),
  ALLREDUCE(11),
  REDUCE(12),
  REDUCE_SCATTER(13),
  SCAN(14),
  EXSCAN(15),
  REDUCE_SCATTER_BLOCK(16),
  CREATE_HANDLE(17),
  DESTROY_HANDLE(18);

  public static final int NO_ROOT = -1;

  /** On an intercommunicator, {@code MPI_ROOT}. */
  public static final int ROOT_IS_SELF = -2;

  /** On an intercommunicator, {@code MPI_PROC_NULL}. */
  public static final int ROOT_IN_OWN_GROUP = -3;

  private static final List<Collective> BY_CODE = List.of(values());

  final int code;

  Collective(int code) {
    this.code = code;
  }

  /** Later codes allocate or free memory together, which is at least a barrier. */
  static Collective of(int code) {
    return code < BY_CODE.size() ? BY_CODE.get(code) : BARRIER;
  }
}
