#include "p2p/departure.h"

#include "base/errors.h"
#include "elastic/loose.h"
#include "p2p/match.h"
#include "p2p/remote.h"

static bool has_member_at(const gs_comm *comm, int site) {
    for (int i = 0; i < comm->site_count; i++)
        if (gs_site_of(comm->members[comm->sites[i].ranks[0]].endpoint) == site) return true;
    return false;
}

void gs_comm_mark_departed(gs_comm *comm, int site) {
    if (!has_member_at(comm, site)) return;
    if (!comm->departed) comm->departed = gs_zeroed((size_t)gs_grid.site_count, sizeof(bool));
    comm->departed[site] = true;
    gs_match_fail_hopeless(comm->queues);
    gs_match_fail_hopeless(gs_queues_of(gs_comm_internal_context(comm)));
}

void gs_comm_inherit_departures(gs_comm *comm, const gs_comm *parent) {
    for (int site = 0; comm && parent && parent->departed && site < gs_grid.site_count; site++)
        if (parent->departed[site]) gs_comm_mark_departed(comm, site);
}

void gs_site_departed(int site) {
    for (int i = 0; i < gs_grid.sites[site].ranks; i++) {
        gs_peer *peer = gs_peer_find(gs_grid.sites[site].first + i);
        if (!peer) continue;
        gs_peer_lose(peer);
        gs_remote_fail_sends(peer);
        gs_remote_fail_receives(peer);
        gs_peer_forget(peer);
    }
    GS_LIST_EACH (node, &gs_comms) gs_comm_mark_departed(GS_ITEM(node, gs_comm, node), site);
}

bool gs_departure_bars(const gs_comm *comm, gs_envelope *pattern) {
    if (pattern->source != GS_ANY)
        return gs_comm_has(comm, pattern->source) && gs_comm_is_gone(comm, pattern->source);
    for (int rank = comm->other.first; gs_side_has(&comm->other, rank); rank++)
        if (gs_comm_is_gone(comm, rank)) return pattern->source = rank, true;
    return false;
}

int gs_raise_lost(gs_comm *comm, bool in_message) {
    if (comm->loose) return gs_loose_raise(comm, in_message);
    return gs_raise(comm->handle, gs_lost_error,
                    "the program at another site has ended or is lost, without disconnecting");
}
