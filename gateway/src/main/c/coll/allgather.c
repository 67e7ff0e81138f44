/* Allgather: a site's leader collects its ranks' blocks, a segment at a time, and broadcasts each
 * segment. One crossing, and each block crosses each link once. */
#include "coll/blocks.h"
#include "coll/segments.h"
#include "coll/tree.h"
#include "elastic/loose.h"

typedef struct {
    gs_data bytes; /* all blocks, packed and ordered by site */
    gs_layout layout;
    gs_staging own, *blocks; /* `blocks` is by rank, and NULL if `bytes` is the program's buffer */
} allgather;

static gs_data part_of(const allgather *call, gs_stretch stretch) {
    return gs_slice(call->bytes, stretch.first, stretch.count);
}

static void stage(gs_lane *lane, const allgather *call, const gs_staging *staging,
                  gs_stretch segment, int rank) {
    gs_stretch part = gs_layout_overlap(&call->layout, segment, rank);
    gs_lane_stage(lane, staging, part.first - call->layout.start[rank], part.count);
}

static void build(gs_lane *lane, void *state) {
    allgather *call = state;
    const gs_comm *comm = gs_lane_comm(lane);
    gs_stretch segment = call->layout.segments[gs_lane_index(lane)];
    const gs_team *site = &comm->sites[segment.site];
    bool leads = comm->rank == site->ranks[0];
    gs_stretch mine = gs_layout_overlap(&call->layout, segment, comm->rank);
    stage(lane, call, &call->own, segment, comm->rank);
    if (!leads && mine.count > 0) gs_lane_send(lane, part_of(call, mine), site->ranks[0]);
    for (int i = 1; leads && i < site->size; i++) {
        gs_stretch theirs = gs_layout_overlap(&call->layout, segment, site->ranks[i]);
        if (theirs.count > 0) gs_lane_receive(lane, part_of(call, theirs), site->ranks[i]);
    }
    gs_lane_wait(lane);
    gs_broadcast(lane, site->ranks[0], part_of(call, segment));
    for (int i = 0; call->blocks && i < site->size; i++)
        stage(lane, call, &call->blocks[site->ranks[i]], segment, site->ranks[i]);
}

/* With portable ranks all goes through the coordinator. That takes few messages although sites are
 * many, and no guest can tell two ranks different things. */
static void build_through_one(gs_lane *lane, void *state) {
    allgather *call = state;
    const gs_comm *comm = gs_lane_comm(lane);
    int hub = comm->loose->coordinator;
    int64_t first = gs_lane_index(lane) * GS_SEGMENT_BYTES;
    gs_stretch segment = {0, first, GS_MIN(GS_SEGMENT_BYTES, call->layout.total - first)};
    stage(lane, call, &call->own, segment, comm->rank);
    for (int rank = 0; rank < comm->size; rank++) {
        gs_stretch part = gs_layout_overlap(&call->layout, segment, rank);
        if (part.count == 0 || rank == hub) continue;
        if (comm->rank == hub) gs_lane_receive(lane, part_of(call, part), rank);
        if (comm->rank == rank) gs_lane_send(lane, part_of(call, part), hub);
    }
    gs_lane_wait(lane);
    gs_broadcast(lane, hub, part_of(call, segment));
    for (int rank = 0; call->blocks && rank < comm->size; rank++)
        stage(lane, call, &call->blocks[rank], segment, rank);
}

/* Whether the program's buffer already has the layout, so that it can be filled directly. */
static bool has_layout(const gs_data *blocks, const gs_layout *layout, int size) {
    for (int rank = 0; rank < size; rank++)
        if (!blocks[rank].type->dense ||
            blocks[rank].base != gs_offset(blocks[0].base, layout->start[rank]))
            return false;
    return true;
}

static gs_staging plan_staging(gs_schedule *plan, const allgather *call, gs_data data, int rank,
                               bool is_input) {
    const gs_comm *comm = gs_schedule_comm(plan);
    const int64_t *start = call->layout.start;
    gs_data bytes = gs_slice(call->bytes, start[rank], call->layout.count[rank]);
    if (gs_bytes(data) != bytes.count) {
        /* The program's counts disagree, and a copy of the whole reports if that loses data. */
        gs_plan_copy(plan, data, bytes);
        data = bytes;
    }
    int cuts_from = gs_comm_has_guests(comm) ? 0 : comm->sites[comm->members[rank].site].ranks[0];
    return gs_plan_staging(plan, data, bytes, start[rank] - start[cuts_from], is_input);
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
        call->blocks = gs_plan_alloc(plan, (size_t)comm->size, sizeof *call->blocks);
        for (int rank = 0; rank < comm->size; rank++)
            call->blocks[rank] = plan_staging(plan, call, blocks[rank], rank, false);
    }
    call->own = plan_staging(plan, call, own, comm->rank, true);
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
