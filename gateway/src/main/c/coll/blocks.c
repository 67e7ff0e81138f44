#include "coll/blocks.h"

#include "base/errors.h"

static int plan_typed(gs_schedule *plan, gs_blocks blocks, gs_data *by_rank) {
    int error = MPI_SUCCESS;
    for (int rank = 0; rank < gs_schedule_comm(plan)->size && !error; rank++) {
        int count = blocks.counts[rank];
        error = gs_plan_data(plan, gs_offset(blocks.base, blocks.displacements[rank]), count,
                             count ? blocks.types[rank] : MPI_BYTE, &by_rank[rank]);
    }
    return error;
}

int gs_plan_blocks(gs_schedule *plan, gs_blocks blocks, gs_data **by_rank) {
    const gs_comm *comm = gs_schedule_comm(plan);
    if (blocks.varies && (!blocks.counts || !blocks.displacements))
        return gs_raise(comm->handle, MPI_ERR_ARG, "the counts or displacements are missing");
    *by_rank = gs_plan_alloc(plan, (size_t)comm->size, sizeof **by_rank);
    if (blocks.types) return plan_typed(plan, blocks, *by_rank);
    /* One check serves for all: of a negative count if there is one, or else of the largest. */
    int checked = blocks.count;
    for (int rank = 0; blocks.varies && rank < comm->size && checked >= 0; rank++)
        if (blocks.counts[rank] < 0 || blocks.counts[rank] > checked) checked = blocks.counts[rank];
    gs_data whole;
    int error = gs_plan_data(plan, blocks.base, checked, blocks.type, &whole);
    for (int rank = 0; rank < comm->size && !error; rank++)
        (*by_rank)[rank] = blocks.varies
                               ? gs_slice(whole, blocks.displacements[rank], blocks.counts[rank])
                               : gs_slice(whole, (int64_t)rank * checked, checked);
    return error;
}
