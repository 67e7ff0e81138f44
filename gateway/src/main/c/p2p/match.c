#include "p2p/match.h"

#include "base/fail.h"
#include "base/map.h"
#include "p2p/local.h"

gs_list gs_watched_queues;
static gs_map by_context;

gs_queues *gs_queues_of(uint64_t context) {
    gs_queues *queues = gs_map_get(&by_context, context);
    if (queues) return queues;
    queues = gs_zeroed(1, sizeof *queues);
    queues->context = context;
    gs_map_put(&by_context, context, queues);
    return queues;
}

void gs_queues_forget(gs_queues *queues) {
    queues->comm = NULL;
    /* The sender of a message that was never received may still cancel it. */
    if (!queues->unexpected.first) free(gs_map_remove(&by_context, queues->context));
}

static bool matches(gs_envelope pattern, gs_envelope envelope) {
    return (pattern.source == GS_ANY || pattern.source == envelope.source) &&
           (pattern.tag == GS_ANY || pattern.tag == envelope.tag);
}

gs_message *gs_match_peek(const gs_queues *queues, gs_envelope pattern) {
    GS_LIST_EACH (node, &queues->unexpected) {
        gs_message *message = GS_ITEM(node, gs_message, node);
        if (matches(pattern, message->envelope)) return message;
    }
    return NULL;
}

void gs_match_take(gs_message *message) {
    gs_list_remove(&message->waiting_in->unexpected, &message->node);
    message->waiting_in = NULL;
}

static bool is_held(const gs_queues *queues, const gs_request *receive) {
    return queues->comm && gs_local_may_match(queues->comm, receive->envelope);
}

static void unpost(gs_request *receive) {
    gs_queues *queues = receive->posted_in;
    gs_list_remove(&queues->posted, &receive->node);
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

bool gs_match_arrival(gs_message *message) {
    gs_queues *queues = gs_queues_of(message->envelope.context);
    GS_LIST_EACH (node, &queues->posted) {
        gs_request *receive = GS_ITEM(node, gs_request, node);
        if (!matches(receive->envelope, message->envelope)) continue;
        unpost(receive);
        message->deliver(message, receive);
        return true;
    }
    message->waiting_in = queues;
    gs_list_append(&queues->unexpected, &message->node);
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
    receive->posted_in = queues;
    receive->cancel = cancel_posted;
    gs_list_append(&queues->posted, &receive->node);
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
