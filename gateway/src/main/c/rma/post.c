#include "rma/post.h"

#include <string.h>

#include "base/fail.h"
#include "comm/comm.h"
#include "p2p/internal.h"

enum { FIRST_CAPACITY = 128 };

void *gs_draft_extend(gs_draft *draft, int64_t bytes) {
    int64_t start = draft->size;
    draft->size += gs_padded(bytes);
    if (draft->size > draft->capacity) {
        draft->capacity = GS_MAX(GS_MIN(2 * draft->capacity, GS_BATCH_BYTES), FIRST_CAPACITY);
        draft->capacity = GS_MAX(draft->capacity, draft->size);
        draft->bytes = gs_resize(draft->bytes, (size_t)draft->capacity, 1);
    }
    if (bytes > 0) memset(draft->bytes + draft->size - 8, 0, 8);
    return draft->bytes + start;
}

/* The tags lie above those of the window's collectives, which share the context. */
static gs_request *request_on(gs_route route, int source, gs_data data) {
    gs_request *request = gs_request_new(data, NULL);
    request->envelope =
        (gs_envelope){.context = gs_comm_internal_context(route.comm),
                      .tag = INT64_C(1) << 62 | (int64_t)route.tag << 56 | (int64_t)route.number,
                      .source = source};
    gs_request_detach(request, route.on_done, route.owner);
    return request;
}

void gs_post_send(gs_route route, gs_data data) {
    gs_internal_send(request_on(route, route.comm->rank, data),
                     route.comm->members[route.rank].endpoint);
}

void gs_post_failure(gs_route route) {
    gs_request *send = request_on(route, route.comm->rank, gs_raw(NULL, 0, GS_UNKNOWN));
    send->envelope.failed = true;
    gs_internal_send(send, route.comm->members[route.rank].endpoint);
}

gs_request *gs_post_receive(gs_route route, gs_data data) {
    gs_request *receive = request_on(route, route.rank, data);
    gs_internal_receive(receive);
    return receive;
}

gs_request *gs_post_receive_blob(gs_route route, gs_blob *blob) {
    gs_request *receive = request_on(route, route.rank, gs_raw(NULL, 0, GS_UNKNOWN));
    *(receive->blob = blob) = (gs_blob){0};
    gs_internal_receive(receive);
    return receive;
}

_Noreturn void gs_post_malformed(const gs_comm *comm, int rank, const char *what) {
    gs_die(1, "rank %d sent a malformed %s for a window",
           gs_world_rank_of(comm->members[rank].endpoint), what);
}
