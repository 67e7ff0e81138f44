/* Allreduce: each part's leader sends its result to every site's leader; these all fold in the same
 * order and spread the outcome. One crossing. Where sites might compute different bits, or
 * portable ranks make many sites, rank 0 alone folds and broadcasts, which takes two. A barrier is
 * the same with nothing to reduce. */
#include "coll/reduction.h"
#include "coll/tree.h"
#include "data/op.h"
#include "elastic/loose.h"

static void fold_at_each_site(gs_lane *lane, void *state) {
    const gs_reduction *reduction = state;
    const gs_comm *comm = gs_lane_comm(lane);
    int leader = comm->here->ranks[0];
    gs_data output = gs_reduction_output(lane, reduction);
    gs_data mine = gs_tree_combine(lane, reduction->my_part, gs_reduction_input(lane, reduction));
    if (comm->rank == reduction->my_part->ranks[0]) {
        gs_send_to_other_sites(lane, mine);
        if (comm->rank == leader)
            gs_reduction_fold(lane, reduction, mine, output);
        else
            gs_lane_send(lane, mine, leader);
    }
    gs_tree_spread(lane, comm->here, 0, output);
}

static void fold_once(gs_lane *lane, void *state) {
    gs_data output = gs_reduction_output(lane, state);
    gs_reduce_to(lane, state, 0, gs_reduction_input(lane, state), output);
    gs_broadcast(lane, 0, output);
}

int gs_plan_Allreduce(const void *input, void *output, MPI_Count count, MPI_Datatype type,
                      MPI_Op op, gs_schedule *plan) {
    gs_reduction *reduction = gs_plan_alloc(plan, 1, sizeof *reduction);
    int error = gs_reduction_plan(plan, input, output, true, count, type, op, reduction);
    if (error) return error;
    bool reproducible = gs_op_is_reproducible(op, reduction->input.type) &&
                        !gs_comm_has_guests(gs_schedule_comm(plan));
    if (!reproducible) gs_plan_variant(plan);
    gs_plan_lanes(plan, gs_reduction_lanes(reduction), reproducible ? fold_at_each_site : fold_once,
                  reduction);
    return MPI_SUCCESS;
}

int gs_plan_Barrier(gs_schedule *plan) {
    gs_plan_as_barrier(plan);
    /* Agreeing on the outcome is a barrier already. */
    if (gs_comm_has_guests(gs_schedule_comm(plan))) return MPI_SUCCESS;
    gs_reduction *nothing = gs_plan_alloc(plan, 1, sizeof *nothing);
    nothing->input = nothing->output = gs_raw(NULL, 0, GS_UNKNOWN);
    gs_reduction_divide(nothing, gs_schedule_comm(plan), true);
    gs_plan_lanes(plan, 1, fold_at_each_site, nothing);
    return MPI_SUCCESS;
}
