#include "elastic/losses.h"

#include <string.h>

#include "base/fail.h"
#include "base/grid.h"
#include "elastic/loose.h"
#include "elastic/screen.h"
#include "p2p/remote.h"

int gs_losses_heard;
bool gs_asked_to_leave, gs_job_is_over, gs_review_is_due;

static gs_list newly_lost;

bool gs_is_lost(int endpoint) {
    if (gs_job_is_over) return endpoint != gs_grid.endpoint;
    const gs_peer *peer = gs_is_guest(endpoint) ? gs_peer_find(endpoint) : NULL;
    return peer && peer->lost;
}

static void lose(gs_peer *peer) {
    if (peer->lost) return;
    gs_peer_lose(peer);
    gs_list_append(&newly_lost, &peer->among_lost);
    gs_review_is_due = true;
}

void gs_losses_on_lost(gs_peer *peer, const gs_frame *frame) {
    gs_link_read(NULL, frame->length);
    gs_losses_heard++;
    lose(peer);
}

void gs_losses_on_control(const gs_frame *frame) {
    gs_link_read(NULL, frame->length);
    gs_asked_to_leave |= frame->type == GS_LEAVE;
    if (frame->type != GS_OVER) return;
    gs_job_is_over = gs_review_is_due = true;
    gs_peers_each(lose);
}

void gs_expel(gs_peer *guest, const char *why) {
    /* One guest's word against another's counts for nothing, so a portable rank only shuns it. */
    if (!guest->lost && !gs_grid.visiting)
        gs_link_send(gs_peer_frame(guest, GS_EXPEL, 0), why, strlen(why), NULL, 0);
    lose(guest);
}

void gs_losses_review(void) {
    gs_review_is_due = false;
    for (gs_node *node; (node = gs_list_shift(&newly_lost));) {
        gs_peer *peer = GS_ITEM(node, gs_peer, among_lost);
        gs_remote_fail_sends(peer);
        gs_remote_fail_receives(peer);
        gs_screen_forget(peer->endpoint);
    }
    gs_loose_review();
}
