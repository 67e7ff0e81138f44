#include "comm/comm.h"

#include <string.h>
#include <time.h>

#include "base/errors.h"
#include "base/grid.h"
#include "comm/cart.h"
#include "elastic/loose.h"
#include "elastic/screen.h"
#include "p2p/departure.h"
#include "p2p/match.h"

gs_comm *gs_world;
gs_map gs_spanning_comms;
gs_list gs_comms;

uint64_t gs_context_propose(void) {
    /* The proposer's endpoint is part of it, so agreeing takes no more than adopting one. */
    static uint64_t proposals;
    /* A separate world may be started again. It then counts on from a later time, in units that
     * are shorter than making a communicator takes. */
    struct timespec now;
    if (!proposals && gs_grid.separate && timespec_get(&now, TIME_UTC))
        proposals = (uint64_t)now.tv_sec * 100000 + (uint64_t)now.tv_nsec / 10000;
    return (uint64_t)(gs_grid.endpoint + 1) << 40 | (++proposals << 1 & ((UINT64_C(1) << 40) - 1));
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

/* The parts of the teams that lie in the side. */
static gs_team *cut_teams(const gs_team *teams, int count, const gs_side *side, int *kept) {
    gs_team *parts = gs_zeroed((size_t)count, sizeof *parts);
    for (const gs_team *team = teams; team < teams + count; team++) {
        gs_team *part = &parts[*kept];
        for (int i = 0; i < team->size; i++)
            if (gs_side_has(side, team->ranks[i]) && part->size++ == 0)
                part->ranks = &team->ranks[i];
        *kept += part->size > 0;
    }
    return parts;
}

static void lay_out_sides(gs_comm *comm, int boundary) {
    gs_side sides[] = {{.size = boundary}, {.first = boundary, .size = comm->size - boundary}};
    for (gs_side *side = sides; side < sides + 2; side++) {
        side->sites = cut_teams(comm->sites, comm->site_count, side, &side->site_count);
        side->runs = cut_teams(comm->runs, comm->run_count, side, &side->run_count);
    }
    comm->is_inter = true;
    comm->own = sides[comm->rank >= boundary];
    comm->other = sides[comm->rank < boundary];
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
    comm->own = comm->other = (gs_side){.size = size};
    comm->is_private = handle == gs_grid.self;
    comm->by_shadow = loose || comm->is_private;
    comm->queues = gs_queues_of(context);
    comm->queues->comm = comm->queues->owner = comm;
    gs_queues_of(gs_comm_internal_context(comm))->owner = comm;
    gs_list_append(&gs_comms, &comm->node);
    if (!comm->is_private) gs_map_put(&gs_spanning_comms, GS_KEY(handle), comm);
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

gs_comm *gs_comm_register_inter(MPI_Comm handle, uint64_t context, gs_group both, int boundary) {
    gs_comm *comm = add(handle, context, both.endpoints, both.size, false);
    lay_out_sides(comm, boundary);
    return comm;
}

gs_comm *gs_comm_register_copy(const gs_comm *model, MPI_Comm handle, uint64_t context) {
    int *endpoints = gs_comm_endpoints(model);
    gs_comm *copy = add(handle, context, endpoints, model->size, model->loose != NULL);
    free(endpoints);
    if (model->is_inter) lay_out_sides(copy, GS_MAX(model->own.first, model->other.first));
    copy->cart = gs_cart_copy(model->cart);
    if (model->graph) {
        size_t bytes = sizeof *model->graph + model->graph->count * sizeof(int);
        copy->graph = memcpy(gs_alloc(bytes), model->graph, bytes);
    }
    gs_comm_inherit_departures(copy, model);
    return copy;
}

gs_group gs_side_members(const gs_comm *comm, const gs_side *side) {
    gs_group group = {gs_zeroed((size_t)side->size, sizeof(int)), side->size};
    for (int i = 0; i < side->size; i++)
        group.endpoints[i] = comm->members[side->first + i].endpoint;
    return group;
}

int *gs_comm_endpoints(const gs_comm *comm) {
    return gs_side_members(comm, &(gs_side){.size = comm->size}).endpoints;
}

int gs_comm_release(gs_comm *comm) {
    if (comm->references > 1) return comm->references--, MPI_SUCCESS;
    if (!comm->is_private) {
        /* This runs the attributes' delete callbacks, which may still use the communicator. */
        int error = native.Comm_free(&(MPI_Comm){comm->handle});
        if (error) return error;
        gs_map_remove(&gs_spanning_comms, GS_KEY(comm->handle));
    }
    gs_list_remove(&gs_comms, &comm->node);
    if (comm->loose) gs_loose_close(comm);
    if (comm->departed) {
        /* No sender is left to cancel what nobody has received. */
        gs_match_drop_from_now_on(comm->queues);
        gs_match_drop_from_now_on(gs_queues_of(gs_comm_internal_context(comm)));
    }
    gs_queues_forget(comm->queues);
    gs_queues_forget(gs_queues_of(gs_comm_internal_context(comm)));
    free(comm->members);
    free(comm->sites);
    free(comm->by_site);
    free(comm->runs);
    free(comm->own.sites);
    free(comm->own.runs);
    free(comm->other.sites);
    free(comm->other.runs);
    free(comm->cart);
    free(comm->graph);
    free(comm->departed);
    gs_map_destroy(&comm->partitioned);
    free(comm);
    return MPI_SUCCESS;
}

int gs_comm_bad_rank(const gs_comm *comm, int code, int rank) {
    return gs_raise(comm->handle, code, "there is no rank %d in a communicator of %d", rank,
                    comm->other.size);
}

void gs_inherit_errhandler(MPI_Comm model, MPI_Comm comm) {
    MPI_Errhandler handler;
    GS_MUST(native.Comm_get_errhandler(model, &handler));
    GS_MUST(native.Comm_set_errhandler(comm, handler));
    native.Errhandler_free(&handler);
}

int gs_no_inter(const gs_comm *comm) {
    return gs_raise(comm->handle, MPI_ERR_COMM, "it takes no intercommunicator");
}
