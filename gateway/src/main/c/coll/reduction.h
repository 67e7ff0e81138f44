/* What all reductions share. Ranks are cut into parts that each reduce inside their site: the sites
 * themselves, or runs of consecutive ranks where the operation is not commutative. The parts'
 * results are then folded, always in the same order. */
#pragma once

#include "coll/segments.h"

typedef struct {
    gs_data input, output;
    bool in_place, commutative;
    const gs_team *parts, *my_part;
    int part_count;
    int64_t step; /* elements per segment */
} gs_reduction;

/* Checks the input, which may be MPI_IN_PLACE, and the operation. The output is checked if this
 * rank has one. */
int gs_reduction_plan(gs_schedule *plan, const void *input, void *output, bool has_output,
                      MPI_Count count, MPI_Datatype type, MPI_Op op, gs_reduction *reduction);

/* Sets the parts and the step. */
void gs_reduction_divide(gs_reduction *reduction, const gs_comm *comm, bool commutative);

static inline int64_t gs_reduction_lanes(const gs_reduction *reduction) {
    return gs_bytes(reduction->input) ? gs_segment_count(reduction->input.count, reduction->step)
                                      : 0;
}

/* This lane's segment of the input, in memory apart from the output. */
gs_data gs_reduction_input(gs_lane *lane, const gs_reduction *reduction);
gs_data gs_reduction_output(const gs_lane *lane, const gs_reduction *reduction);

/* Receives every other part's result and folds them all into `output`. `mine` counts only if this
 * rank leads a part. */
void gs_reduction_fold(gs_lane *lane, const gs_reduction *reduction, gs_data mine, gs_data output);

/* Reduces one segment to `root`, with one crossing. */
void gs_reduce_to(gs_lane *lane, const gs_reduction *reduction, int root, gs_data input,
                  gs_data output);
