/* A program's receives, and the calls that send and receive at once. */
#include "base/fail.h"
#include "p2p/address.h"
#include "p2p/completion.h"
#include "p2p/local.h"
#include "p2p/progress.h"
#include "p2p/send.h"
#include "p2p/status.h"

static int post(gs_comm *comm, void *buffer, MPI_Count count, MPI_Datatype type,
                gs_envelope pattern, gs_request **posted) {
    gs_data data;
    int error = gs_data_describe(comm->handle, buffer, count, type, &data);
    if (error) return error;
    *posted = gs_request_new(data, comm);
    (*posted)->envelope = pattern;
    gs_match_receive(comm->queues, *posted);
    return MPI_SUCCESS;
}

static void cancel_natively(gs_request *receive) { native.Cancel(&receive->inner); }

int gs_Irecv(void *buffer, MPI_Count count, MPI_Datatype type, int source, int tag, MPI_Comm handle,
             MPI_Request *started) {
    gs_comm *comm = gs_comm_find(handle);
    if (!comm || source == MPI_PROC_NULL || !started)
        return GS_LARGE(Irecv)(buffer, count, type, comm ? MPI_PROC_NULL : source, tag, handle,
                               started);
    gs_envelope pattern;
    int error = gs_check_pattern(comm, source, tag, &pattern);
    if (error) return error;
    gs_request *receive;
    if (gs_local_is_direct(comm, pattern)) {
        MPI_Request inner;
        error = GS_LARGE(Irecv)(buffer, count, type, comm->members[pattern.source].index, tag,
                                handle, &inner);
        if (error) return error;
        /* It is wrapped only so that its status gets the right source. */
        receive = gs_request_new(gs_raw(NULL, 0, GS_UNKNOWN), comm);
        receive->inner = inner;
        receive->status_is_native = true;
        receive->cancel = cancel_natively;
    } else if ((error = post(comm, buffer, count, type, pattern, &receive))) {
        return error;
    }
    *started = gs_request_publish(receive);
    return MPI_SUCCESS;
}

int gs_Recv(void *buffer, MPI_Count count, MPI_Datatype type, int source, int tag, MPI_Comm handle,
            MPI_Status *status) {
    if (source == MPI_PROC_NULL)
        return GS_LARGE(Recv)(buffer, count, type, source, tag, handle, status);
    gs_comm *comm = gs_comm_find(handle);
    gs_envelope pattern = {0};
    int error = comm ? gs_check_pattern(comm, source, tag, &pattern) : MPI_SUCCESS;
    if (error) return error;
    if (comm && !gs_local_is_direct(comm, pattern)) {
        gs_request *receive;
        if ((error = post(comm, buffer, count, type, pattern, &receive))) return error;
        gs_request_await(receive);
        return gs_request_finish(receive, status);
    }
    MPI_Request started;
    int sender = comm ? comm->members[pattern.source].index : source;
    if ((error = GS_LARGE(Irecv)(buffer, count, type, sender, tag, handle, &started))) return error;
    error = gs_wait_native(handle, &started, status);
    if (comm && status != MPI_STATUS_IGNORE) status->MPI_SOURCE = source;
    return error;
}

/* Receives while the send goes on. Our own receive is posted second but waited for first, so two
 * ranks that do the same cannot block each other. */
static int receive_during(MPI_Request send, void *buffer, MPI_Count count, MPI_Datatype type,
                          int source, int tag, MPI_Comm comm, MPI_Status *status) {
    int error = gs_Recv(buffer, count, type, source, tag, comm, status);
    int send_error = gs_wait_started(comm, &send, MPI_STATUS_IGNORE);
    return error ? error : send_error;
}

int gs_Sendrecv(const void *outgoing, MPI_Count send_count, MPI_Datatype send_type, int destination,
                int send_tag, void *buffer, MPI_Count count, MPI_Datatype type, int source, int tag,
                MPI_Comm comm, MPI_Status *status) {
    MPI_Request send;
    int error = gs_Isend(outgoing, send_count, send_type, destination, send_tag, comm, &send);
    return error ? error : receive_during(send, buffer, count, type, source, tag, comm, status);
}

int gs_Sendrecv_replace(void *buffer, MPI_Count count, MPI_Datatype type, int destination,
                        int send_tag, int source, int tag, MPI_Comm comm, MPI_Status *status) {
    gs_data data;
    int error = gs_data_describe(comm, buffer, count, type, &data);
    if (error) return error;
    char *copy = gs_alloc((size_t)gs_bytes(data));
    gs_pack(data, copy);
    MPI_Request send;
    error = gs_isend_packed(copy, gs_bytes(data), data.type->element, destination, send_tag, comm,
                            &send);
    if (!error) error = receive_during(send, buffer, count, type, source, tag, comm, status);
    free(copy);
    return error;
}
