#include "coll/reduction.h"

#include "base/errors.h"
#include "coll/tree.h"

/* A fold holds a segment from each part, so segments shrink when there are more than this many. */
enum { FULL_SEGMENT_PARTS = 4 };

void gs_reduction_divide(gs_reduction *reduction, const gs_comm *comm, bool commutative) {
    reduction->parts = commutative ? comm->sites : comm->runs;
    reduction->part_count = commutative ? comm->site_count : comm->run_count;
    reduction->my_part = commutative ? comm->here : &comm->runs[comm->my_run];
    int64_t bytes = GS_SEGMENT_BYTES / GS_MAX(reduction->part_count / FULL_SEGMENT_PARTS, 1);
    reduction->step = GS_MAX(bytes / GS_MAX(reduction->input.type->size, 1), 1);
    reduction->commutative = commutative;
}

int gs_reduction_plan(gs_schedule *plan, const void *input, void *output, bool has_output,
                      MPI_Count count, MPI_Datatype type, MPI_Op op, gs_reduction *reduction) {
    const gs_comm *comm = gs_schedule_comm(plan);
    reduction->in_place = has_output && input == MPI_IN_PLACE;
    int error =
        gs_plan_data(plan, reduction->in_place ? output : input, count, type, &reduction->input);
    reduction->output = reduction->input;
    if (!error && has_output) error = gs_plan_data(plan, output, count, type, &reduction->output);
    if (error || (error = gs_plan_op(plan, op, reduction->input))) return error;
    /* The standard forbids the same buffer twice, but some MPIs let it pass. */
    reduction->in_place |= has_output && input == output;
    int commutative;
    GS_MUST(native.Op_commutative(op, &commutative));
    gs_reduction_divide(reduction, comm, commutative);
    return MPI_SUCCESS;
}

gs_data gs_reduction_input(gs_lane *lane, const gs_reduction *reduction) {
    gs_data input = gs_segment(reduction->input, reduction->step, gs_lane_index(lane));
    if (!reduction->in_place) return input;
    gs_data copy = gs_lane_buffer(lane, input);
    gs_lane_copy(lane, input, copy);
    return copy;
}

gs_data gs_reduction_output(const gs_lane *lane, const gs_reduction *reduction) {
    return gs_segment(reduction->output, reduction->step, gs_lane_index(lane));
}

void gs_reduction_fold(gs_lane *lane, const gs_reduction *reduction, gs_data mine, gs_data output) {
    int last = reduction->part_count - 1, me = gs_lane_comm(lane)->rank;
    gs_data *results = gs_lane_alloc(lane, (size_t)last + 1, sizeof *results);
    for (int i = 0; i <= last; i++) {
        int leader = reduction->parts[i].ranks[0];
        results[i] = leader == me ? mine : i == last ? output : gs_lane_buffer(lane, output);
        if (leader != me) gs_lane_receive(lane, results[i], leader);
    }
    gs_lane_copy(lane, results[last], output);
    for (int i = last - 1; i >= 0; i--) gs_lane_reduce(lane, results[i], output);
}

void gs_reduce_to(gs_lane *lane, const gs_reduction *reduction, int root, gs_data input,
                  gs_data output) {
    int me = gs_lane_comm(lane)->rank;
    gs_data mine = gs_tree_combine(lane, reduction->my_part, input);
    if (me == root)
        gs_reduction_fold(lane, reduction, mine, output);
    else if (me == reduction->my_part->ranks[0])
        gs_lane_send(lane, mine, root);
}
