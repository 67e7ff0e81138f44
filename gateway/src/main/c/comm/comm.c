#include "comm/comm.h"

#include "base/errors.h"
#include "base/grid.h"
#include "comm/group.h"
#include "elastic/loose.h"
#include "elastic/screen.h"
#include "p2p/match.h"

gs_comm *gs_world;
gs_map gs_spanning_comms;

uint64_t gs_context_propose(void) {
    /* The proposer's endpoint is part of it, so agreeing takes no more than adopting one. */
    static uint64_t proposals;
    return (uint64_t)(gs_grid.endpoint + 1) << 40 | ++proposals << 1;
}

static void lay_out_sites(gs_comm *comm) {
    /* Each portable rank is a site of its own. */
    size_t most = (size_t)gs_grid.site_count + 1;
    for (int rank = 0; rank < comm->size; rank++) most += gs_is_guest(comm->members[rank].endpoint);
    int *index_of_site = gs_zeroed(most, sizeof *index_of_site);
    comm->sites = gs_zeroed(most, sizeof *comm->sites);
    for (int rank = 0; rank < comm->size; rank++) {
        gs_member *member = &comm->members[rank];
        int *number = &index_of_site[gs_site_of(member->endpoint)];
        if (!*number || gs_is_guest(member->endpoint)) *number = ++comm->site_count;
        member->site = *number - 1;
        member->index = comm->sites[member->site].size++;
    }
    int *start = index_of_site;
    comm->by_site = gs_zeroed((size_t)comm->size, sizeof *comm->by_site);
    for (int site = 0, next = 0; site < comm->site_count; next += comm->sites[site++].size) {
        start[site] = next;
        comm->sites[site].ranks = &comm->by_site[next];
    }
    for (int rank = 0; rank < comm->size; rank++)
        comm->by_site[start[comm->members[rank].site] + comm->members[rank].index] = rank;
    comm->here = &comm->sites[comm->members[comm->rank].site];
    free(index_of_site);
}

static void lay_out_runs(gs_comm *comm) {
    comm->runs = gs_zeroed((size_t)comm->size, sizeof *comm->runs);
    for (int rank = 0; rank < comm->size; rank++) {
        const gs_member *member = &comm->members[rank];
        if (rank == 0 || member->site != member[-1].site)
            comm->runs[comm->run_count++].ranks = &comm->sites[member->site].ranks[member->index];
        comm->runs[comm->run_count - 1].size++;
        if (rank == comm->rank) comm->my_run = comm->run_count - 1;
    }
    comm->runs = gs_resize(comm->runs, (size_t)comm->run_count, sizeof *comm->runs);
}

static gs_comm *add(MPI_Comm handle, uint64_t context, const int *endpoints, int size, bool loose) {
    gs_comm *comm = gs_alloc(sizeof *comm);
    *comm = (gs_comm){.handle = handle, .context = context, .size = size, .references = 1};
    comm->members = gs_zeroed((size_t)size, sizeof *comm->members);
    for (int rank = 0; rank < size; rank++) {
        comm->members[rank].endpoint = endpoints[rank];
        if (endpoints[rank] == gs_grid.endpoint) comm->rank = rank;
    }
    lay_out_sites(comm);
    lay_out_runs(comm);
    comm->queues = gs_queues_of(context);
    comm->queues->comm = comm;
    gs_map_put(&gs_spanning_comms, GS_KEY(handle), comm);
    if (loose) gs_loose_open(comm);
    gs_screen_open(context);
    return comm;
}

gs_comm *gs_comm_register(MPI_Comm handle, uint64_t context, const int *endpoints, int size) {
    if (!gs_endpoints_span(endpoints, size)) return NULL;
    return add(handle, context, endpoints, size, GS_IS_PORTABLE);
}

gs_comm *gs_comm_register_loose(MPI_Comm handle, uint64_t context, const int *endpoints, int size) {
    return add(handle, context, endpoints, size, true);
}

int *gs_comm_endpoints(const gs_comm *comm) {
    int *endpoints = gs_zeroed((size_t)comm->size, sizeof *endpoints);
    for (int rank = 0; rank < comm->size; rank++) endpoints[rank] = comm->members[rank].endpoint;
    return endpoints;
}

int gs_comm_release(gs_comm *comm) {
    if (comm->references > 1) return comm->references--, MPI_SUCCESS;
    /* This runs the attributes' delete callbacks, which may still use the communicator. */
    int error = native.Comm_free(&(MPI_Comm){comm->handle});
    if (error) return error;
    gs_map_remove(&gs_spanning_comms, GS_KEY(comm->handle));
    if (comm->loose) gs_loose_close(comm);
    gs_queues_forget(comm->queues);
    gs_queues_forget(gs_queues_of(gs_comm_internal_context(comm)));
    free(comm->members);
    free(comm->sites);
    free(comm->by_site);
    free(comm->runs);
    free(comm->cart);
    free(comm);
    return MPI_SUCCESS;
}

int gs_comm_bad_rank(const gs_comm *comm, int code, int rank) {
    return gs_raise(comm->handle, code, "there is no rank %d in a communicator of %d", rank,
                    comm->size);
}
