#include "p2p/persistent.h"

#include "base/errors.h"
#include "comm/comm.h"

static gs_map by_handle;

MPI_Request gs_persistent_publish(gs_persistent *persistent) {
    gs_comm_retain(persistent->comm);
    persistent->handle = gs_request_placeholder();
    gs_map_put(&by_handle, GS_KEY(persistent->handle), persistent);
    return persistent->handle;
}

gs_persistent *gs_persistent_find(MPI_Request handle) {
    return gs_map_get(&by_handle, GS_KEY(handle));
}

void gs_persistent_free(gs_persistent *persistent) {
    gs_comm *comm = persistent->comm;
    gs_map_remove(&by_handle, GS_KEY(persistent->handle));
    native.Request_free(&persistent->handle);
    persistent->release(persistent);
    gs_comm_release(comm);
}

#ifdef GS_HAS_Start

int gs_Start(MPI_Request *handle) {
    gs_persistent *persistent = handle ? gs_persistent_find(*handle) : NULL;
    if (handle && gs_request_find(*handle))
        return gs_raise(persistent ? persistent->comm->handle : MPI_COMM_WORLD, MPI_ERR_REQUEST,
                        "the request is active already");
    if (!persistent) return native.Start(handle);
    gs_request *run;
    int error = persistent->start(persistent, &run);
    if (error) return error;
    run->persistent = persistent;
    gs_request_publish(run);
    return MPI_SUCCESS;
}

int gs_Startall(int count, MPI_Request handles[]) {
    if (count < 0 || !handles) return native.Startall(count, handles);
    int error = MPI_SUCCESS;
    for (int i = 0; i < count && !error; i++) error = gs_Start(&handles[i]);
    return error;
}

#endif
