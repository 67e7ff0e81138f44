/* Allgather: a site's leader collects its ranks' blocks, a segment at a time, and broadcasts each
 * segment. One crossing, and each block crosses each link once. */
#include "coll/blocks.h"
#include "coll/segments.h"
#include "coll/tree.h"
#include "elastic/loose.h"

typedef struct {
    gs_data bytes; /* all blocks, packed and ordered by site */
    gs_layout layout;
} allgather;

static gs_data part_of(const allgather *call, gs_stretch stretch) {
    return gs_slice(call->bytes, stretch.first, stretch.count);
}

static void build(gs_lane *lane, void *state) {
    allgather *call = state;
    const gs_comm *comm = gs_lane_comm(lane);
    gs_stretch segment = call->layout.segments[gs_lane_index(lane)];
    const gs_team *site = &comm->sites[segment.site];
    bool leads = comm->rank == site->ranks[0];
    gs_stretch mine = gs_layout_overlap(&call->layout, segment, comm->rank);
    if (!leads && mine.count > 0) gs_lane_send(lane, part_of(call, mine), site->ranks[0]);
    for (int i = 1; leads && i < site->size; i++) {
        gs_stretch theirs = gs_layout_overlap(&call->layout, segment, site->ranks[i]);
        if (theirs.count > 0) gs_lane_receive(lane, part_of(call, theirs), site->ranks[i]);
    }
    gs_lane_wait(lane);
    gs_broadcast(lane, site->ranks[0], part_of(call, segment));
}

/* With portable ranks all goes through the coordinator. That takes few messages although sites are
 * many, and no guest can tell two ranks different things. */
static void build_through_one(gs_lane *lane, void *state) {
    allgather *call = state;
    const gs_comm *comm = gs_lane_comm(lane);
    int hub = comm->loose->coordinator;
    int64_t first = gs_lane_index(lane) * GS_SEGMENT_BYTES;
    gs_stretch segment = {0, first, GS_MIN(GS_SEGMENT_BYTES, call->layout.total - first)};
    for (int rank = 0; rank < comm->size; rank++) {
        gs_stretch part = gs_layout_overlap(&call->layout, segment, rank);
        if (part.count == 0 || rank == hub) continue;
        if (comm->rank == hub) gs_lane_receive(lane, part_of(call, part), rank);
        if (comm->rank == rank) gs_lane_send(lane, part_of(call, part), hub);
    }
    gs_lane_wait(lane);
    gs_broadcast(lane, hub, part_of(call, segment));
}

/* Whether the program's buffer already has the layout, so that it can be filled directly. */
static bool has_layout(const gs_data *blocks, const gs_layout *layout, int size) {
    for (int rank = 0; rank < size; rank++)
        if (!blocks[rank].type->dense ||
            blocks[rank].base != gs_offset(blocks[0].base, layout->start[rank]))
            return false;
    return true;
}

static int plan_blocks(const void *input, MPI_Count count, MPI_Datatype type, gs_blocks output,
                       gs_schedule *plan) {
    const gs_comm *comm = gs_schedule_comm(plan);
    gs_data *blocks;
    int error = gs_plan_blocks(plan, output, &blocks);
    if (error) return error;
    gs_data own = blocks[comm->rank];
    if (input != MPI_IN_PLACE && (error = gs_plan_data(plan, input, count, type, &own)))
        return error;

    int64_t *sizes = gs_plan_alloc(plan, (size_t)comm->size, sizeof *sizes);
    for (int rank = 0; rank < comm->size; rank++) sizes[rank] = gs_bytes(blocks[rank]);
    allgather *call = gs_plan_alloc(plan, 1, sizeof *call);
    call->layout = gs_layout_by_site(plan, sizes, GS_SEGMENT_BYTES);
    call->bytes = gs_raw(blocks[0].base, call->layout.total, blocks[0].type->element);
    if (!has_layout(blocks, &call->layout, comm->size)) {
        call->bytes = gs_plan_buffer(plan, call->bytes.type, call->bytes.count);
        for (int rank = 0; rank < comm->size; rank++)
            gs_plan_copy_last(plan, gs_slice(call->bytes, call->layout.start[rank], sizes[rank]),
                              blocks[rank]);
    }
    gs_plan_copy(plan, own,
                 gs_slice(call->bytes, call->layout.start[comm->rank], sizes[comm->rank]));
    if (gs_comm_has_guests(comm))
        gs_plan_lanes(plan, gs_segment_count(call->layout.total, GS_SEGMENT_BYTES),
                      build_through_one, call);
    else
        gs_plan_lanes(plan, call->layout.segment_count, build, call);
    return MPI_SUCCESS;
}

int gs_plan_Allgather(const void *input, MPI_Count count, MPI_Datatype type, void *output,
                      MPI_Count output_count, MPI_Datatype output_type, gs_schedule *plan) {
    return plan_blocks(input, count, type, gs_even_blocks(output, output_count, output_type), plan);
}

int gs_plan_Allgatherv(const void *input, MPI_Count count, MPI_Datatype type, void *output,
                       gs_counts counts, gs_counts displacements, MPI_Datatype output_type,
                       gs_schedule *plan) {
    return plan_blocks(input, count, type,
                       gs_varied_blocks(output, counts, displacements, output_type), plan);
}
