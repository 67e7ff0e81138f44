/* The receiver's side of a message from another site. */
#include <string.h>

#include "base/errors.h"
#include "base/map.h"
#include "elastic/losses.h"
#include "p2p/match.h"
#include "p2p/remote.h"

/* Credit would keep a guest's waiting messages well below the first limit, but a guest may ignore
 * it. When all guests' together pass the second, each gets only its fair part. */
enum {
    MAX_GUEST_BYTES = 4 << 20,
    ALL_GUESTS_BYTES = 256 << 20,
    FAIR_GUEST_BYTES = 1 << 20,
    RECORD_BYTES = 256
};

typedef struct {
    gs_message message;
    gs_peer *peer;
    uint32_t id;
    bool confirm, is_open;
    bool is_cut_short; /* its sender was lost before all of it had come */
    int64_t eager, arrived;
    int64_t overhead; /* credit that it holds besides its bytes */
    int64_t pulled;

    /* Until it is claimed, by a receive or a cancellation, `sink` is a buffer of its own. */
    bool claimed;
    gs_request *receive;
    char *sink;
    int64_t capacity;
} remote_message;

/* Messages that a later frame may name. */
static gs_map open_messages;

/* Notes what an unclaimed message takes, or gives back. */
static void hold(gs_peer *peer, int64_t bytes) {
    static int64_t of_all_guests;
    if (!gs_peer_is_guest(peer)) return;
    of_all_guests += bytes;
    peer->unmatched_bytes += bytes;
    int64_t limit = of_all_guests > ALL_GUESTS_BYTES ? FAIR_GUEST_BYTES : MAX_GUEST_BYTES;
    if (bytes > 0 && peer->unmatched_bytes > limit)
        gs_expel(peer, "its messages that nobody receives take too much memory");
}

static void close_if_whole(remote_message *arrival) {
    if (!arrival->claimed || arrival->arrived < GS_MAX(arrival->eager, arrival->capacity)) return;
    if (arrival->is_open) gs_map_remove(&open_messages, gs_peer_key(arrival->peer, arrival->id));
    if (arrival->pulled) gs_peer_pull(arrival->peer, -arrival->pulled);
    if (arrival->receive) gs_receive_close(arrival->receive);
    free(arrival);
}

static void claim(remote_message *arrival, gs_request *receive, char *sink, int64_t capacity) {
    int64_t early = GS_MIN(arrival->arrived, capacity);
    if (early > 0) memcpy(sink, arrival->sink, (size_t)early);
    free(arrival->sink);
    hold(arrival->peer, -RECORD_BYTES - arrival->capacity);
    arrival->claimed = true;
    arrival->receive = receive;
    arrival->sink = sink;
    arrival->capacity = capacity;
    gs_peer_repay(arrival->peer, arrival->overhead + arrival->arrived, 0);
    close_if_whole(arrival);
}

static void deliver(gs_message *message, gs_request *receive) {
    remote_message *arrival = (remote_message *)message;
    receive->remote.peer = arrival->peer;
    if (arrival->is_cut_short) {
        receive->envelope = message->envelope;
        gs_request_fail(receive, gs_lost_error);
        hold(arrival->peer, -RECORD_BYTES - arrival->capacity);
        free(arrival->sink);
        free(arrival);
        return;
    }
    char *sink = gs_receive_open(receive, message);
    arrival->pulled = GS_MAX(receive->bytes - GS_MAX(arrival->eager, arrival->arrived), 0);
    if (arrival->pulled) gs_peer_pull(arrival->peer, arrival->pulled);
    if (arrival->confirm && !arrival->peer->lost) {
        gs_position_body body = {.id = arrival->id, .bytes = (uint64_t)receive->bytes};
        gs_link_send(gs_peer_frame(arrival->peer, GS_MATCHED, 0), &body, sizeof body, NULL, 0);
    }
    claim(arrival, receive, sink, receive->bytes);
}

static void read_payload(remote_message *arrival, int64_t bytes, bool credited) {
    int64_t kept = GS_MIN(bytes, GS_MAX(arrival->capacity - arrival->arrived, 0));
    if (kept > 0) gs_link_read(arrival->sink + arrival->arrived, (size_t)kept);
    gs_link_read(NULL, (size_t)(bytes - kept));
    arrival->arrived += bytes;
    gs_peer_repay(arrival->peer, credited && arrival->claimed ? bytes : 0, credited ? 0 : bytes);
    close_if_whole(arrival);
}

/* A message is open if a later frame may name it. */
static bool opens(gs_envelope_body body, const gs_frame *frame) {
    return (frame->flags & GS_CONFIRM) || frame->length - sizeof body < body.total;
}

static bool is_sound(const gs_peer *peer, gs_envelope_body body, const gs_frame *frame) {
    return body.total <= (gs_peer_is_guest(peer) ? UINT32_MAX : (uint64_t)INT64_MAX) &&
           body.eager <= body.total && body.eager <= peer->allowance &&
           frame->length - sizeof body == (body.eager <= GS_INLINE_BYTES ? body.eager : 0) &&
           (body.eager == body.total || (frame->flags & GS_CONFIRM)) &&
           !(opens(body, frame) && gs_map_get(&open_messages, gs_peer_key(peer, body.id)));
}

void gs_remote_on_envelope(gs_peer *peer, const gs_frame *frame) {
    gs_envelope_body body;
    size_t inlined;
    if (!gs_peer_read_body(frame, &body, sizeof body, &inlined)) return;
    if (!is_sound(peer, body, frame)) {
        gs_peer_broke_protocol(frame, inlined);
        return;
    }
    bool credited = frame->flags & GS_CREDITED;
    remote_message *arrival = gs_alloc(sizeof *arrival);
    gs_envelope envelope = {body.context, body.tag, body.source, frame->flags & GS_FAILED};
    *arrival = (remote_message){.message = {.envelope = envelope,
                                            .bytes = (int64_t)body.total,
                                            .guest = gs_peer_is_guest(peer) ? peer->endpoint : 0,
                                            .deliver = deliver},
                                .peer = peer,
                                .id = body.id,
                                .eager = body.eager,
                                .overhead = credited ? GS_ENVELOPE_COST : 0,
                                .confirm = frame->flags & GS_CONFIRM,
                                .is_open = opens(body, frame)};
    if (arrival->is_open) gs_map_put(&open_messages, gs_peer_key(peer, body.id), arrival);
    if (!credited) gs_peer_repay(peer, 0, GS_ENVELOPE_COST);
    if (!credited || body.eager < body.total) gs_peer_ran_dry(peer, (int64_t)body.total);

    hold(peer, RECORD_BYTES);
    /* A match frees the message only if no eager bytes are to come. */
    if (!gs_match_arrival(&arrival->message) && body.eager > 0) {
        arrival->sink = gs_alloc(body.eager);
        arrival->capacity = body.eager;
        hold(peer, body.eager);
    }
    if (inlined > 0) read_payload(arrival, (int64_t)inlined, true);
}

static bool must_grow(const remote_message *arrival, int64_t bytes) {
    return !arrival->claimed && arrival->arrived + bytes > arrival->capacity;
}

/* The sender has got credit back, and sends the rest of a message without waiting for the match. */
static void make_room_for_rest(remote_message *arrival) {
    hold(arrival->peer, arrival->message.bytes - arrival->capacity);
    arrival->capacity = arrival->message.bytes;
    arrival->sink = gs_resize(arrival->sink, (size_t)arrival->capacity, 1);
}

void gs_remote_on_data(gs_peer *peer, const gs_frame *frame) {
    gs_position_body body;
    size_t rest;
    if (!gs_peer_read_body(frame, &body, sizeof body, &rest)) return;
    int64_t bytes = (int64_t)rest;
    bool credited = frame->flags & GS_CREDITED;
    remote_message *arrival = gs_map_get(&open_messages, gs_peer_key(peer, body.id));
    if (!arrival && credited) {
        /* It crossed our answer that the message is cancelled, truncated or empty. */
        gs_link_read(NULL, (size_t)bytes);
        gs_peer_repay(peer, GS_ENVELOPE_COST + bytes, 0);
        return;
    }
    if (!arrival || body.bytes != (uint64_t)arrival->arrived ||
        bytes > arrival->message.bytes - arrival->arrived || !(credited || arrival->claimed) ||
        (must_grow(arrival, bytes) && arrival->message.bytes > peer->allowance)) {
        gs_peer_broke_protocol(frame, rest);
        return;
    }
    if (must_grow(arrival, bytes)) make_room_for_rest(arrival);
    int64_t push_cost = credited && arrival->arrived >= arrival->eager ? GS_ENVELOPE_COST : 0;
    if (arrival->claimed)
        gs_peer_repay(peer, push_cost, 0);
    else
        arrival->overhead += push_cost;
    /* Another loan may have been recalled since this message was matched. */
    if (!credited) gs_peer_pull(peer, 0);
    read_payload(arrival, bytes, credited);
}

/* A message that is already matched needs no answer: MATCHED tells the sender that it was late. */
void gs_remote_on_cancel(gs_peer *peer, const gs_frame *frame) {
    uint32_t id;
    if (!gs_peer_read_body(frame, &id, sizeof id, NULL)) return;
    remote_message *arrival = gs_map_get(&open_messages, gs_peer_key(peer, id));
    if (!arrival || !arrival->message.waiting_in) return;
    gs_match_take(&arrival->message);
    gs_link_send(gs_peer_frame(peer, GS_CANCELLED, 0), &id, sizeof id, NULL, 0);
    claim(arrival, NULL, NULL, 0);
}

void gs_remote_fail_receives(gs_peer *peer) {
    for (size_t at = 0; gs_peer_next_key(&open_messages, peer, &at);) {
        remote_message *arrival = gs_map_remove(&open_messages, open_messages.slots[at].key);
        arrival->is_open = false;
        arrival->is_cut_short = arrival->arrived < arrival->message.bytes;
        if (!arrival->claimed) continue;
        if (arrival->receive) gs_request_fail(arrival->receive, gs_lost_error);
        free(arrival);
    }
}
