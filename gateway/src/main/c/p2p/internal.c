#include "p2p/internal.h"

#include <string.h>

#include "base/errors.h"
#include "base/grid.h"
#include "p2p/match.h"
#include "p2p/progress.h"
#include "p2p/remote.h"
#include "p2p/self.h"
#include "p2p/shadow.h"

static bool has_departed(uint64_t context, int endpoint) {
    const gs_queues *queues = gs_queues_find(context);
    const gs_comm *comm = queues ? queues->owner : NULL;
    return comm && comm->departed && comm->departed[gs_site_of(endpoint)];
}

void gs_internal_send(gs_request *send, int endpoint) {
    if (endpoint == gs_grid.endpoint)
        gs_self_send(send);
    else if (gs_is_local(endpoint))
        gs_shadow_send(send, endpoint);
    else if (gs_grid.separate && has_departed(send->envelope.context, endpoint))
        gs_request_fail(send, gs_lost_error);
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

static void count_down(gs_request *request) {
    gs_batch *batch = request->owner;
    batch->pending--;
    if (request->error) batch->error = request->error;
}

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
