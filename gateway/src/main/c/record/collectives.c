#include "record/collectives.h"

#include "record/comms.h"

/* In a record: no root, MPI_ROOT, MPI_PROC_NULL, or from here on a peer's rank. */
enum { NO_ROOT, OWN_ROOT, ROOT_IN_OWN_GROUP, FIRST_PEER_ROOT };

static uint64_t block(const gs_blocks *blocks, int peer) {
    int64_t count = !blocks->counts                     ? blocks->count
                    : blocks->count_size == sizeof(int) ? ((const int *)blocks->counts)[peer]
                                                        : ((const MPI_Count *)blocks->counts)[peer];
    return count > 0 ? gs_bytes_of(count, blocks->types ? blocks->types[peer] : blocks->type) : 0;
}

static uint64_t all_blocks(const gs_blocks *blocks, int peers) {
    if (!blocks->counts) return peers ? (uint64_t)peers * block(blocks, 0) : 0;
    uint64_t sum = 0;
    for (int peer = 0; peer < peers; peer++) sum += block(blocks, peer);
    return sum;
}

/* In place, this rank's own block is described by the other buffer. */
static uint64_t own_block(const gs_blocks *own, const gs_blocks *other, int rank) {
    return own->buffer == MPI_IN_PLACE ? block(other, rank) : block(own, 0);
}

static bool begin(gs_work *work, gs_operation operation, MPI_Comm handle, gs_known_comm *comm) {
    if (!gs_comm_look_up(handle, comm)) return false;
    *work = (gs_work){.is_collective = true, .comm = comm->number, .operation = operation};
    return true;
}

static int peers_in(const gs_known_comm *comm) {
    return comm->remote_size ? comm->remote_size : comm->size;
}

void gs_work_rooted(gs_work *work, gs_operation operation, const gs_blocks *out,
                    const gs_blocks *in, int root, MPI_Comm handle) {
    gs_known_comm comm;
    if (!begin(work, operation, handle, &comm)) return;
    bool is_root = root == (comm.remote_size ? MPI_ROOT : comm.rank);
    bool is_peer = root >= 0 && root < peers_in(&comm);
    work->root = is_peer   ? FIRST_PEER_ROOT + (uint64_t)root
                 : is_root ? OWN_ROOT
                           : ROOT_IN_OWN_GROUP;
    if (operation == GS_BCAST) {
        if (is_root || is_peer) *(is_root ? &work->sent : &work->received) = block(out, 0);
    } else if (operation == GS_REDUCE) {
        if (is_peer) work->sent = block(out, 0);
        if (is_root) work->received = block(in, 0);
    } else if (operation == GS_GATHER || operation == GS_GATHERV) {
        if (is_peer) work->sent = is_root ? own_block(out, in, comm.rank) : block(out, 0);
        if (is_root) work->received = all_blocks(in, peers_in(&comm));
    } else {
        if (is_root) work->sent = all_blocks(out, peers_in(&comm));
        if (is_peer) work->received = is_root ? own_block(in, out, comm.rank) : block(in, 0);
    }
}

void gs_work_among_all(gs_work *work, gs_operation operation, const gs_blocks *out,
                       const gs_blocks *in, MPI_Comm handle) {
    gs_known_comm comm;
    if (!begin(work, operation, handle, &comm) || operation == GS_BARRIER) return;
    if (operation == GS_ALLGATHER || operation == GS_ALLGATHERV) {
        work->sent = own_block(out, in, comm.remote_size ? 0 : comm.rank);
        work->received = all_blocks(in, peers_in(&comm));
    } else if (operation >= GS_ALLTOALL && operation <= GS_ALLTOALLW) {
        work->sent = all_blocks(out->buffer == MPI_IN_PLACE ? in : out, peers_in(&comm));
        work->received = all_blocks(in, peers_in(&comm));
    } else if (operation == GS_REDUCE_SCATTER || operation == GS_REDUCE_SCATTER_BLOCK) {
        work->sent = all_blocks(out, comm.size);
        work->received = block(in, comm.rank);
    } else {
        work->sent = block(out, 0);
        work->received = operation == GS_EXSCAN && comm.rank == 0 ? 0 : work->sent;
    }
}

void gs_work_among_neighbours(gs_work *work, gs_operation operation, const gs_blocks *out,
                              const gs_blocks *in, MPI_Comm handle) {
    gs_known_comm comm;
    if (!begin(work, operation, handle, &comm)) return;
    int topology, sources = 0, targets = 0;
    native.Topo_test(handle, &topology);
    if (topology == MPI_CART) {
        native.Cartdim_get(handle, &sources);
        targets = sources *= 2;
    } else if (topology == MPI_GRAPH) {
        native.Graph_neighbors_count(handle, comm.rank, &sources);
        targets = sources;
    } else if (topology == MPI_DIST_GRAPH) {
        native.Dist_graph_neighbors_count(handle, &sources, &targets, &(int){0});
    }
    bool gathers = operation == GS_ALLGATHER || operation == GS_ALLGATHERV;
    work->sent = gathers ? block(out, 0) : all_blocks(out, targets);
    work->received = all_blocks(in, sources);
}
