/* The sender's side of a message to another site. */
#include "base/errors.h"
#include "base/map.h"
#include "p2p/remote.h"

/* Chunks end on a multiple of every element's size, which compression relies on. */
enum { ALIGNMENT = 16, MIN_CHUNK_BYTES = 4096 };

/* Messages of the sizes that MPIs send eagerly are pushed however small the allowance is now. */
enum { ALWAYS_PUSHED_BYTES = 64 * 1024 };

/* Sends that wait for MATCHED or CANCELLED. */
static gs_map unconfirmed;
/* Stands there for a send that was pushed whole, and is complete. */
static gs_request pushed;

static const char *payload_of(const gs_request *send) {
    return send->staging ? send->staging : send->data.base;
}

static void send_chunk(gs_request *send, int64_t bytes, uint8_t flags) {
    gs_frame frame = gs_peer_frame(send->remote.peer, GS_DATA, GS_BULK | flags);
    frame.element = (uint8_t)send->data.type->element;
    gs_position_body body = {.id = send->remote.id, .bytes = (uint64_t)send->remote.sent};
    gs_link_send(frame, &body, sizeof body, payload_of(send) + send->remote.sent, (size_t)bytes);
    send->remote.sent += bytes;
}

/* The last eighth of the credit is for small messages, which programs expect not to wait. */
static int64_t reserve_from(const gs_peer *peer, int64_t bytes) {
    return bytes > GS_INLINE_BYTES ? peer->most_credit / 8 : 0;
}

/* How many bytes may go before the match, or -1 if credit does not even pay for the envelope. */
static int64_t eager_bytes(const gs_peer *peer, int64_t bytes) {
    int64_t available = peer->credit - GS_ENVELOPE_COST;
    if (bytes <= available - reserve_from(peer, bytes)) return bytes;
    int64_t part = (available - peer->most_credit / 4) & -ALIGNMENT;
    return part > GS_INLINE_BYTES ? part : -1;
}

static void ask_to_cancel(gs_request *send) {
    send->cancel = NULL;
    gs_link_send(gs_peer_frame(send->remote.peer, GS_CANCEL, 0), &send->remote.id,
                 sizeof send->remote.id, NULL, 0);
}

static bool can_announce(const gs_peer *peer, const gs_request *send) {
    return peer->window > 0 || eager_bytes(peer, send->bytes) >= 0;
}

static void announce(gs_peer *peer, gs_request *send) {
    int64_t eager = eager_bytes(peer, send->bytes);
    bool credited = eager >= 0, whole = eager == send->bytes, confirm = send->synchronous || !whole;
    eager = GS_MAX(eager, 0);
    *(credited ? &peer->credit : &peer->window) -= GS_ENVELOPE_COST + eager;
    send->remote.id = peer->next_id++;

    gs_frame frame = gs_peer_frame(peer, GS_ENVELOPE,
                                   (credited ? GS_CREDITED : 0) | (confirm ? GS_CONFIRM : 0) |
                                       (send->envelope.failed ? GS_FAILED : 0));
    frame.element = (uint8_t)send->data.type->element;
    gs_envelope_body body = {.context = send->envelope.context,
                             .tag = send->envelope.tag,
                             .total = (uint64_t)send->bytes,
                             .eager = (uint32_t)eager,
                             .id = send->remote.id,
                             .source = send->envelope.source};
    send->remote.sent = eager <= GS_INLINE_BYTES ? eager : 0;
    gs_link_send(frame, &body, sizeof body, payload_of(send), (size_t)send->remote.sent);
    while (send->remote.sent < eager)
        send_chunk(send, GS_MIN(eager - send->remote.sent, GS_CHUNK_BYTES), GS_CREDITED);
    send->remote.pushable =
        !whole && send->bytes <= GS_MAX(peer->most_credit / 2, ALWAYS_PUSHED_BYTES);
    if (send->remote.pushable) gs_list_append(&peer->pushable, &send->node);

    if (confirm) {
        send->cancel = ask_to_cancel;
        gs_map_put(&unconfirmed, gs_peer_key(peer, send->remote.id), send);
    } else {
        gs_request_complete(send);
    }
}

static gs_request *first_of(const gs_list *list) {
    return list->first ? GS_ITEM(list->first, gs_request, node) : NULL;
}

/* Each pushed frame costs as much as an envelope, so credit also bounds the number of messages. */
static int64_t push_cost(const gs_request *send) {
    int64_t rest = send->bytes - send->remote.sent;
    return rest + GS_MAX((rest + GS_CHUNK_BYTES - 1) / GS_CHUNK_BYTES, 1) * GS_ENVELOPE_COST;
}

/* Credit has come, so messages that lacked it go as if they had had it. Otherwise each would cost
 * its receiver a round trip, and two ranks that both send first would wait for each other. */
static void push(gs_peer *peer) {
    gs_request *send;
    while ((send = first_of(&peer->pushable)) &&
           push_cost(send) <= peer->credit - reserve_from(peer, send->bytes)) {
        gs_list_shift(&peer->pushable);
        send->remote.pushable = false;
        peer->credit -= push_cost(send);
        do send_chunk(send, GS_MIN(send->bytes - send->remote.sent, GS_CHUNK_BYTES), GS_CREDITED);
        while (send->remote.sent < send->bytes);
        bool awaits_cancellation = !send->cancel;
        if (send->synchronous || awaits_cancellation) continue;
        gs_map_put(&unconfirmed, gs_peer_key(peer, send->remote.id), &pushed);
        gs_request_complete(send);
    }
}

/* Envelopes go first, and pulled messages take turns, so a huge one holds up no other. */
static void pump(gs_peer *peer) {
    gs_request *send;
    while ((send = first_of(&peer->unannounced)) && can_announce(peer, send)) {
        gs_list_shift(&peer->unannounced);
        announce(peer, send);
    }
    while (peer->window > 0 && (send = first_of(&peer->pulled))) {
        gs_list_shift(&peer->pulled);
        int64_t room = GS_MAX(peer->window & -ALIGNMENT, MIN_CHUNK_BYTES);
        int64_t bytes = GS_MIN(send->bytes - send->remote.sent, GS_MIN(room, GS_CHUNK_BYTES));
        peer->window -= bytes;
        send_chunk(send, bytes, 0);
        if (send->remote.sent < send->bytes)
            gs_list_append(&peer->pulled, &send->node);
        else
            gs_request_complete(send);
    }
}

static void cancel_unannounced(gs_request *send) {
    gs_list_remove(&send->remote.peer->unannounced, &send->node);
    send->cancelled = true;
    gs_request_complete(send);
}

void gs_remote_send(gs_request *send, int endpoint) {
    gs_peer *peer = send->remote.peer = gs_peer_of(endpoint);
    send->bytes = gs_bytes(send->data);
    if (!send->data.type->dense) gs_pack(send->data, send->staging = gs_alloc((size_t)send->bytes));
    /* A rank that only sends never waits, so returned credit may still be unread. */
    if (eager_bytes(peer, send->bytes) < send->bytes) gs_remote_progress();
    if (peer->lost) {
        gs_request_fail(send, gs_lost_error);
        return;
    }
    gs_request_expect(send);
    send->cancel = cancel_unannounced;
    gs_list_append(&peer->unannounced, &send->node);
    pump(peer);
}

/* NULL if there is none. */
static gs_request *take_unconfirmed(gs_peer *peer, uint32_t id) {
    gs_request *send = gs_map_remove(&unconfirmed, gs_peer_key(peer, id));
    if (!send) return NULL;
    if (send->remote.pushable) gs_list_remove(&peer->pushable, &send->node);
    send->cancel = NULL;
    return send;
}

void gs_remote_on_matched(gs_peer *peer, const gs_frame *frame) {
    gs_position_body body;
    if (!gs_peer_read_body(frame, &body, sizeof body, NULL)) return;
    gs_request *send = take_unconfirmed(peer, body.id);
    if (!send) gs_peer_broke_protocol(frame, 0);
    if (!send || send == &pushed) return;
    send->bytes = (int64_t)GS_MIN((uint64_t)send->bytes, body.bytes);
    if (send->remote.sent >= send->bytes) {
        gs_request_complete(send);
    } else {
        gs_list_append(&peer->pulled, &send->node);
        pump(peer);
    }
}

void gs_remote_on_cancelled(gs_peer *peer, const gs_frame *frame) {
    uint32_t id;
    if (!gs_peer_read_body(frame, &id, sizeof id, NULL)) return;
    const gs_request *asked = gs_map_get(&unconfirmed, gs_peer_key(peer, id));
    if (!asked || asked == &pushed || asked->cancel) {
        gs_peer_broke_protocol(frame, 0);
        return;
    }
    gs_request *send = take_unconfirmed(peer, id);
    send->cancelled = true;
    gs_request_complete(send);
}

void gs_remote_on_credit(gs_peer *peer, const gs_frame *frame) {
    gs_credit_body body;
    if (!gs_peer_read_body(frame, &body, sizeof body, NULL)) return;
    peer->credit += body.credit;
    peer->window += body.window;
    peer->most_credit = GS_MAX(peer->most_credit, peer->credit);
    push(peer);
    pump(peer);
}

static void fail_all(gs_list *sends) {
    for (gs_node *node; (node = gs_list_shift(sends));)
        gs_request_fail(GS_ITEM(node, gs_request, node), gs_lost_error);
}

void gs_remote_fail_sends(gs_peer *peer) {
    for (size_t at = 0; gs_peer_next_key(&unconfirmed, peer, &at);) {
        gs_request *send = take_unconfirmed(peer, (uint32_t)unconfirmed.slots[at].key);
        if (send != &pushed) gs_request_fail(send, gs_lost_error);
    }
    fail_all(&peer->unannounced);
    fail_all(&peer->pulled);
}

static bool has_queued(const gs_peer *peer) {
    return peer->unannounced.first || peer->pulled.first;
}

bool gs_remote_is_sending(void) {
    size_t at = 0;
    for (const gs_request *send; (send = gs_map_next(&unconfirmed, &at));)
        if (send != &pushed) return true;
    return gs_peers_any(has_queued);
}
