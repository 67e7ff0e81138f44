/* Broadcast: the root sends each segment to the other sites' leaders, and every site spreads it
 * down a tree. One crossing. Segments are packed bytes, since ranks may describe them differently.
 */
#include "coll/bcast.h"

#include "coll/segments.h"
#include "coll/tree.h"

typedef struct {
    gs_staging staging;
    int root;
} broadcast;

static void build(gs_lane *lane, void *state) {
    broadcast *call = state;
    const gs_staging *staging = &call->staging;
    if (staging->is_input) gs_lane_stage_segment(lane, staging);
    gs_broadcast(lane, call->root,
                 gs_segment(staging->bytes, GS_SEGMENT_BYTES, gs_lane_index(lane)));
    if (!staging->is_input) gs_lane_stage_segment(lane, staging);
}

int gs_plan_Bcast(void *buffer, MPI_Count count, MPI_Datatype type, int root, gs_schedule *plan) {
    gs_data data;
    int error = gs_plan_root(plan, root);
    if (error || (error = gs_plan_data(plan, buffer, count, type, &data))) return error;
    broadcast *call = gs_plan_alloc(plan, 1, sizeof *call);
    *call = (broadcast){gs_plan_packed(plan, data, gs_schedule_comm(plan)->rank == root), root};
    gs_plan_lanes(plan, gs_segment_count(gs_bytes(data), GS_SEGMENT_BYTES), build, call);
    return MPI_SUCCESS;
}

bool gs_bcast_quietly(gs_comm *comm, void *buffer, int64_t bytes, int root, gs_awaiter *await) {
    gs_schedule *plan = gs_schedule_new(comm);
    int planning = gs_plan_Bcast(buffer, bytes, MPI_BYTE, root, plan);
    return gs_schedule_run_quietly(plan, planning, await) == MPI_SUCCESS || comm->rank == root;
}
