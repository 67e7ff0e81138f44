#include "p2p/request.h"

#include "base/errors.h"
#include "base/grid.h"
#include "base/map.h"
#include "comm/comm.h"
#include "p2p/match.h"
#include "p2p/persistent.h"

enum { UNUSED_TAG = 2 };

int gs_outstanding;

static gs_map published;
static gs_list polled, finished, retired;
/* Destroyed requests, each with the handle it had: making either anew costs as much as a message.
 */
static gs_list spare;
static int spare_count;
enum { MAX_SPARE = 1024 };

gs_request *gs_request_new(gs_data data, gs_comm *comm) {
    gs_node *node = gs_list_shift(&spare);
    spare_count -= node != NULL;
    gs_request *request = node ? GS_ITEM(node, gs_request, node) : gs_alloc(sizeof *request);
    MPI_Request handle = node ? request->handle : MPI_REQUEST_NULL;
    *request =
        (gs_request){.data = data, .comm = comm, .handle = handle, .inner = MPI_REQUEST_NULL};
    gs_type_retain(data.type);
    if (comm) gs_comm_retain(comm);
    return request;
}

gs_request *gs_request_empty(void) { return gs_request_new(gs_raw(NULL, 0, GS_UNKNOWN), NULL); }

void gs_request_expect(gs_request *request) {
    gs_outstanding += !request->needs_engine;
    request->needs_engine = true;
}

void gs_request_complete(gs_request *request) {
    request->done = true;
    request->cancel = NULL;
    gs_outstanding -= request->needs_engine;
    request->needs_engine = false;
    /* Callbacks wait for gs_requests_reap, so that none runs in the middle of a queue. */
    if (request->detached) gs_list_append(&finished, &request->node);
}

void gs_request_fail(gs_request *request, int error) {
    request->error = error;
    request->bytes = 0;
    gs_request_complete(request);
}

static void discard(gs_request *request) {
    if (request->handle != MPI_REQUEST_NULL) native.Request_free(&request->handle);
    free(request);
}

void gs_request_destroy(gs_request *request) {
    gs_comm *comm = request->comm;
    gs_type *type = request->data.type;
    free(request->staging);
    if (spare_count < MAX_SPARE) {
        gs_list_append(&spare, &request->node);
        spare_count++;
    } else {
        discard(request);
    }
    gs_type_release(type);
    if (comm) gs_comm_release(comm);
}

MPI_Request gs_request_placeholder(void) {
    MPI_Request handle;
    GS_MUST(native.Recv_init(NULL, 0, MPI_BYTE, 0, UNUSED_TAG, gs_grid.self, &handle));
    return handle;
}

static MPI_Request handle_of(const gs_request *request) {
    return request->persistent ? request->persistent->handle : request->handle;
}

MPI_Request gs_request_publish(gs_request *request) {
    if (handle_of(request) == MPI_REQUEST_NULL) request->handle = gs_request_placeholder();
    gs_map_put(&published, GS_KEY(handle_of(request)), request);
    return handle_of(request);
}

void gs_request_withdraw(gs_request *request) {
    gs_map_remove(&published, GS_KEY(handle_of(request)));
    request->persistent = NULL;
}

gs_request *gs_request_adopt(MPI_Request started) {
    gs_request *request = gs_request_find(started);
    if (request) return gs_request_withdraw(request), request;
    request = gs_request_empty();
    request->inner = started;
    request->status_is_native = true;
    return request;
}

gs_request *gs_request_find(MPI_Request handle) { return gs_map_get(&published, GS_KEY(handle)); }

bool gs_request_any(int count, const MPI_Request *handles) {
    for (int i = 0; handles && published.count && i < count; i++)
        if (gs_request_find(handles[i])) return true;
    return false;
}

void gs_request_detach(gs_request *request, void (*on_done)(gs_request *), void *owner) {
    request->detached = true;
    request->on_done = on_done;
    request->owner = owner;
    if (request->done)
        gs_list_append(&finished, &request->node);
    else if (request->inner != MPI_REQUEST_NULL)
        gs_request_follow(request);
}

void gs_request_follow(gs_request *request) {
    if (!request->detached) return;
    gs_request_expect(request);
    gs_list_append(&polled, &request->node);
}

static bool inner_is_done(gs_request *request) {
    int done = 0;
    gs_errors_muted = true;
    int error = native.Test(&request->inner, &done, &request->status);
    gs_errors_muted = false;
    if (error) request->error = error;
    return done || error;
}

static void finish_inner(gs_request *request) {
    if (request->is_receive && !request->status_is_native)
        gs_receive_close(request);
    else
        gs_request_complete(request);
}

bool gs_request_test(gs_request *request) {
    if (!request->done && request->inner != MPI_REQUEST_NULL && inner_is_done(request))
        finish_inner(request);
    return request->done;
}

bool gs_requests_are_polled(void) { return polled.first != NULL; }

bool gs_requests_poll(void) {
    bool any = false;
    GS_LIST_EACH (node, &polled) {
        gs_request *request = GS_ITEM(node, gs_request, node);
        if (!inner_is_done(request)) continue;
        gs_list_remove(&polled, node);
        finish_inner(request);
        any = true;
    }
    return any;
}

bool gs_requests_reap(void) {
    bool any = finished.first != NULL;
    for (gs_node *node; (node = gs_list_shift(&finished));) {
        gs_request *request = GS_ITEM(node, gs_request, node);
        if (request->on_done) request->on_done(request);
        if (request->comm)
            gs_list_append(&retired, node);
        else
            gs_request_destroy(request);
    }
    return any;
}

void gs_requests_retire(void) {
    for (gs_node *node; (node = gs_list_shift(&retired));)
        gs_request_destroy(GS_ITEM(node, gs_request, node));
}

void gs_requests_stop(void) {
    for (gs_node *node; (node = gs_list_shift(&spare));) discard(GS_ITEM(node, gs_request, node));
    spare_count = 0;
}
