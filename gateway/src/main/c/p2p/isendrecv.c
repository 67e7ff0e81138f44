/* The nonblocking calls that send and receive at once, on a spanning communicator. */
#include "base/fail.h"
#include "p2p/address.h"
#include "p2p/pair.h"
#include "p2p/send.h"

static void free_copy(gs_request *whole, void *copy) {
    (void)whole;
    free(copy);
}

/* Once the send has started nothing may fail, so the receive's arguments are checked first. */
static int check_receive(gs_comm *comm, void *buffer, MPI_Count count, MPI_Datatype type,
                         int source, int tag, gs_data *data) {
    int error = gs_data_describe(comm->handle, buffer, count, type, data);
    if (error || source == MPI_PROC_NULL) return error;
    return gs_check_pattern(comm, source, tag, &(gs_envelope){0});
}

static MPI_Request receive_beside(MPI_Request send, gs_data data, int source, int tag,
                                  gs_comm *comm, void *copy) {
    MPI_Request receive;
    GS_MUST(
        gs_Irecv(data.base, data.count, data.type->handle, source, tag, comm->handle, &receive));
    return gs_request_publish(
        gs_request_pair(comm, gs_request_adopt(send), gs_request_adopt(receive), free_copy, copy));
}

int gs_Isendrecv(const void *outgoing, MPI_Count send_count, MPI_Datatype send_type, int to,
                 int send_tag, void *buffer, MPI_Count count, MPI_Datatype type, int source,
                 int tag, gs_comm *comm, MPI_Request *started) {
    gs_data data;
    MPI_Request send;
    int error = check_receive(comm, buffer, count, type, source, tag, &data);
    if (!error)
        error = gs_Isend(outgoing, send_count, send_type, to, send_tag, comm->handle, &send);
    if (!error) *started = receive_beside(send, data, source, tag, comm, NULL);
    return error;
}

int gs_Isendrecv_replace(void *buffer, MPI_Count count, MPI_Datatype type, int to, int send_tag,
                         int source, int tag, gs_comm *comm, MPI_Request *started) {
    gs_data data;
    int error = check_receive(comm, buffer, count, type, source, tag, &data);
    if (error) return error;
    char *copy = gs_alloc((size_t)gs_bytes(data));
    gs_pack(data, copy);
    MPI_Request send;
    error = gs_isend_packed(copy, gs_bytes(data), data.type->element, to, send_tag, comm->handle,
                            &send);
    if (error) return free(copy), error;
    *started = receive_beside(send, data, source, tag, comm, copy);
    return MPI_SUCCESS;
}
