#include "p2p/local.h"

#include "base/errors.h"
#include "comm/comm.h"

enum { MAX_BATCH = 64 };

typedef struct {
    gs_message message;
    MPI_Message matched;
} local_message;

bool gs_local_may_match(const gs_comm *comm, gs_envelope pattern) {
    return pattern.source == GS_ANY ? comm->here->size > 1 && !comm->by_shadow
                                    : gs_comm_is_neighbour(comm, pattern.source);
}

bool gs_local_is_direct(const gs_comm *comm, gs_envelope pattern) {
    return pattern.source != GS_ANY && gs_comm_is_neighbour(comm, pattern.source) &&
           !comm->queues->held &&
           !(comm->queues->unexpected.first && gs_match_peek(comm->queues, pattern));
}

static void deliver(gs_message *message, gs_request *receive) {
    gs_data data = receive->data;
    receive->status_is_native = true;
    gs_errors_muted = true;
    receive->error = GS_LARGE(Imrecv)(data.base, data.count, data.type->handle,
                                      &((local_message *)message)->matched, &receive->inner);
    gs_errors_muted = false;
    if (receive->error) {
        receive->status_is_native = false;
        receive->envelope = message->envelope;
        gs_request_complete(receive);
    } else {
        gs_request_follow(receive);
    }
    free(message);
}

static bool collect_one(gs_comm *comm) {
    if (comm->unwatched) return false;
    int found;
    MPI_Message matched;
    MPI_Status status;
    GS_MUST(native.Improbe(MPI_ANY_SOURCE, MPI_ANY_TAG, comm->handle, &found, &matched, &status));
    if (!found) return false;
    MPI_Count bytes;
    GS_MUST(native.Get_elements_x(&status, MPI_BYTE, &bytes));
    local_message *arrival = gs_alloc(sizeof *arrival);
    gs_envelope envelope = {.context = comm->queues->context,
                            .tag = status.MPI_TAG,
                            .source = comm->here->ranks[status.MPI_SOURCE]};
    *arrival = (local_message){{.envelope = envelope, .bytes = bytes, .deliver = deliver}, matched};
    gs_match_arrival(&arrival->message);
    return true;
}

bool gs_local_collect(gs_comm *comm) {
    int count = 0;
    while (count < MAX_BATCH && collect_one(comm)) count++;
    return count > 0;
}

bool gs_local_progress(void) {
    bool any = false;
    GS_LIST_EACH (node, &gs_watched_queues) {
        gs_queues *queues = GS_ITEM(node, gs_queues, watched);
        for (int i = 0; i < MAX_BATCH && queues->held && collect_one(queues->comm); i++) any = true;
    }
    return any;
}
