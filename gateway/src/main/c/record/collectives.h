/* The bytes that a rank gives to a collective and gets from it. */
#pragma once

#include "record/work.h"

/* The numbers are OTF2's. */
typedef enum {
    GS_BARRIER,
    GS_BCAST,
    GS_GATHER,
    GS_GATHERV,
    GS_SCATTER,
    GS_SCATTERV,
    GS_ALLGATHER,
    GS_ALLGATHERV,
    GS_ALLTOALL,
    GS_ALLTOALLV,
    GS_ALLTOALLW,
    GS_ALLREDUCE,
    GS_REDUCE,
    GS_REDUCE_SCATTER,
    GS_SCAN,
    GS_EXSCAN,
    GS_REDUCE_SCATTER_BLOCK,
} gs_operation;

/* One of a collective's two buffers, as blocks for its peers. Arguments that mean nothing at this
 * rank are never looked at. */
typedef struct {
    const void *buffer;
    int64_t count;
    const void *counts;
    size_t count_size;
    MPI_Datatype type;
    const MPI_Datatype *types;
} gs_blocks;

#define GS_EQUAL(BUFFER, COUNT, TYPE) (&(gs_blocks){.buffer = BUFFER, .count = COUNT, .type = TYPE})
#define GS_COUNTED(BUFFER, COUNTS, TYPE)                                                           \
    (&(gs_blocks){.buffer = BUFFER, .counts = COUNTS, .count_size = sizeof *COUNTS, .type = TYPE})
#define GS_TYPED(BUFFER, COUNTS, TYPES)                                                            \
    (&(gs_blocks){.buffer = BUFFER, .counts = COUNTS, .count_size = sizeof *COUNTS, .types = TYPES})

/* An operation with one count and type has them in both `out` and `in`. */
void gs_work_rooted(gs_work *work, gs_operation operation, const gs_blocks *out,
                    const gs_blocks *in, int root, MPI_Comm comm);
void gs_work_among_all(gs_work *work, gs_operation operation, const gs_blocks *out,
                       const gs_blocks *in, MPI_Comm comm);
void gs_work_among_neighbours(gs_work *work, gs_operation operation, const gs_blocks *out,
                              const gs_blocks *in, MPI_Comm comm);
