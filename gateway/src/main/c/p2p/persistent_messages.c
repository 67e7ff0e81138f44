/* Persistent sends and receives on a spanning communicator. */
#include "base/fail.h"
#include "p2p/address.h"
#include "p2p/persistent.h"

typedef int starter(const void *buffer, MPI_Count count, MPI_Datatype type, int peer, int tag,
                    MPI_Comm comm, MPI_Request *started);

typedef struct {
    gs_persistent persistent;
    starter *call;
    gs_data data;
    int peer, tag;
} message;

static int start(gs_persistent *persistent, gs_request **run) {
    const message *own = (message *)persistent;
    MPI_Request started;
    int error = own->call(own->data.base, own->data.count, own->data.type->handle, own->peer,
                          own->tag, persistent->comm->handle, &started);
    if (!error) *run = gs_request_adopt(started);
    return error;
}

static void release(gs_persistent *persistent) {
    gs_type_release(((message *)persistent)->data.type);
    free(persistent);
}

static int keep(starter *call, const void *buffer, MPI_Count count, MPI_Datatype type, int peer,
                int tag, gs_comm *comm, MPI_Request *handle) {
    gs_data data;
    int error = gs_data_describe(comm->handle, buffer, count, type, &data);
    if (error) return error;
    message *own = gs_alloc(sizeof *own);
    *own = (message){{.start = start, .release = release, .comm = comm}, call, data, peer, tag};
    gs_type_retain(data.type);
    *handle = gs_persistent_publish(&own->persistent);
    return MPI_SUCCESS;
}

static int keep_send(starter *call, const void *buffer, MPI_Count count, MPI_Datatype type, int to,
                     int tag, gs_comm *comm, MPI_Request *handle) {
    int rank = to,
        error = to == MPI_PROC_NULL ? MPI_SUCCESS : gs_check_destination(comm, &rank, tag);
    if (error) return error;
    if (to != MPI_PROC_NULL && (call == gs_Ibsend || !gs_comm_is_neighbour(comm, rank)))
        return keep(call, buffer, count, type, to, tag, comm, handle);
    int neighbour = to == MPI_PROC_NULL ? to : comm->members[rank].index;
    return (call == gs_Issend ? GS_LARGE(Ssend_init) : GS_LARGE(Send_init))(
        buffer, count, type, neighbour, tag, comm->handle, handle);
}

int gs_Send_init(const void *buffer, MPI_Count count, MPI_Datatype type, int to, int tag,
                 gs_comm *comm, MPI_Request *handle) {
    return keep_send(gs_Isend, buffer, count, type, to, tag, comm, handle);
}

int gs_Ssend_init(const void *buffer, MPI_Count count, MPI_Datatype type, int to, int tag,
                  gs_comm *comm, MPI_Request *handle) {
    return keep_send(gs_Issend, buffer, count, type, to, tag, comm, handle);
}

int gs_Bsend_init(const void *buffer, MPI_Count count, MPI_Datatype type, int to, int tag,
                  gs_comm *comm, MPI_Request *handle) {
    return keep_send(gs_Ibsend, buffer, count, type, to, tag, comm, handle);
}

int gs_Rsend_init(const void *buffer, MPI_Count count, MPI_Datatype type, int to, int tag,
                  gs_comm *comm, MPI_Request *handle) {
    return keep_send(gs_Irsend, buffer, count, type, to, tag, comm, handle);
}

static int start_receive(const void *buffer, MPI_Count count, MPI_Datatype type, int source,
                         int tag, MPI_Comm comm, MPI_Request *started) {
    return gs_Irecv((void *)buffer, count, type, source, tag, comm, started);
}

int gs_Recv_init(void *buffer, MPI_Count count, MPI_Datatype type, int source, int tag,
                 gs_comm *comm, MPI_Request *handle) {
    if (source == MPI_PROC_NULL)
        return GS_LARGE(Recv_init)(buffer, count, type, source, tag, comm->handle, handle);
    int error = gs_check_pattern(comm, source, tag, &(gs_envelope){0});
    return error ? error : keep(start_receive, buffer, count, type, source, tag, comm, handle);
}
