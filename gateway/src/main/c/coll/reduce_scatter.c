/* Reduce-scatter: the blocks of one site's ranks are reduced together to that site's leader, which
 * hands them out. One crossing, and each link carries only what its far end needs. */
#include "base/errors.h"
#include "coll/reduction.h"

typedef struct {
    gs_reduction reduction; /* its input is ordered by site */
    gs_layout layout;
} reduce_scatter;

static void build(gs_lane *lane, void *state) {
    reduce_scatter *call = state;
    const gs_comm *comm = gs_lane_comm(lane);
    gs_stretch segment = call->layout.segments[gs_lane_index(lane)];
    const gs_team *site = &comm->sites[segment.site];
    bool leads = comm->rank == site->ranks[0];
    gs_data input = gs_slice(call->reduction.input, segment.first, segment.count);
    gs_data result = leads ? gs_lane_buffer(lane, input) : input;
    gs_reduce_to(lane, &call->reduction, site->ranks[0], input, result);

    gs_stretch mine = gs_layout_overlap(&call->layout, segment, comm->rank);
    gs_data output =
        gs_slice(call->reduction.output, mine.first - call->layout.start[comm->rank], mine.count);
    if (mine.count > 0 && leads)
        gs_lane_copy(lane, gs_slice(result, mine.first - segment.first, mine.count), output);
    if (mine.count > 0 && !leads) gs_lane_receive(lane, output, site->ranks[0]);
    for (int i = 1; leads && i < site->size; i++) {
        gs_stretch theirs = gs_layout_overlap(&call->layout, segment, site->ranks[i]);
        if (theirs.count > 0)
            gs_lane_send(lane, gs_slice(result, theirs.first - segment.first, theirs.count),
                         site->ranks[i]);
    }
}

static gs_data order_by_site(gs_schedule *plan, gs_data input, const gs_layout *layout) {
    gs_data ordered = gs_plan_buffer(plan, input.type, layout->total);
    int64_t next = 0;
    for (int rank = 0; rank < gs_schedule_comm(plan)->size; next += layout->count[rank++])
        gs_plan_copy(plan, gs_slice(input, next, layout->count[rank]),
                     gs_slice(ordered, layout->start[rank], layout->count[rank]));
    return ordered;
}

/* Rank i gets counts[i * stride] elements. */
static int plan_blocks(const void *input, void *output, gs_counts counts, int stride,
                       MPI_Datatype type, MPI_Op op, gs_schedule *plan) {
    const gs_comm *comm = gs_schedule_comm(plan);
    int64_t *count = gs_plan_alloc(plan, (size_t)comm->size, sizeof *count);
    int64_t largest = 0;
    for (int rank = 0; rank < comm->size; rank++) {
        if ((count[rank] = gs_count_at(counts, rank * stride)) < 0)
            return gs_raise(comm->handle, MPI_ERR_COUNT, "the count for rank %d is negative", rank);
        largest = GS_MAX(largest, count[rank]);
    }
    reduce_scatter *call = gs_plan_alloc(plan, 1, sizeof *call);
    gs_reduction *reduction = &call->reduction;
    if (input == MPI_IN_PLACE) input = output;
    int error = gs_reduction_plan(plan, input, NULL, false, largest, type, op, reduction);
    if (!error) error = gs_plan_data(plan, output, count[comm->rank], type, &reduction->output);
    if (error || reduction->input.type->size == 0) return error;
    call->layout = gs_layout_by_site(plan, count, reduction->step);
    if (input == output || comm->run_count > comm->site_count)
        reduction->input = order_by_site(plan, reduction->input, &call->layout);
    gs_plan_lanes(plan, call->layout.segment_count, build, call);
    return MPI_SUCCESS;
}

int gs_plan_Reduce_scatter(const void *input, void *output, gs_counts counts, MPI_Datatype type,
                           MPI_Op op, gs_schedule *plan) {
    return plan_blocks(input, output, counts, 1, type, op, plan);
}

int gs_plan_Reduce_scatter_block(const void *input, void *output, MPI_Count count,
                                 MPI_Datatype type, MPI_Op op, gs_schedule *plan) {
    return plan_blocks(input, output, GS_COUNTS(&count), 0, type, op, plan);
}
