/* Neighbourhood collectives: every block goes directly. One crossing. */
#include "base/errors.h"
#include "coll/blocks.h"
#include "comm/graph.h"

typedef struct {
    gs_neighbours ranks;
    gs_data *outgoing, *incoming;
    bool one_for_all;
} exchange;

/* On a short periodic axis both neighbours are one rank, so a block names its direction, and lands
 * in the opposite one. Edges of a graph that join the same ranks match in their order. */
static void build(gs_lane *lane, void *state) {
    const exchange *call = state;
    bool directed = gs_lane_comm(lane)->cart != NULL;
    for (int i = 0; i < call->ranks.source_count; i++)
        if (call->ranks.sources[i] != MPI_PROC_NULL && gs_bytes(call->incoming[i]) > 0)
            gs_lane_receive_from_lane(lane, call->incoming[i], call->ranks.sources[i],
                                      directed ? i ^ 1 : 0);
    for (int i = 0; i < call->ranks.destination_count; i++) {
        gs_data block = call->outgoing[call->one_for_all ? 0 : i];
        if (call->ranks.destinations[i] != MPI_PROC_NULL && gs_bytes(block) > 0)
            gs_lane_send_as_lane(lane, block, call->ranks.destinations[i], directed ? i : 0);
    }
}

static gs_neighbours cart_neighbours(gs_schedule *plan) {
    gs_comm *comm = gs_schedule_comm(plan);
    int count = 2 * comm->cart->dimensions,
        *ranks = gs_plan_alloc(plan, (size_t)count, sizeof(int));
    for (int i = 0; i < count; i += 2) gs_Cart_shift(comm, i / 2, 1, &ranks[i], &ranks[i + 1]);
    return (gs_neighbours){ranks, ranks, count, count};
}

static int plan_blocks(gs_blocks input, bool one_for_all, gs_blocks output, gs_schedule *plan) {
    const gs_comm *comm = gs_schedule_comm(plan);
    if (!comm->cart && !comm->graph)
        return gs_raise(comm->handle, MPI_ERR_TOPOLOGY, "the communicator has no topology");
    exchange *call = gs_plan_alloc(plan, 1, sizeof *call);
    call->ranks = comm->cart ? cart_neighbours(plan) : gs_graph_neighbours(comm);
    call->one_for_all = one_for_all;
    int sent =
        one_for_all ? GS_MIN(call->ranks.destination_count, 1) : call->ranks.destination_count;
    int error = gs_plan_some_blocks(plan, input, sent, &call->outgoing);
    if (!error)
        error = gs_plan_some_blocks(plan, output, call->ranks.source_count, &call->incoming);
    if (!error) gs_plan_lanes(plan, 1, build, call);
    return error;
}

int gs_plan_Neighbor_allgather(const void *input, MPI_Count input_count, MPI_Datatype input_type,
                               void *output, MPI_Count count, MPI_Datatype type,
                               gs_schedule *plan) {
    return plan_blocks(gs_even_blocks(input, input_count, input_type), true,
                       gs_even_blocks(output, count, type), plan);
}

int gs_plan_Neighbor_allgatherv(const void *input, MPI_Count input_count, MPI_Datatype input_type,
                                void *output, gs_counts counts, gs_counts displacements,
                                MPI_Datatype type, gs_schedule *plan) {
    return plan_blocks(gs_even_blocks(input, input_count, input_type), true,
                       gs_varied_blocks(output, counts, displacements, type), plan);
}

int gs_plan_Neighbor_alltoall(const void *input, MPI_Count input_count, MPI_Datatype input_type,
                              void *output, MPI_Count count, MPI_Datatype type, gs_schedule *plan) {
    return plan_blocks(gs_even_blocks(input, input_count, input_type), false,
                       gs_even_blocks(output, count, type), plan);
}

int gs_plan_Neighbor_alltoallv(const void *input, gs_counts input_counts,
                               gs_counts input_displacements, MPI_Datatype input_type, void *output,
                               gs_counts counts, gs_counts displacements, MPI_Datatype type,
                               gs_schedule *plan) {
    return plan_blocks(gs_varied_blocks(input, input_counts, input_displacements, input_type),
                       false, gs_varied_blocks(output, counts, displacements, type), plan);
}

int gs_plan_Neighbor_alltoallw(const void *input, gs_counts input_counts,
                               gs_counts input_displacements, const MPI_Datatype input_types[],
                               void *output, gs_counts counts, gs_counts displacements,
                               const MPI_Datatype types[], gs_schedule *plan) {
    return plan_blocks(gs_typed_blocks(input, input_counts, input_displacements, input_types),
                       false, gs_typed_blocks(output, counts, displacements, types), plan);
}
