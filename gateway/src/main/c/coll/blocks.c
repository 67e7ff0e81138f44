#include "coll/blocks.h"

#include "base/errors.h"

static int plan_typed(gs_schedule *plan, gs_blocks blocks, int count, gs_data *each) {
    int error = MPI_SUCCESS;
    for (int i = 0; i < count && !error; i++) {
        int64_t elements = gs_count_at(blocks.counts, i);
        error = gs_plan_data(plan, gs_offset(blocks.base, gs_count_at(blocks.displacements, i)),
                             elements, elements ? blocks.types[i] : MPI_BYTE, &each[i]);
    }
    return error;
}

static int plan_into(gs_schedule *plan, gs_blocks blocks, int count, gs_data *each) {
    bool varies = blocks.form != GS_EVEN;
    if (count == 0) return MPI_SUCCESS;
    if (varies && (!blocks.counts.values || !blocks.displacements.values ||
                   (blocks.form == GS_TYPED && !blocks.types)))
        return gs_raise(gs_schedule_comm(plan)->handle, MPI_ERR_ARG,
                        "the counts, displacements or types are missing");
    if (blocks.form == GS_TYPED) return plan_typed(plan, blocks, count, each);
    /* One check serves for all: of a negative count if there is one, or else of the largest. */
    int64_t checked = blocks.count;
    for (int i = 0; varies && i < count && checked >= 0; i++) {
        int64_t elements = gs_count_at(blocks.counts, i);
        if (elements < 0 || elements > checked) checked = elements;
    }
    gs_data whole;
    int error = gs_plan_data(plan, blocks.base, checked, blocks.type, &whole);
    for (int i = 0; i < count && !error; i++)
        each[i] = varies ? gs_slice(whole, gs_count_at(blocks.displacements, i),
                                    gs_count_at(blocks.counts, i))
                         : gs_slice(whole, i * checked, checked);
    return error;
}

int gs_plan_some_blocks(gs_schedule *plan, gs_blocks blocks, int count, gs_data **each) {
    *each = gs_plan_alloc(plan, (size_t)count, sizeof **each);
    return plan_into(plan, blocks, count, *each);
}

int gs_plan_blocks(gs_schedule *plan, gs_blocks blocks, gs_data **by_rank) {
    return gs_plan_some_blocks(plan, blocks, gs_schedule_comm(plan)->size, by_rank);
}

int gs_plan_other_blocks(gs_schedule *plan, gs_blocks blocks, gs_data **by_rank) {
    const gs_comm *comm = gs_schedule_comm(plan);
    *by_rank = gs_plan_alloc(plan, (size_t)comm->size, sizeof **by_rank);
    for (int rank = 0; rank < comm->size; rank++) (*by_rank)[rank] = gs_raw(NULL, 0, GS_UNKNOWN);
    return plan_into(plan, blocks, comm->other.size, *by_rank + comm->other.first);
}
