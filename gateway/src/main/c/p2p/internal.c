#include "p2p/internal.h"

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
