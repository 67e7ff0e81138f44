#include "p2p/peer.h"

#include "base/crowding.h"
#include "base/fail.h"
#include "base/grid.h"
#include "base/map.h"
#include "elastic/losses.h"

/* Tests lower it, to give a few ranks the tight flow control that thousands would have. */
#ifndef GS_MAX_ALLOWANCE
#define GS_MAX_ALLOWANCE (32 << 20)
#endif

enum { MAX_GUEST_ALLOWANCE = 512 * 1024, MAX_GRANTED_ALLOWANCE = 256 << 20 };
enum { ASKING_INTERVAL_NS = 10000000 };

/* Only those that this rank has talked to. */
static gs_map peers;

gs_peer *gs_peer_find(int endpoint) { return gs_map_get(&peers, GS_KEY(endpoint)); }

void gs_peers_each(void (*visit)(gs_peer *)) {
    size_t at = 0;
    for (gs_peer *peer; (peer = gs_map_next(&peers, &at));) visit(peer);
}

bool gs_peers_any(bool (*holds)(const gs_peer *)) {
    size_t at = 0;
    for (const gs_peer *peer; (peer = gs_map_next(&peers, &at));)
        if (holds(peer)) return true;
    return false;
}

gs_peer *gs_peer_of(int endpoint) {
    gs_peer *peer = gs_peer_find(endpoint);
    if (peer) return peer;
    int64_t theirs = gs_grid.sites[gs_site_of(endpoint)].allowance, ours = gs_grid.here.allowance;
    int64_t most = GS_MAX_ALLOWANCE;
    if (gs_grid.visiting || gs_is_guest(endpoint)) {
        theirs = ours = gs_grid.sites[gs_grid.site_count].allowance;
        most = GS_MIN(most, MAX_GUEST_ALLOWANCE);
    } else {
        theirs = GS_MIN(theirs, most);
        ours = GS_MIN(ours, most);
    }
    peer = gs_alloc(sizeof *peer);
    *peer = (gs_peer){.endpoint = endpoint,
                      .first_allowance = ours,
                      .most_allowance = most,
                      .lost = gs_job_is_over,
                      .credit = theirs,
                      .window = theirs,
                      .most_credit = theirs,
                      .allowance = ours};
    gs_map_put(&peers, GS_KEY(endpoint), peer);
    return peer;
}

static void settle(gs_peer *peer) {
    gs_credit_body body = {(uint32_t)peer->credit_owed, (int32_t)peer->window_owed};
    peer->credit_owed = peer->window_owed = 0;
    gs_link_send(gs_peer_frame(peer, GS_CREDIT, 0), &body, sizeof body, NULL, 0);
}

static int64_t window_of(const gs_peer *peer) { return peer->first_allowance + peer->loan; }

void gs_peer_repay(gs_peer *peer, int64_t credit, int64_t window) {
    if (peer->lost) return;
    peer->credit_owed += credit;
    peer->window_owed += window;
    if (peer->credit_owed >= peer->allowance / 8 || peer->window_owed >= window_of(peer) / 8)
        settle(peer);
}

/* Takes at most half of what is spare, so that the first to ask does not get it all, and nothing if
 * the gain is not worth a frame. */
static int64_t draw(const gs_peer *peer, int64_t *spare, int64_t present, int64_t wanted) {
    int64_t drawn = GS_MIN(GS_MIN(wanted, peer->most_allowance) - present, *spare / 2);
    if (drawn < present / 4) return 0;
    *spare -= drawn;
    return drawn;
}

/* The gateway knows what the link to the peer can carry, and has a reserve to match. */
static void ask_gateway(gs_peer *peer, int64_t wanted) {
    wanted = GS_MIN(wanted, MAX_GRANTED_ALLOWANCE);
    if (GS_IS_PORTABLE || gs_grid.visiting || gs_peer_is_guest(peer) || peer->asking ||
        wanted <= peer->allowance || gs_now_ns() < peer->next_ask_ns)
        return;
    peer->asking = true;
    peer->next_ask_ns = gs_now_ns() + ASKING_INTERVAL_NS;
    gs_want_body body = {(uint32_t)peer->endpoint, (uint32_t)peer->allowance, (uint32_t)wanted};
    gs_link_send((gs_frame){.channel = GS_CHANNEL_CONTROL, .type = GS_WANT}, &body, sizeof body,
                 NULL, 0);
}

void gs_peer_on_grant(const gs_frame *frame) {
    gs_grant_body body;
    if (!gs_peer_read_body(frame, &body, sizeof body, NULL)) return;
    gs_peer *peer = gs_peer_find((int)body.sender);
    if (!peer || peer->lost) return;
    peer->asking = false;
    if (body.bytes == 0) return;
    peer->allowance += body.bytes;
    peer->most_allowance = GS_MAX(peer->most_allowance, peer->allowance);
    peer->credit_owed += body.bytes;
    gs_grid.spare_window += body.bytes;
    settle(peer);
}

void gs_peer_ran_dry(gs_peer *peer, int64_t bytes) {
    if (peer->lost) return;
    int64_t wanted = 2 * GS_MAX(peer->allowance, GS_MIN(bytes, MAX_GRANTED_ALLOWANCE));
    int64_t granted = draw(peer, &gs_grid.spare_credit, peer->allowance, wanted);
    peer->allowance += granted;
    peer->credit_owed += granted;
    if (granted) settle(peer);
    ask_gateway(peer, wanted);
}

void gs_peer_pull(gs_peer *peer, int64_t bytes) {
    if (peer->lost) return;
    peer->pulling += bytes;
    int64_t lent = peer->pulling ? draw(peer, &gs_grid.spare_window, window_of(peer), peer->pulling)
                                 : -peer->loan;
    if (lent < 0) gs_grid.spare_window -= lent;
    peer->loan += lent;
    peer->window_owed += lent;
    if (lent) settle(peer);
    if (peer->pulling > window_of(peer)) ask_gateway(peer, peer->pulling);
}

void gs_peer_lose(gs_peer *peer) {
    peer->lost = true;
    gs_grid.spare_credit += peer->allowance - peer->first_allowance;
    gs_grid.spare_window += peer->loan;
}

void gs_peer_forget(const gs_peer *peer) { gs_map_remove(&peers, GS_KEY(peer->endpoint)); }

bool gs_peer_read_body(const gs_frame *frame, void *body, size_t bytes, size_t *rest) {
    if (frame->length < bytes || (!rest && frame->length > bytes))
        return gs_peer_broke_protocol(frame, frame->length), false;
    gs_link_read(body, bytes);
    if (rest) *rest = frame->length - bytes;
    return true;
}

void gs_peer_broke_protocol(const gs_frame *frame, size_t unread) {
    if (!gs_grid.elastic || !gs_is_guest((int)frame->source))
        gs_die(1, "rank %d sent a malformed frame (channel %d, type %d, %u bytes)",
               gs_world_rank_of((int)frame->source), frame->channel, frame->type, frame->length);
    gs_link_read(NULL, unread);
    gs_expel(gs_peer_of((int)frame->source), "it sent a malformed frame");
}
