#include "elastic/screen.h"

#include "base/grid.h"
#include "elastic/loose.h"
#include "elastic/losses.h"
#include "elastic/members.h"

static gs_list aside;
static gs_map closed;

/* The program's context, of which the internal one is the next. */
static uint64_t base_of(const gs_message *message) {
    return message->envelope.context & ~(uint64_t)1;
}

static gs_screening consume(gs_message *message) {
    gs_match_drop(message);
    return GS_CONSUMED;
}

static gs_screening refuse(gs_message *message, const char *why) {
    gs_expel(gs_peer_of(message->guest), why);
    return consume(message);
}

static bool is_notice(gs_envelope envelope) {
    return (envelope.context & 1) &&
           (envelope.tag == GS_REVOKE_TAG || envelope.tag == GS_WITHDRAW_TAG);
}

static bool is_from_member(const gs_comm *comm, const gs_message *message) {
    int rank = message->envelope.source;
    return comm->loose && gs_comm_has(comm, rank) && comm->members[rank].endpoint == message->guest;
}

gs_screening gs_screen(gs_message *message) {
    gs_envelope envelope = message->envelope;
    if (message->guest && envelope.context == GS_MEMBERS_CONTEXT)
        return gs_members_role()->hear(message->guest, envelope.tag)
                   ? consume(message)
                   : refuse(message, "it sent a report out of turn");
    if (gs_map_get(&closed, base_of(message))) return consume(message);
    if (!message->guest && !is_notice(envelope)) return GS_PASSED;

    const gs_queues *queues = gs_queues_find(base_of(message));
    if (!queues || !queues->comm) {
        gs_list_append(&aside, &message->among_all);
        return GS_SET_ASIDE;
    }
    if (message->guest && !is_from_member(queues->comm, message))
        return refuse(message, "it sent a message in the name of another rank");
    if (envelope.tag < 0 || (!(envelope.context & 1) && envelope.tag > INT32_MAX))
        return refuse(message, "it sent a message with an impossible tag");
    if (!is_notice(envelope)) return GS_PASSED;
    gs_loose_on_notice(queues->comm, envelope);
    return consume(message);
}

void gs_screen_open(uint64_t context) {
    GS_LIST_EACH (node, &aside) {
        gs_message *message = GS_ITEM(node, gs_message, among_all);
        if (base_of(message) != context) continue;
        gs_list_remove(&aside, node);
        gs_match_arrival(message);
    }
}

void gs_screen_close(uint64_t context) { gs_map_put(&closed, context, &closed); }

void gs_screen_forget(int lost_endpoint) {
    GS_LIST_EACH (node, &aside) {
        gs_message *message = GS_ITEM(node, gs_message, among_all);
        if (!message->guest || message->guest != lost_endpoint) continue;
        gs_list_remove(&aside, node);
        gs_match_drop(message);
    }
}
