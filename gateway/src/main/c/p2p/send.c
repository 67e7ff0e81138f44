#include "p2p/send.h"

#include "p2p/address.h"
#include "p2p/completion.h"
#include "p2p/internal.h"
#include "p2p/progress.h"

typedef struct {
    const void *buffer;
    MPI_Count count;
    MPI_Datatype type;
    int destination, tag;
    MPI_Comm handle;
    bool synchronous;
} arguments;

/* Makes the destination a native rank if the site's MPI can carry the message; else sets *spanning.
 */
static inline int route(MPI_Comm handle, int *destination, int tag, gs_comm **spanning) {
    gs_comm *comm = gs_comm_find(handle);
    *spanning = NULL;
    if (!comm || *destination == MPI_PROC_NULL) return MPI_SUCCESS;
    int error = gs_check_destination(comm, destination, tag);
    if (error) return error;
    if (gs_comm_is_neighbour(comm, *destination))
        *destination = comm->members[*destination].index;
    else
        *spanning = comm;
    return MPI_SUCCESS;
}

static gs_request *send_own(gs_comm *comm, gs_data data, int destination, int tag,
                            bool synchronous) {
    /* Only a send that can fail needs its communicator. */
    gs_request *send = gs_request_new(data, comm->loose || gs_grid.separate ? comm : NULL);
    send->envelope = (gs_envelope){.context = comm->context, .tag = tag, .source = comm->rank};
    send->synchronous = synchronous;
    gs_internal_send(send, comm->members[destination].endpoint);
    return send;
}

/* Starts either a native request or one of ours, and leaves *ours NULL in the first case. */
static inline int start(arguments call, MPI_Request *started, gs_request **ours) {
    gs_comm *spanning;
    *ours = NULL;
    int error = route(call.handle, &call.destination, call.tag, &spanning);
    if (error) return error;
    if (!spanning)
        return (call.synchronous ? GS_LARGE(Issend) : GS_LARGE(Isend))(
            call.buffer, call.count, call.type, call.destination, call.tag, call.handle, started);
    gs_data data;
    error = gs_data_describe(call.handle, call.buffer, call.count, call.type, &data);
    if (!error) *ours = send_own(spanning, data, call.destination, call.tag, call.synchronous);
    return error;
}

static inline int nonblocking(arguments call, MPI_Request *started) {
    gs_request *ours;
    int error = start(call, started, &ours);
    if (ours) *started = gs_request_publish(ours);
    return error;
}

static inline int blocking(arguments call) {
    MPI_Request started;
    gs_request *ours;
    int error = start(call, &started, &ours);
    if (error) return error;
    if (!ours) return gs_wait_native(call.handle, &started, MPI_STATUS_IGNORE);
    gs_request_await(ours);
    return gs_request_finish(ours, MPI_STATUS_IGNORE);
}

int gs_isend_packed(const char *bytes, int64_t count, gs_element element, int destination, int tag,
                    MPI_Comm handle, MPI_Request *started) {
    gs_comm *spanning;
    int error = route(handle, &destination, tag, &spanning);
    if (error) return error;
    if (spanning) {
        gs_data data = gs_raw((char *)bytes, count, element);
        *started = gs_request_publish(send_own(spanning, data, destination, tag, false));
        return MPI_SUCCESS;
    }
    gs_packed packed = gs_packed_of(count);
    error = native.Isend(bytes, packed.count, packed.type, destination, tag, handle, started);
    gs_packed_release(packed);
    return error;
}

int gs_Send(const void *buffer, MPI_Count count, MPI_Datatype type, int to, int tag,
            MPI_Comm comm) {
    return blocking((arguments){buffer, count, type, to, tag, comm, false});
}

int gs_Ssend(const void *buffer, MPI_Count count, MPI_Datatype type, int to, int tag,
             MPI_Comm comm) {
    return blocking((arguments){buffer, count, type, to, tag, comm, true});
}

int gs_Isend(const void *buffer, MPI_Count count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
             MPI_Request *started) {
    return nonblocking((arguments){buffer, count, type, to, tag, comm, false}, started);
}

int gs_Issend(const void *buffer, MPI_Count count, MPI_Datatype type, int to, int tag,
              MPI_Comm comm, MPI_Request *started) {
    return nonblocking((arguments){buffer, count, type, to, tag, comm, true}, started);
}

/* A ready send is a standard one: its receive may be held here, unknown to the site's MPI. */
int gs_Rsend(const void *buffer, MPI_Count count, MPI_Datatype type, int to, int tag,
             MPI_Comm comm) {
    return gs_Send(buffer, count, type, to, tag, comm);
}

int gs_Irsend(const void *buffer, MPI_Count count, MPI_Datatype type, int to, int tag,
              MPI_Comm comm, MPI_Request *started) {
    return gs_Isend(buffer, count, type, to, tag, comm, started);
}
