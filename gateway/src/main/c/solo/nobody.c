/* The communication that libgridspan leaves to a site's MPI even when it has one rank: with
 * MPI_PROC_NULL, with a wrong communicator, and the empty message behind a matched probe's handle.
 */
#include "base/errors.h"
#include "solo/comm.h"
#include "solo/handle.h"
#include "solo/request.h"
#include "solo/type.h"

static gs_map messages;

static struct {
    void *buffer;
    int size;
} attached;

int solo_Send(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm) {
    (void)to;
    int error = solo_check_data(comm, buffer, count, type);
    return error || tag >= 0 ? error : gs_raise(comm, MPI_ERR_TAG, "tag %d is negative", tag);
}

int solo_Isend(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
               MPI_Request *request) {
    int error = solo_Send(buffer, count, type, to, tag, comm);
    if (!error) *request = SOLO_REQUEST_DONE;
    return error;
}

int solo_Recv(void *buffer, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
              MPI_Status *status) {
    solo_status_empty(status, MPI_PROC_NULL);
    return solo_Send(buffer, count, type, from, tag == MPI_ANY_TAG ? 0 : tag, comm);
}

int solo_Irecv(void *buffer, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
               MPI_Request *request) {
    if (!request) return gs_raise(comm, MPI_ERR_ARG, "the request's address is null");
    return solo_Isend(buffer, count, type, from, tag == MPI_ANY_TAG ? 0 : tag, comm, request);
}

int solo_Ibarrier(MPI_Comm comm, MPI_Request *request) {
    return solo_Isend(NULL, 0, MPI_BYTE, MPI_PROC_NULL, 0, comm, request);
}

int solo_Iprobe(int from, int tag, MPI_Comm comm, int *flag, MPI_Status *status) {
    *flag = from == MPI_PROC_NULL;
    return solo_Recv(NULL, 0, MPI_BYTE, from, tag, comm, status);
}

int solo_Improbe(int from, int tag, MPI_Comm comm, int *flag, MPI_Message *message,
                 MPI_Status *status) {
    *message = from == MPI_PROC_NULL ? MPI_MESSAGE_NO_PROC : MPI_MESSAGE_NULL;
    return solo_Iprobe(from, tag, comm, flag, status);
}

int solo_Mprobe(int from, int tag, MPI_Comm comm, MPI_Message *message, MPI_Status *status) {
    *message = solo_handle_new(&messages, &messages);
    return solo_Recv(NULL, 0, MPI_BYTE, from, tag, comm, status);
}

int solo_Mrecv(void *buffer, int count, MPI_Datatype type, MPI_Message *message,
               MPI_Status *status) {
    if (!message ||
        (*message != MPI_MESSAGE_NO_PROC && !gs_map_remove(&messages, GS_KEY(*message))))
        return gs_raise(MPI_COMM_WORLD, MPI_ERR_ARG, "the message is null, unknown or received");
    *message = MPI_MESSAGE_NULL;
    return solo_Recv(buffer, count, type, MPI_PROC_NULL, 0, MPI_COMM_WORLD, status);
}

int solo_Imrecv(void *buffer, int count, MPI_Datatype type, MPI_Message *message,
                MPI_Request *request) {
    int error = solo_Mrecv(buffer, count, type, message, MPI_STATUS_IGNORE);
    if (!error) *request = SOLO_REQUEST_DONE;
    return error;
}

int solo_Buffer_attach(void *buffer, int size) {
    if (size < 0) return gs_raise(MPI_COMM_WORLD, MPI_ERR_ARG, "the size is %d", size);
    if (attached.buffer) return gs_raise(MPI_COMM_WORLD, MPI_ERR_BUFFER, "one is already attached");
    attached.buffer = buffer;
    attached.size = size;
    return MPI_SUCCESS;
}

int solo_Buffer_detach(void *address, int *size) {
    *(void **)address = attached.buffer;
    *size = attached.size;
    attached.buffer = NULL;
    attached.size = 0;
    return MPI_SUCCESS;
}

int solo_unreachable(const void *first, ...) {
    (void)first;
    gs_die(1, "%s needs a site's own MPI, which a portable rank lacks",
           gs_function ? gs_function : "an MPI call");
}
