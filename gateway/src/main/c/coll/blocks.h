/* A buffer that holds one block per rank, in any of the three ways that MPI describes one. */
#pragma once

#include "coll/schedule.h"

typedef struct {
    const void *base;
    MPI_Count count;                 /* of each block, one after another; or else */
    gs_counts counts, displacements; /* in elements, or in bytes if there are `types` */
    MPI_Datatype type;
    const MPI_Datatype *types;
    enum { GS_EVEN, GS_VARIED, GS_TYPED } form;
} gs_blocks;

static inline gs_blocks gs_even_blocks(const void *base, MPI_Count count, MPI_Datatype type) {
    return (gs_blocks){.base = base, .count = count, .type = type, .form = GS_EVEN};
}

static inline gs_blocks gs_varied_blocks(const void *base, gs_counts counts,
                                         gs_counts displacements, MPI_Datatype type) {
    return (gs_blocks){base, 0, counts, displacements, type, NULL, GS_VARIED};
}

static inline gs_blocks gs_typed_blocks(const void *base, gs_counts counts, gs_counts displacements,
                                        const MPI_Datatype *types) {
    return (gs_blocks){base, 0, counts, displacements, MPI_DATATYPE_NULL, types, GS_TYPED};
}

/* Checks so many of them, and gives each in memory of the schedule. Errors are raised. */
int gs_plan_some_blocks(gs_schedule *plan, gs_blocks blocks, int count, gs_data **each);

/* The same for one block per rank. */
int gs_plan_blocks(gs_schedule *plan, gs_blocks blocks, gs_data **by_rank);

/* The same for an intercommunicator's other side. The blocks of this rank's side are empty. */
int gs_plan_other_blocks(gs_schedule *plan, gs_blocks blocks, gs_data **by_rank);
