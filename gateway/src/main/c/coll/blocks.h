/* A buffer that holds one block per rank, in any of the three ways that MPI describes one. */
#pragma once

#include "coll/schedule.h"

typedef struct {
    const void *base;
    int count;                         /* of each block, one after another; or else */
    const int *counts, *displacements; /* in elements, or in bytes if there are `types` */
    MPI_Datatype type;
    const MPI_Datatype *types;
    bool varies;
} gs_blocks;

static inline gs_blocks gs_even_blocks(const void *base, int count, MPI_Datatype type) {
    return (gs_blocks){.base = base, .count = count, .type = type};
}

static inline gs_blocks gs_varied_blocks(const void *base, const int *counts,
                                         const int *displacements, MPI_Datatype type) {
    return (gs_blocks){base, 0, counts, displacements, type, NULL, true};
}

/* Checks them, and gives each rank's block in memory of the schedule. Errors are raised. */
int gs_plan_blocks(gs_schedule *plan, gs_blocks blocks, gs_data **by_rank);
