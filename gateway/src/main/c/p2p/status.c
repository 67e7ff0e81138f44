#include "p2p/status.h"

#include "comm/comm.h"

void gs_status_set(MPI_Status *status, gs_envelope envelope, int64_t bytes) {
    if (status == MPI_STATUS_IGNORE) return;
    status->MPI_SOURCE = envelope.source == GS_ANY ? MPI_ANY_SOURCE : envelope.source;
    status->MPI_TAG = envelope.tag == GS_ANY ? MPI_ANY_TAG : (int)envelope.tag;
    native.Status_set_elements_x(status, MPI_BYTE, bytes);
    native.Status_set_cancelled(status, 0);
}

void gs_status_describe(MPI_Status *status, const gs_comm *comm, gs_envelope envelope,
                        int64_t bytes) {
    if (comm && envelope.source != GS_ANY) envelope.source -= comm->other.first;
    gs_status_set(status, envelope, bytes);
}

static void translate(MPI_Status *status, const gs_comm *comm) {
    if (comm && (unsigned)status->MPI_SOURCE < (unsigned)comm->here->size)
        status->MPI_SOURCE = comm->here->ranks[status->MPI_SOURCE] - comm->other.first;
}

void gs_status_of(MPI_Status *status, const gs_request *request) {
    if (status == MPI_STATUS_IGNORE) return;
    if (request->status_is_native) {
        int error = status->MPI_ERROR;
        *status = request->status;
        status->MPI_ERROR = error;
        if (!request->status_is_final) translate(status, request->comm);
    } else if (request->is_receive && !request->cancelled) {
        gs_status_describe(status, request->comm, request->envelope, request->bytes);
    } else {
        gs_status_set(status, (gs_envelope){.source = GS_ANY, .tag = GS_ANY}, 0);
        native.Status_set_cancelled(status, request->cancelled);
    }
}
