#include "p2p/completion.h"

#include "base/errors.h"
#include "p2p/departure.h"
#include "p2p/peer.h"
#include "p2p/persistent.h"
#include "p2p/progress.h"
#include "p2p/status.h"

/* Null pointers are left for the site's MPI to complain about. */
static gs_request *ours(const MPI_Request *handle) {
    return handle ? gs_request_find(*handle) : NULL;
}

static int poll_native(MPI_Request *handle, MPI_Status *status, bool muted) {
    gs_tick();
    for (gs_patience patience = {0};; gs_idle_native(&patience)) {
        int done = 0;
        gs_errors_muted = muted;
        int error = native.Test(handle, &done, status);
        gs_errors_muted = false;
        if (done || error) return error;
    }
}

int gs_wait_native(MPI_Comm comm, MPI_Request *handle, MPI_Status *status) {
    int error = poll_native(handle, status, true);
    return error ? gs_raise_code(comm, error) : error;
}

int gs_wait_started(MPI_Comm comm, MPI_Request *handle, MPI_Status *status) {
    return ours(handle) ? gs_Wait(handle, status) : gs_wait_native(comm, handle, status);
}

static void raise_error_of(const gs_request *request) {
    MPI_Comm comm = request->comm ? request->comm->handle : MPI_COMM_WORLD;
    if (request->raise_error)
        request->raise_error(request);
    else if (request->error == gs_lost_error && request->comm)
        gs_raise_lost(request->comm, request->is_receive || request->remote.peer);
    else if (gs_peer_is_guest(request->remote.peer))
        gs_raise_mildly(comm, request->error);
    else
        gs_raise_code(comm, request->error);
}

int gs_request_finish(gs_request *request, MPI_Status *status) {
    gs_status_of(status, request);
    int error = request->error;
    if (error) raise_error_of(request);
    gs_request_destroy(request);
    return error;
}

int gs_handle_finish(MPI_Request *handle, MPI_Status *status) {
    gs_request *request = ours(handle);
    if (!request->persistent) *handle = MPI_REQUEST_NULL;
    gs_request_withdraw(request);
    return gs_request_finish(request, status);
}

int gs_Wait(MPI_Request *handle, MPI_Status *status) {
    gs_request *request = ours(handle);
    if (!request) return poll_native(handle, status, false);
    gs_request_await(request);
    return gs_handle_finish(handle, status);
}

static bool test_once(gs_request *request) {
    if (request->needs_engine)
        gs_progress();
    else
        gs_tick();
    if (gs_request_test(request)) return true;
    gs_missed();
    return false;
}

static int after_native_test(int error, const int *flag) {
    gs_tick();
    if (!error && !*flag) gs_missed();
    return error;
}

int gs_Test(MPI_Request *handle, int *flag, MPI_Status *status) {
    gs_request *request = ours(handle);
    if (!request || !flag) return after_native_test(native.Test(handle, flag, status), flag);
    return (*flag = test_once(request)) ? gs_handle_finish(handle, status) : MPI_SUCCESS;
}

int gs_Request_get_status(MPI_Request handle, int *flag, MPI_Status *status) {
    gs_request *request = ours(&handle);
    /* An empty status has no error; Open MPI 4 leaves whatever was there. */
    if (handle == MPI_REQUEST_NULL && status && status != MPI_STATUS_IGNORE)
        status->MPI_ERROR = MPI_SUCCESS;
    if (!request || !flag)
        return after_native_test(native.Request_get_status(handle, flag, status), flag);
    if ((*flag = test_once(request))) gs_status_of(status, request);
    return MPI_SUCCESS;
}

int gs_Cancel(MPI_Request *handle) {
    gs_request *request = ours(handle);
    if (!request)
        return handle && gs_persistent_find(*handle) ? MPI_SUCCESS : native.Cancel(handle);
    if (request->cancel) request->cancel(request);
    return MPI_SUCCESS;
}

int gs_Request_free(MPI_Request *handle) {
    gs_request *request = ours(handle);
    gs_persistent *persistent = handle ? gs_persistent_find(*handle) : NULL;
    if (!request && !persistent) return native.Request_free(handle);
    *handle = MPI_REQUEST_NULL;
    if (request) {
        gs_request_withdraw(request);
        if (request->done)
            gs_request_destroy(request);
        else
            gs_request_detach(request, NULL, NULL);
    }
    if (persistent) gs_persistent_free(persistent);
    return MPI_SUCCESS;
}
