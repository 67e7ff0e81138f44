#include "elastic/loose.h"

#include "base/errors.h"
#include "base/grid.h"
#include "elastic/losses.h"
#include "elastic/screen.h"
#include "p2p/internal.h"

static gs_list all;

static gs_queues *internal_queues(const gs_comm *comm) {
    return gs_queues_of(gs_comm_internal_context(comm));
}

MPI_Comm gs_loose_create(MPI_Comm model, uint64_t context, const int *endpoints, int size) {
    MPI_Comm handle;
    GS_MUST(native.Comm_dup(gs_grid.self, &handle));
    gs_inherit_errhandler(model, handle);
    gs_comm_register_loose(handle, context, endpoints, size);
    return handle;
}

static void note_absent(gs_loose *loose, int rank, gs_standing standing) {
    loose->absent += loose->standing[rank] == GS_PRESENT;
    loose->standing[rank] = GS_MAX(loose->standing[rank], standing);
    if (standing == GS_GONE) loose->lost_rank = rank;
}

static void note_losses(gs_loose *loose) {
    for (int rank = 0; rank < loose->comm->size; rank++)
        if (gs_is_lost(loose->comm->members[rank].endpoint)) note_absent(loose, rank, GS_GONE);
}

void gs_loose_open(gs_comm *comm) {
    gs_loose *loose = gs_zeroed(1, sizeof *loose + (size_t)comm->size * sizeof(gs_standing));
    loose->comm = comm;
    loose->lost_rank = -1;
    for (int rank = comm->size - 1; rank >= 0; rank--) {
        int endpoint = comm->members[rank].endpoint;
        gs_grid.endpoints = GS_MAX(gs_grid.endpoints, endpoint + 1);
        loose->has_guests |= gs_is_guest(endpoint);
        if (!gs_is_guest(endpoint)) loose->coordinator = rank;
    }
    comm->loose = comm->queues->loose = internal_queues(comm)->loose = loose;
    gs_list_append(&all, &loose->node);
    note_losses(loose);
    gs_review_is_due |= loose->absent > 0;
}

void gs_loose_close(gs_comm *comm) {
    gs_match_drop_from_now_on(comm->queues);
    gs_match_drop_from_now_on(internal_queues(comm));
    gs_screen_close(comm->context);
    gs_list_remove(&all, &comm->loose->node);
    free(comm->loose);
}

bool gs_loose_is_hopeless(const gs_queues *queues, gs_envelope *pattern) {
    const gs_loose *loose = queues->loose;
    if (queues != loose->comm->queues && loose->revoked) return true;
    if (pattern->source != GS_ANY) return loose->standing[pattern->source] != GS_PRESENT;
    if (loose->lost_rank >= 0) return pattern->source = loose->lost_rank, true;
    if (loose->absent == 0 || loose->absent < loose->comm->size - 1) return false;
    return pattern->source = loose->comm->rank == 0, true;
}

int gs_loose_raise(gs_comm *comm, bool in_message) {
    comm->loose->erred = true;
    comm->loose->erred_in_message |= in_message;
    return gs_raise_mildly(comm->handle, gs_lost_error);
}

static void notify(const gs_comm *comm, int rank, int64_t tag) {
    if (rank == comm->rank || comm->loose->standing[rank] == GS_GONE) return;
    gs_envelope notice = {gs_comm_internal_context(comm), tag, comm->rank, false};
    gs_internal_post(NULL, 0, notice, comm->members[rank].endpoint);
}

void gs_loose_on_notice(gs_comm *comm, gs_envelope notice) {
    if (notice.tag == GS_WITHDRAW_TAG)
        note_absent(comm->loose, notice.source, GS_WITHDRAWN);
    else if (notice.source == comm->loose->coordinator)
        comm->loose->revoke_heard = true;
    gs_review_is_due = true;
}

/* Hundreds of guests end together, so one that leaves spares those that it has never talked to. */
static void withdraw(gs_comm *comm, bool from_strangers) {
    if (comm->queues->drops) return;
    gs_match_drop_from_now_on(comm->queues);
    for (int rank = 0; rank < comm->size; rank++) {
        int endpoint = comm->members[rank].endpoint;
        if (from_strangers || rank == comm->loose->coordinator || !gs_is_guest(endpoint) ||
            gs_peer_find(endpoint))
            notify(comm, rank, GS_WITHDRAW_TAG);
    }
}

void gs_loose_withdraw(gs_comm *comm) { withdraw(comm, true); }

void gs_loose_withdraw_from_all(void) {
    GS_LIST_EACH (node, &all) withdraw(GS_ITEM(node, gs_loose, node)->comm, false);
}

static void review(gs_loose *loose) {
    gs_comm *comm = loose->comm;
    note_losses(loose);
    bool coordinates = comm->rank == loose->coordinator;
    bool revoking = coordinates
                        ? loose->absent > 0
                        : loose->revoke_heard || loose->standing[loose->coordinator] != GS_PRESENT;
    if (revoking && !loose->revoked) {
        loose->revoked = true;
        gs_match_drop_from_now_on(internal_queues(comm));
        for (int rank = 0; coordinates && rank < comm->size; rank++)
            notify(comm, rank, GS_REVOKE_TAG);
    }
    if (!gs_loose_is_spoilt(comm)) return;
    gs_match_fail_hopeless(comm->queues);
    gs_match_fail_hopeless(internal_queues(comm));
}

void gs_loose_review(void) {
    GS_LIST_EACH (node, &all) review(GS_ITEM(node, gs_loose, node));
}
