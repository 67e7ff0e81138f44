/* Gather and scatter, as exchanges between the root's blocks and one block of every rank. */
#include "coll/blocks.h"
#include "coll/exchange.h"

static int plan_rooted(bool gathers, gs_blocks at_root, const void *own, MPI_Count count,
                       MPI_Datatype type, int root, gs_schedule *plan) {
    int me = gs_schedule_comm(plan)->rank, error = gs_plan_root(plan, root);
    gs_data *many = NULL, *one = gs_plan_alloc(plan, 1, sizeof *one);
    if (!error && me == root) error = gs_plan_blocks(plan, at_root, &many);
    if (error) return error;
    if (me == root && own == MPI_IN_PLACE)
        *one = many[root];
    else if ((error = gs_plan_data(plan, own, count, type, one)))
        return error;
    gs_plan_exchange(plan, gathers ? (gs_exchange){GS_EVERYONE, root, one, many, false}
                                   : (gs_exchange){root, GS_EVERYONE, many, one, false});
    return MPI_SUCCESS;
}

int gs_plan_Gather(const void *input, MPI_Count count, MPI_Datatype type, void *output,
                   MPI_Count output_count, MPI_Datatype output_type, int root, gs_schedule *plan) {
    gs_blocks blocks = gs_even_blocks(output, output_count, output_type);
    return plan_rooted(true, blocks, input, count, type, root, plan);
}

int gs_plan_Gatherv(const void *input, MPI_Count count, MPI_Datatype type, void *output,
                    gs_counts counts, gs_counts displacements, MPI_Datatype output_type, int root,
                    gs_schedule *plan) {
    gs_blocks blocks = gs_varied_blocks(output, counts, displacements, output_type);
    return plan_rooted(true, blocks, input, count, type, root, plan);
}

int gs_plan_Scatter(const void *input, MPI_Count input_count, MPI_Datatype input_type, void *output,
                    MPI_Count count, MPI_Datatype type, int root, gs_schedule *plan) {
    gs_blocks blocks = gs_even_blocks(input, input_count, input_type);
    return plan_rooted(false, blocks, output, count, type, root, plan);
}

int gs_plan_Scatterv(const void *input, gs_counts counts, gs_counts displacements,
                     MPI_Datatype input_type, void *output, MPI_Count count, MPI_Datatype type,
                     int root, gs_schedule *plan) {
    gs_blocks blocks = gs_varied_blocks(input, counts, displacements, input_type);
    return plan_rooted(false, blocks, output, count, type, root, plan);
}
