/* The reductions of an intercommunicator. Each part of a side reduces inside its site, and sends
 * its result to one rank of the other side, which folds them and hands out the outcome. One
 * crossing, and a second if the receiving side spans sites. */
#include "base/errors.h"
#include "coll/inter_sides.h"
#include "coll/reduction.h"
#include "coll/tree.h"

typedef struct {
    gs_reduction giving, taking; /* over this side's parts, and over the other's */
    int root;
    int64_t *starts; /* of each rank's block in a reduce-scatter, and their end */
} reduce;

static void choose_parts(gs_reduction *reduction, const gs_side *side) {
    reduction->parts = reduction->commutative ? side->sites : side->runs;
    reduction->part_count = reduction->commutative ? side->site_count : side->run_count;
}

/* The step is that of the whole communicator, so both sides cut alike. */
static int plan_sides(gs_schedule *plan, const void *input, MPI_Count count, MPI_Datatype type,
                      MPI_Op op, reduce **call) {
    const gs_comm *comm = gs_schedule_comm(plan);
    *call = gs_plan_alloc(plan, 1, sizeof **call);
    gs_reduction *giving = &(*call)->giving;
    int error = gs_reduction_plan(plan, input, NULL, false, count, type, op, giving);
    if (error) return error;
    choose_parts(giving, &comm->own);
    giving->my_part = gs_own_team(comm, giving->parts, giving->part_count);
    (*call)->taking = *giving;
    choose_parts(&(*call)->taking, &comm->other);
    return MPI_SUCCESS;
}

static void give(gs_lane *lane, const reduce *call, int root) {
    gs_data input = gs_reduction_input(lane, &call->giving);
    gs_reduce_to(lane, &call->giving, root, input, input);
}

static void build_reduce(gs_lane *lane, void *state) {
    const reduce *call = state;
    gs_data output = gs_reduction_output(lane, &call->taking);
    if (gs_lane_comm(lane)->rank == call->root)
        gs_reduction_fold(lane, &call->taking, output, output);
    else
        give(lane, call, call->root);
}

int gs_inter_Reduce(const void *input, void *output, MPI_Count count, MPI_Datatype type, MPI_Op op,
                    int root, gs_schedule *plan) {
    if (root == MPI_PROC_NULL) return MPI_SUCCESS;
    reduce *call;
    int error = plan_sides(plan, root == MPI_ROOT ? output : input, count, type, op, &call);
    if (error || (error = gs_inter_root(plan, &root))) return error;
    call->root = root;
    gs_plan_lanes(plan, gs_reduction_lanes(&call->giving), build_reduce, call);
    return MPI_SUCCESS;
}

static void build_allreduce(gs_lane *lane, void *state) {
    const reduce *call = state;
    const gs_comm *comm = gs_lane_comm(lane);
    const gs_side *own = &comm->own;
    gs_data output = gs_reduction_output(lane, &call->taking);
    give(lane, call, comm->other.first);
    if (comm->rank != own->first) {
        gs_receive_from_other_side(lane, output, own->first, gs_lane_index(lane));
        return;
    }
    gs_reduction_fold(lane, &call->taking, output, output);
    for (int i = 0; i < own->site_count; i++)
        if (own->sites[i].ranks[0] != comm->rank)
            gs_lane_send(lane, output, own->sites[i].ranks[0]);
    gs_tree_spread(lane, gs_own_team(comm, own->sites, own->site_count), 0, output);
}

int gs_inter_Allreduce(const void *input, void *output, MPI_Count count, MPI_Datatype type,
                       MPI_Op op, gs_schedule *plan) {
    reduce *call;
    int error = plan_sides(plan, input, count, type, op, &call);
    if (!error) error = gs_plan_data(plan, output, count, type, &call->taking.output);
    if (!error) gs_plan_lanes(plan, gs_reduction_lanes(&call->giving), build_allreduce, call);
    return error;
}

static void build_reduce_scatter(gs_lane *lane, void *state) {
    const reduce *call = state;
    const gs_comm *comm = gs_lane_comm(lane);
    int leader = comm->own.first;
    gs_data result = gs_reduction_input(lane, &call->giving);
    give(lane, call, comm->other.first);
    if (comm->rank == leader) {
        result = gs_lane_buffer(lane, result);
        gs_reduction_fold(lane, &call->taking, result, result);
    }
    int64_t start = gs_lane_index(lane) * call->giving.step;
    for (int i = 0; i < comm->own.size; i++) {
        int64_t first = GS_MAX(start, call->starts[i]);
        int64_t count = GS_MIN(start + result.count, call->starts[i + 1]) - first;
        if (count <= 0) continue;
        gs_data part = gs_slice(result, first - start, count);
        gs_data output = gs_slice(call->taking.output, first - call->starts[i], count);
        if (comm->rank == leader && i == 0)
            gs_lane_copy(lane, part, output);
        else if (comm->rank == leader)
            gs_lane_send(lane, part, leader + i);
        else if (comm->rank == leader + i)
            gs_lane_receive(lane, output, leader);
    }
}

/* Rank i of this side gets counts[i * stride] elements. Both sides have the same total. */
static int plan_blocks(const void *input, void *output, gs_counts counts, int stride,
                       MPI_Datatype type, MPI_Op op, gs_schedule *plan) {
    const gs_comm *comm = gs_schedule_comm(plan);
    int size = comm->own.size, me = comm->rank - comm->own.first;
    int64_t *starts = gs_plan_alloc(plan, (size_t)size + 1, sizeof *starts), largest = 0;
    for (int i = 0; i < size; i++) {
        int64_t count = gs_count_at(counts, i * stride);
        if (count < 0)
            return gs_raise(comm->handle, MPI_ERR_COUNT, "the count for rank %d is negative", i);
        starts[i + 1] = starts[i] + count;
        largest = GS_MAX(largest, count);
    }
    reduce *call;
    int error = plan_sides(plan, input, largest, type, op, &call);
    if (!error)
        error = gs_plan_data(plan, output, starts[me + 1] - starts[me], type, &call->taking.output);
    if (error) return error;
    call->starts = starts;
    call->giving.input.count = starts[size];
    gs_plan_lanes(plan, gs_reduction_lanes(&call->giving), build_reduce_scatter, call);
    return MPI_SUCCESS;
}

int gs_inter_Reduce_scatter(const void *input, void *output, gs_counts counts, MPI_Datatype type,
                            MPI_Op op, gs_schedule *plan) {
    return plan_blocks(input, output, counts, 1, type, op, plan);
}

int gs_inter_Reduce_scatter_block(const void *input, void *output, MPI_Count count,
                                  MPI_Datatype type, MPI_Op op, gs_schedule *plan) {
    return plan_blocks(input, output, GS_COUNTS(&count), 0, type, op, plan);
}
