#include "p2p/internal.h"

#include <string.h>

#include "base/fail.h"
#include "base/grid.h"
#include "p2p/match.h"
#include "p2p/progress.h"
#include "p2p/remote.h"
#include "p2p/shadow.h"

void gs_internal_send(gs_request *send, int endpoint) {
    if (gs_is_local(endpoint))
        gs_shadow_send(send, endpoint);
    else
        gs_remote_send(send, endpoint);
}

void gs_internal_receive(gs_request *receive) {
    gs_match_receive(gs_queues_of(receive->envelope.context), receive);
}

static void free_copy(gs_request *send) {
    if (send->remote.peer) send->remote.peer->posted--;
    free(send->owner);
}

void gs_internal_post(const void *bytes, int64_t count, gs_envelope envelope, int endpoint) {
    void *copy = count ? memcpy(gs_alloc((size_t)count), bytes, (size_t)count) : NULL;
    gs_request *send = gs_request_new(gs_raw(copy, count, GS_UNKNOWN), NULL);
    send->envelope = envelope;
    gs_request_detach(send, free_copy, copy);
    gs_internal_send(send, endpoint);
    if (send->remote.peer) send->remote.peer->posted++;
}

static void count_down(gs_request *request) { ((gs_batch *)request->owner)->pending--; }

static gs_request *join(gs_batch *batch, gs_data data, gs_envelope envelope) {
    gs_request *request = gs_request_new(data, NULL);
    request->envelope = envelope;
    gs_request_detach(request, count_down, batch);
    batch->pending++;
    return request;
}

void gs_batch_send(gs_batch *batch, gs_data data, gs_envelope envelope, int endpoint) {
    gs_internal_send(join(batch, data, envelope), endpoint);
}

void gs_batch_receive(gs_batch *batch, gs_data data, gs_envelope envelope) {
    gs_internal_receive(join(batch, data, envelope));
}

void gs_batch_await(gs_batch *batch) {
    for (gs_patience patience = {0}; batch->pending > 0;) gs_idle(&patience);
}
