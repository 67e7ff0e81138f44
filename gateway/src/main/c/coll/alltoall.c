/* All-to-all, as an exchange from everyone to everyone. */
#include "coll/blocks.h"
#include "coll/exchange.h"

/* In place, what goes out is packed first, since what comes in overwrites it. */
static gs_data *packed_copies(gs_schedule *plan, const gs_data *blocks) {
    int size = gs_schedule_comm(plan)->size;
    gs_data *copies = gs_plan_alloc(plan, (size_t)size, sizeof *copies);
    for (int rank = 0; rank < size; rank++) {
        gs_type *bytes = gs_type_of_bytes(blocks[rank].type->element);
        copies[rank] = gs_plan_buffer(plan, bytes, gs_bytes(blocks[rank]));
        gs_plan_copy(plan, blocks[rank], copies[rank]);
    }
    return copies;
}

static int plan_blocks(gs_blocks input, gs_blocks output, gs_schedule *plan) {
    gs_exchange exchange = {.sender = GS_EVERYONE, .receiver = GS_EVERYONE};
    int error = gs_plan_blocks(plan, output, &exchange.incoming);
    if (error) return error;
    if (input.base == MPI_IN_PLACE)
        exchange.outgoing = packed_copies(plan, exchange.incoming);
    else if ((error = gs_plan_blocks(plan, input, &exchange.outgoing)))
        return error;
    gs_plan_exchange(plan, exchange);
    return MPI_SUCCESS;
}

int gs_plan_Alltoall(const void *input, MPI_Count input_count, MPI_Datatype input_type,
                     void *output, MPI_Count count, MPI_Datatype type, gs_schedule *plan) {
    return plan_blocks(gs_even_blocks(input, input_count, input_type),
                       gs_even_blocks(output, count, type), plan);
}

int gs_plan_Alltoallv(const void *input, gs_counts input_counts, gs_counts input_displacements,
                      MPI_Datatype input_type, void *output, gs_counts counts,
                      gs_counts displacements, MPI_Datatype type, gs_schedule *plan) {
    return plan_blocks(gs_varied_blocks(input, input_counts, input_displacements, input_type),
                       gs_varied_blocks(output, counts, displacements, type), plan);
}

int gs_plan_Alltoallw(const void *input, gs_counts input_counts, gs_counts input_displacements,
                      const MPI_Datatype input_types[], void *output, gs_counts counts,
                      gs_counts displacements, const MPI_Datatype types[], gs_schedule *plan) {
    return plan_blocks(gs_typed_blocks(input, input_counts, input_displacements, input_types),
                       gs_typed_blocks(output, counts, displacements, types), plan);
}
