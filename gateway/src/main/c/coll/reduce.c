/* Reduce: each part's leader sends its result to the root, which folds them. One crossing. */
#include "coll/reduction.h"

typedef struct {
    gs_reduction reduction;
    int root;
} reduce;

static void build(gs_lane *lane, void *state) {
    reduce *call = state;
    gs_reduce_to(lane, &call->reduction, call->root, gs_reduction_input(lane, &call->reduction),
                 gs_reduction_output(lane, &call->reduction));
}

int gs_plan_Reduce(const void *input, void *output, MPI_Count count, MPI_Datatype type, MPI_Op op,
                   int root, gs_schedule *plan) {
    reduce *call = gs_plan_alloc(plan, 1, sizeof *call);
    call->root = root;
    int error = gs_plan_root(plan, root);
    if (!error)
        error = gs_reduction_plan(plan, input, output, gs_schedule_comm(plan)->rank == root, count,
                                  type, op, &call->reduction);
    if (!error) gs_plan_lanes(plan, gs_reduction_lanes(&call->reduction), build, call);
    return error;
}
