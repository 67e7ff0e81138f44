#include "elastic/members.h"

#include <string.h>

#include "base/errors.h"
#include "base/grid.h"
#include "elastic/elastic.h"
#include "elastic/loose.h"
#include "link/link.h"
#include "p2p/internal.h"
#include "p2p/progress.h"

gs_membership gs_members;

/* The communicator before the latest lives until the next change. So a new handle always differs
 * from the old, and a program that frees the old one itself does no harm. */
static uint64_t previous_context;

static gs_comm *comm_of(uint64_t context) {
    const gs_queues *queues = gs_queues_find(context);
    return queues && queues->comm && !queues->comm->freed ? queues->comm : NULL;
}

const gs_role *gs_members_role(void) {
#ifndef GRIDSPAN_PORTABLE
    if (!gs_grid.visiting) return &gs_fixed_role;
#endif
    return &gs_visiting_role;
}

void gs_elastic_start(void) {
    gs_errors_add_lost_class();
    gs_members.ids = gs_zeroed((size_t)gs_grid.fixed, sizeof(int));
    for (int rank = 0; rank < gs_grid.fixed; rank++) gs_members.ids[rank] = rank;
    gs_members_role()->start();
}

void gs_elastic_stop(void) { gs_members_role()->stop(); }

gs_comm *gs_members_comm(void) { return gs_members.context ? comm_of(gs_members.context) : NULL; }

int gs_members_check(const MPI_Comm *comm) {
    if (!comm) return gs_raise(MPI_COMM_WORLD, MPI_ERR_ARG, "the communicator's address is null");
    const gs_comm *latest = gs_members_comm();
    if (gs_members.context ? latest && *comm == latest->handle : *comm == MPI_COMM_WORLD)
        return MPI_SUCCESS;
    int likeness = MPI_UNEQUAL;
    if (!gs_members.context && *comm != MPI_COMM_NULL)
        gs_Comm_compare(*comm, MPI_COMM_WORLD, &likeness);
    if (likeness == MPI_CONGRUENT) return MPI_SUCCESS;
    return gs_raise(MPI_COMM_WORLD, MPI_ERR_COMM,
                    "give it MPI_COMM_WORLD at first, and then what its last call gave");
}

void gs_members_release_others(void) {
    gs_comm *comm = gs_members_comm();
    /* After a collective, which fails everywhere, hundreds of guests need not all tell each other.
     */
    if (comm && gs_loose_is_spoilt(comm) &&
        (gs_grid.visiting ? comm->loose->erred_in_message : comm->loose->erred))
        gs_loose_withdraw(comm);
}

bool gs_members_await(gs_blob *verdict, bool (*give_up)(void)) {
    gs_queues *queues = gs_queues_of(GS_MEMBERS_CONTEXT);
    gs_envelope pattern = {.context = GS_MEMBERS_CONTEXT, .tag = GS_VERDICT};
    for (gs_patience patience = {0}; !gs_match_peek(queues, pattern); gs_idle(&patience))
        if (give_up && give_up()) return false;
    gs_request *receive = gs_request_empty();
    *verdict = (gs_blob){0};
    receive->envelope = pattern;
    receive->blob = verdict;
    gs_match_receive(queues, receive);
    gs_request_await(receive);
    bool whole = !receive->error;
    gs_request_destroy(receive);
    if (!whole) free(verdict->bytes);
    return whole;
}

bool gs_verdict_keeps(gs_blob verdict, int endpoint) {
    const gs_verdict *change = (const gs_verdict *)verdict.bytes;
    if (verdict.size == 0) return true;
    for (int i = 0; i < change->portable; i++)
        if (change->endpoints[i] == endpoint) return true;
    return false;
}

static void replace(const gs_verdict *change, MPI_Comm *comm) {
    int size = gs_grid.fixed + change->portable;
    gs_members.ids = gs_resize(gs_members.ids, (size_t)size, sizeof(int));
    memcpy(gs_members.ids + gs_grid.fixed, change->endpoints,
           (size_t)change->portable * sizeof(int));
    gs_members.portable = change->portable;
    gs_grid.tag_limit = change->tag_limit;
    *comm = gs_loose_create(*comm, change->context, gs_members.ids, size);

    const gs_comm *outlived = previous_context ? comm_of(previous_context) : NULL;
    previous_context = gs_members.context;
    gs_members.context = change->context;
    if (outlived) gs_Comm_free(&(MPI_Comm){outlived->handle});
}

void gs_members_adopt(gs_blob verdict, MPI_Comm *comm, gridspan_members *members) {
    const gs_verdict *change = verdict.size ? (const gs_verdict *)verdict.bytes : NULL;
    if (change) replace(change, comm);
    if (members)
        *members =
            (gridspan_members){gs_grid.fixed, gs_members.portable, change ? change->joined : 0,
                               change ? change->left : 0, gs_members.ids};
}

static int update(MPI_Comm *comm, gridspan_members *members) {
    return gs_members_role()->update(comm, members, false);
}

static int update_ahead(MPI_Comm *comm, gridspan_members *members) {
    return gs_members_role()->update(comm, members, true);
}

static void doze(double seconds) {
    gs_enter(NULL);
    bool moved = gs_progress();
    gs_leave(MPI_SUCCESS);
    if (!moved && seconds > 0) gs_link_sleep((long)(GS_MIN(seconds, 0.999) * 1e9));
}

static void show_tasks(int done) { gs_portable_report(GS_REPORT_TASKS, done); }

__attribute__((visibility("default"))) const gridspan_library *gridspan_library_1(void) {
    static gridspan_library library = {
        .update = update, .update_ahead = update_ahead, .doze = doze, .show_tasks = show_tasks};
    if (!gs_grid.active || !gs_grid.elastic) return NULL;
    library.is_due = gs_members_role()->is_due;
    library.lost_class = gs_lost_error;
    library.is_portable = gs_grid.visiting;
    return &library;
}
