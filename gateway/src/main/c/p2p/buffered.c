/* Buffered sends. The copy lives on the heap and only counts against the attached buffer, which
 * stays with the site's MPI. They go through here on every communicator, since a native
 * MPI_Buffer_detach would wait for them without letting other sites' messages move. */
#include "base/errors.h"
#include "comm/comm.h"
#include "p2p/progress.h"
#include "p2p/send.h"

static int64_t attached, in_use;
static int sends;

static void release(gs_request *send) {
    gs_blob *copy = send->owner;
    in_use -= copy->size;
    sends--;
    free(copy);
}

/* The request is ours or native; either way the engine sees it through. */
static void hand_over(MPI_Request started, gs_blob *copy) {
    in_use += copy->size;
    sends++;
    gs_request_detach(gs_request_adopt(started), release, copy);
}

int gs_Bsend(const void *buffer, MPI_Count count, MPI_Datatype type, int to, int tag,
             MPI_Comm comm) {
    /* Without a buffer of the process, the communicator may have one of its own. */
    if (to == MPI_PROC_NULL || (!attached && !gs_comm_find(comm)))
        return GS_LARGE(Bsend)(buffer, count, type, to, tag, comm);
    gs_data data;
    int error = gs_data_describe(comm, buffer, count, type, &data);
    if (error) return error;
    int64_t bytes = gs_bytes(data);
    if (sends) gs_progress();
    if (!attached || bytes > attached - in_use)
        return gs_raise(comm, MPI_ERR_BUFFER,
                        "%lld bytes do not fit the attached buffer's free %lld", (long long)bytes,
                        (long long)(attached - in_use));
    gs_blob *copy = gs_alloc(sizeof *copy + (size_t)bytes);
    *copy = (gs_blob){(char *)(copy + 1), bytes};
    gs_pack(data, copy->bytes);
    MPI_Request started;
    error = gs_isend_packed(copy->bytes, bytes, data.type->element, to, tag, comm, &started);
    if (error)
        free(copy);
    else
        hand_over(started, copy);
    return error;
}

int gs_Ibsend(const void *buffer, MPI_Count count, MPI_Datatype type, int to, int tag,
              MPI_Comm comm, MPI_Request *started) {
    int error = gs_Bsend(buffer, count, type, to, tag, comm);
    if (error) return error;
    gs_request *done = gs_request_empty();
    gs_request_complete(done);
    *started = gs_request_publish(done);
    return MPI_SUCCESS;
}

static int note_attached(int error, const void *buffer, int64_t size) {
#ifdef MPI_BUFFER_AUTOMATIC
    if (buffer == MPI_BUFFER_AUTOMATIC) size = INT64_MAX;
#endif
    (void)buffer;
    if (!error) attached = size;
    return error;
}

static void await_sends(void) {
    for (gs_patience patience = {0}; sends > 0;) gs_idle(&patience);
}

int gs_Buffer_attach(void *buffer, int size) {
    return note_attached(native.Buffer_attach(buffer, size), buffer, size);
}

int gs_Buffer_detach(void *address, int *size) {
    await_sends();
    return note_attached(native.Buffer_detach(address, size), NULL, 0);
}

#if MPI_VERSION >= 4
int gs_Buffer_attach_c(void *buffer, MPI_Count size) {
    return note_attached(native.Buffer_attach_c(buffer, size), buffer, size);
}

int gs_Buffer_detach_c(void *address, MPI_Count *size) {
    await_sends();
    return note_attached(native.Buffer_detach_c(address, size), NULL, 0);
}
#endif

#ifdef MPI_BUFFER_AUTOMATIC
int gs_Buffer_flush(void) {
    await_sends();
    return native.Buffer_flush();
}
#endif
