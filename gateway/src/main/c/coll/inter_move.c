/* The collectives of an intercommunicator that only move data. One crossing. Ranks that give
 * MPI_PROC_NULL as the root do not know who is, so they take no part. */
#include "base/errors.h"
#include "coll/blocks.h"
#include "coll/exchange.h"
#include "coll/inter_sides.h"
#include "coll/segments.h"

int gs_inter_Barrier(gs_schedule *plan) { return gs_plan_Barrier(plan); }

typedef struct {
    gs_staging staging;
    int root;
} broadcast;

static void build_broadcast(gs_lane *lane, void *state) {
    const broadcast *call = state;
    gs_data segment = gs_segment(call->staging.bytes, GS_SEGMENT_BYTES, gs_lane_index(lane));
    if (call->staging.is_input) {
        gs_lane_stage_segment(lane, &call->staging);
        gs_send_to_other_side(lane, segment);
    } else {
        gs_receive_from_other_side(lane, segment, call->root, gs_lane_index(lane));
        gs_lane_stage_segment(lane, &call->staging);
    }
}

int gs_inter_Bcast(void *buffer, MPI_Count count, MPI_Datatype type, int root, gs_schedule *plan) {
    if (root == MPI_PROC_NULL) return MPI_SUCCESS;
    gs_data data;
    int error = gs_inter_root(plan, &root);
    if (error || (error = gs_plan_data(plan, buffer, count, type, &data))) return error;
    broadcast *call = gs_plan_alloc(plan, 1, sizeof *call);
    *call = (broadcast){gs_plan_packed(plan, data, root == gs_schedule_comm(plan)->rank), root};
    gs_plan_lanes(plan, gs_segment_count(gs_bytes(data), GS_SEGMENT_BYTES), build_broadcast, call);
    return MPI_SUCCESS;
}

static int plan_rooted(bool gathers, gs_blocks at_root, const void *own, MPI_Count count,
                       MPI_Datatype type, int root, gs_schedule *plan) {
    if (root == MPI_PROC_NULL) return MPI_SUCCESS;
    gs_data *many = NULL, *one = gs_plan_alloc(plan, 1, sizeof *one);
    *one = gs_raw(NULL, 0, GS_UNKNOWN);
    int error = root == MPI_ROOT ? gs_plan_other_blocks(plan, at_root, &many)
                                 : gs_plan_data(plan, own, count, type, one);
    if (error || (error = gs_inter_root(plan, &root))) return error;
    gs_plan_exchange(plan, gathers ? (gs_exchange){GS_EVERYONE, root, one, many, true}
                                   : (gs_exchange){root, GS_EVERYONE, many, one, true});
    return MPI_SUCCESS;
}

int gs_inter_Gather(const void *input, MPI_Count count, MPI_Datatype type, void *output,
                    MPI_Count output_count, MPI_Datatype output_type, int root, gs_schedule *plan) {
    gs_blocks blocks = gs_even_blocks(output, output_count, output_type);
    return plan_rooted(true, blocks, input, count, type, root, plan);
}

int gs_inter_Gatherv(const void *input, MPI_Count count, MPI_Datatype type, void *output,
                     gs_counts counts, gs_counts displacements, MPI_Datatype output_type, int root,
                     gs_schedule *plan) {
    gs_blocks blocks = gs_varied_blocks(output, counts, displacements, output_type);
    return plan_rooted(true, blocks, input, count, type, root, plan);
}

int gs_inter_Scatter(const void *input, MPI_Count input_count, MPI_Datatype input_type,
                     void *output, MPI_Count count, MPI_Datatype type, int root,
                     gs_schedule *plan) {
    gs_blocks blocks = gs_even_blocks(input, input_count, input_type);
    return plan_rooted(false, blocks, output, count, type, root, plan);
}

int gs_inter_Scatterv(const void *input, gs_counts counts, gs_counts displacements,
                      MPI_Datatype input_type, void *output, MPI_Count count, MPI_Datatype type,
                      int root, gs_schedule *plan) {
    gs_blocks blocks = gs_varied_blocks(input, counts, displacements, input_type);
    return plan_rooted(false, blocks, output, count, type, root, plan);
}

typedef struct {
    gs_data own, *incoming;
} allgather;

/* A rank knows only the other side's block sizes, so each block is a broadcast of its own. The
 * first lane sends, and each further one takes a block. */
static void build_allgather(gs_lane *lane, void *state) {
    const allgather *call = state;
    int index = (int)gs_lane_index(lane) - 1;
    if (index < 0 && gs_bytes(call->own) > 0) gs_send_to_other_side(lane, call->own);
    if (index >= 0 && gs_bytes(call->incoming[index]) > 0)
        gs_receive_from_other_side(lane, call->incoming[index],
                                   gs_lane_comm(lane)->other.first + index, 0);
}

static int plan_allgather(const void *input, MPI_Count count, MPI_Datatype type, gs_blocks output,
                          gs_schedule *plan) {
    int others = gs_schedule_comm(plan)->other.size;
    allgather *call = gs_plan_alloc(plan, 1, sizeof *call);
    int error = gs_plan_data(plan, input, count, type, &call->own);
    if (error || (error = gs_plan_some_blocks(plan, output, others, &call->incoming))) return error;
    gs_plan_lanes(plan, 1 + others, build_allgather, call);
    return MPI_SUCCESS;
}

int gs_inter_Allgather(const void *input, MPI_Count count, MPI_Datatype type, void *output,
                       MPI_Count output_count, MPI_Datatype output_type, gs_schedule *plan) {
    return plan_allgather(input, count, type, gs_even_blocks(output, output_count, output_type),
                          plan);
}

int gs_inter_Allgatherv(const void *input, MPI_Count count, MPI_Datatype type, void *output,
                        gs_counts counts, gs_counts displacements, MPI_Datatype output_type,
                        gs_schedule *plan) {
    return plan_allgather(input, count, type,
                          gs_varied_blocks(output, counts, displacements, output_type), plan);
}

static int plan_alltoall(gs_blocks input, gs_blocks output, gs_schedule *plan) {
    gs_exchange exchange = {.sender = GS_EVERYONE, .receiver = GS_EVERYONE};
    if (input.base == MPI_IN_PLACE)
        return gs_raise(gs_schedule_comm(plan)->handle, MPI_ERR_BUFFER,
                        "MPI_IN_PLACE is not allowed on an intercommunicator");
    int error = gs_plan_other_blocks(plan, input, &exchange.outgoing);
    if (!error) error = gs_plan_other_blocks(plan, output, &exchange.incoming);
    if (!error) gs_plan_exchange(plan, exchange);
    return error;
}

int gs_inter_Alltoall(const void *input, MPI_Count input_count, MPI_Datatype input_type,
                      void *output, MPI_Count count, MPI_Datatype type, gs_schedule *plan) {
    return plan_alltoall(gs_even_blocks(input, input_count, input_type),
                         gs_even_blocks(output, count, type), plan);
}

int gs_inter_Alltoallv(const void *input, gs_counts input_counts, gs_counts input_displacements,
                       MPI_Datatype input_type, void *output, gs_counts counts,
                       gs_counts displacements, MPI_Datatype type, gs_schedule *plan) {
    return plan_alltoall(gs_varied_blocks(input, input_counts, input_displacements, input_type),
                         gs_varied_blocks(output, counts, displacements, type), plan);
}

int gs_inter_Alltoallw(const void *input, gs_counts input_counts, gs_counts input_displacements,
                       const MPI_Datatype input_types[], void *output, gs_counts counts,
                       gs_counts displacements, const MPI_Datatype types[], gs_schedule *plan) {
    return plan_alltoall(gs_typed_blocks(input, input_counts, input_displacements, input_types),
                         gs_typed_blocks(output, counts, displacements, types), plan);
}
