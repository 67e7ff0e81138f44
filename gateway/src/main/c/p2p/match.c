#include "p2p/match.h"

#include "base/errors.h"
#include "base/grid.h"
#include "elastic/loose.h"
#include "elastic/screen.h"
#include "p2p/departure.h"
#include "p2p/local.h"

typedef struct {
    gs_list posted, unexpected;
} sender;

gs_list gs_watched_queues;
static gs_map by_context;

gs_queues *gs_queues_find(uint64_t context) { return gs_map_get(&by_context, context); }

gs_queues *gs_queues_of(uint64_t context) {
    gs_queues *queues = gs_queues_find(context);
    if (queues) return queues;
    queues = gs_zeroed(1, sizeof *queues);
    queues->context = context;
    gs_map_put(&by_context, context, queues);
    return queues;
}

void gs_queues_forget(gs_queues *queues) {
    queues->comm = queues->owner = NULL;
    /* The sender of a message that was never received may still cancel it. */
    if (queues->unexpected.first) return;
    gs_map_destroy(&queues->senders);
    free(gs_map_remove(&by_context, queues->context));
}

static sender *sender_in(gs_queues *queues, int source) {
    sender *found = gs_map_get(&queues->senders, GS_KEY(source));
    if (!found) gs_map_put(&queues->senders, GS_KEY(source), found = gs_zeroed(1, sizeof *found));
    return found;
}

static gs_list *posted_from(gs_queues *queues, int source) {
    return source == GS_ANY ? &queues->wildcards : &sender_in(queues, source)->posted;
}

static bool tags_match(int64_t wanted, int64_t tag) { return wanted == GS_ANY || wanted == tag; }

gs_message *gs_match_peek(gs_queues *queues, gs_envelope pattern) {
    if (!queues->unexpected.first) return NULL;
    bool any = pattern.source == GS_ANY;
    const gs_list *list =
        any ? &queues->unexpected : &sender_in(queues, pattern.source)->unexpected;
    GS_LIST_EACH (node, list) {
        gs_message *message =
            any ? GS_ITEM(node, gs_message, among_all) : GS_ITEM(node, gs_message, among_senders);
        if (tags_match(pattern.tag, message->envelope.tag)) return message;
    }
    return NULL;
}

void gs_match_take(gs_message *message) {
    gs_queues *queues = message->waiting_in;
    gs_list_remove(&queues->unexpected, &message->among_all);
    gs_list_remove(&sender_in(queues, message->envelope.source)->unexpected,
                   &message->among_senders);
    message->waiting_in = NULL;
}

static bool is_held(const gs_queues *queues, const gs_request *receive) {
    return queues->comm && gs_local_may_match(queues->comm, receive->envelope);
}

static void unpost(gs_request *receive) {
    gs_queues *queues = receive->posted_in;
    gs_list_remove(posted_from(queues, receive->envelope.source), &receive->node);
    if (is_held(queues, receive) && --queues->held == 0)
        gs_list_remove(&gs_watched_queues, &queues->watched);
    receive->posted_in = NULL;
    receive->cancel = NULL;
}

static void cancel_posted(gs_request *receive) {
    unpost(receive);
    receive->cancelled = true;
    gs_request_complete(receive);
}

static gs_request *first_for_tag(const gs_list *posted, int64_t tag) {
    GS_LIST_EACH (node, posted) {
        gs_request *receive = GS_ITEM(node, gs_request, node);
        if (tags_match(receive->envelope.tag, tag)) return receive;
    }
    return NULL;
}

void gs_match_drop(gs_message *message) {
    gs_request *nowhere = gs_request_empty();
    nowhere->is_receive = true;
    gs_request_detach(nowhere, NULL, NULL);
    message->deliver(message, nowhere);
}

void gs_match_drop_from_now_on(gs_queues *queues) {
    queues->drops = true;
    while (queues->unexpected.first) {
        gs_message *message = GS_ITEM(queues->unexpected.first, gs_message, among_all);
        gs_match_take(message);
        gs_match_drop(message);
    }
}

bool gs_match_is_hopeless(const gs_queues *queues, gs_envelope *pattern) {
    if (queues->loose) return gs_loose_is_hopeless(queues, pattern);
    return queues->owner && queues->owner->departed && gs_departure_bars(queues->owner, pattern);
}

static void fail_hopeless_in(gs_queues *queues, gs_list *posted) {
    GS_LIST_EACH (node, posted) {
        gs_request *receive = GS_ITEM(node, gs_request, node);
        gs_envelope blamed = receive->envelope;
        if (!gs_match_is_hopeless(queues, &blamed)) continue;
        unpost(receive);
        receive->envelope = blamed;
        gs_request_fail(receive, gs_lost_error);
    }
}

void gs_match_fail_hopeless(gs_queues *queues) {
    fail_hopeless_in(queues, &queues->wildcards);
    size_t at = 0;
    for (sender *from; (from = gs_map_next(&queues->senders, &at));)
        fail_hopeless_in(queues, &from->posted);
}

bool gs_match_arrival(gs_message *message) {
    gs_screening screening = gs_grid.elastic ? gs_screen(message) : GS_PASSED;
    if (screening != GS_PASSED) return screening == GS_CONSUMED;
    gs_queues *queues = gs_queues_of(message->envelope.context);
    sender *from = sender_in(queues, message->envelope.source);
    gs_request *receive = first_for_tag(&from->posted, message->envelope.tag);
    gs_request *wildcard = first_for_tag(&queues->wildcards, message->envelope.tag);
    if (wildcard && (!receive || wildcard->posting < receive->posting)) receive = wildcard;
    if (receive) {
        unpost(receive);
        message->deliver(message, receive);
        return true;
    }
    if (queues->drops) return gs_match_drop(message), true;
    message->waiting_in = queues;
    gs_list_append(&queues->unexpected, &message->among_all);
    gs_list_append(&from->unexpected, &message->among_senders);
    return false;
}

void gs_match_receive(gs_queues *queues, gs_request *receive) {
    receive->is_receive = true;
    gs_request_expect(receive);
    gs_message *message = gs_match_peek(queues, receive->envelope);
    if (message) {
        gs_match_take(message);
        message->deliver(message, receive);
        return;
    }
    if (gs_match_is_hopeless(queues, &receive->envelope)) {
        gs_request_fail(receive, gs_lost_error);
        return;
    }
    receive->posted_in = queues;
    receive->cancel = cancel_posted;
    receive->posting = queues->postings++;
    gs_list_append(posted_from(queues, receive->envelope.source), &receive->node);
    if (is_held(queues, receive) && queues->held++ == 0)
        gs_list_append(&gs_watched_queues, &queues->watched);
}

char *gs_receive_open(gs_request *receive, const gs_message *message) {
    receive->envelope = message->envelope;
    if (receive->blob) {
        *receive->blob = (gs_blob){gs_alloc((size_t)message->bytes), message->bytes};
        receive->bytes = message->bytes;
        return receive->blob->bytes;
    }
    receive->bytes = GS_MIN(message->bytes, gs_bytes(receive->data));
    if (receive->bytes < message->bytes) receive->error = MPI_ERR_TRUNCATE;
    if (receive->data.type->dense) return receive->data.base;
    return receive->staging = gs_alloc((size_t)receive->bytes);
}

void gs_receive_close(gs_request *receive) {
    if (receive->staging) {
        int error = gs_unpack(receive->staging, receive->bytes, receive->data);
        if (!receive->error) receive->error = error;
        free(receive->staging);
        receive->staging = NULL;
    }
    gs_request_complete(receive);
}
