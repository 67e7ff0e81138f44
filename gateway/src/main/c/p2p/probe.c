#include "p2p/probe.h"

#include "base/fail.h"
#include "base/map.h"
#include "p2p/address.h"
#include "p2p/completion.h"
#include "p2p/departure.h"
#include "p2p/local.h"
#include "p2p/progress.h"
#include "p2p/status.h"

enum { HANDLE_TAG = 1 };

typedef struct {
    gs_message *message;
    gs_comm *comm;
    MPI_Request stand_in;
} probed;

/* By handle. A handle is real: it stands for an empty message that this rank sent to itself. */
static gs_map taken;

bool gs_probed_message(const MPI_Message *handle) {
    return handle && gs_map_get(&taken, GS_KEY(*handle));
}

static void take(gs_comm *comm, gs_message *message, MPI_Message *handle) {
    probed *entry = gs_alloc(sizeof *entry);
    *entry = (probed){.message = message, .comm = comm};
    GS_MUST(native.Isend(NULL, 0, MPI_BYTE, 0, HANDLE_TAG, gs_grid.self, &entry->stand_in));
    GS_MUST(native.Mprobe(0, HANDLE_TAG, gs_grid.self, handle, MPI_STATUS_IGNORE));
    gs_match_take(message);
    gs_comm_retain(comm);
    gs_map_put(&taken, GS_KEY(*handle), entry);
}

/* One look, without progress. `matched` is NULL for a plain probe. */
static int look(int source, int tag, MPI_Comm handle, int *flag, MPI_Message *matched,
                MPI_Status *status) {
    gs_comm *comm = gs_comm_find(handle);
    if (!comm || source == MPI_PROC_NULL)
        return matched ? native.Improbe(source, tag, handle, flag, matched, status)
                       : native.Iprobe(source, tag, handle, flag, status);
    gs_envelope pattern;
    int error = gs_check_pattern(comm, source, tag, &pattern);
    if (error) return error;
    gs_message *message = gs_match_peek(comm->queues, pattern);
    if (!message && gs_local_may_match(comm, pattern))
        while (!message && gs_local_collect(comm)) message = gs_match_peek(comm->queues, pattern);
    *flag = message != NULL;
    if (!message && gs_match_is_hopeless(comm->queues, &pattern)) {
        gs_status_describe(status, comm, pattern, 0);
        return gs_raise_lost(comm, true);
    }
    if (message) gs_status_describe(status, comm, message->envelope, message->bytes);
    if (message && matched) take(comm, message, matched);
    return MPI_SUCCESS;
}

static int probe_once(int source, int tag, MPI_Comm comm, int *flag, MPI_Message *matched,
                      MPI_Status *status) {
    if (gs_comm_find(comm))
        gs_progress();
    else
        gs_tick();
    int error = look(source, tag, comm, flag, matched, status);
    if (!error && !*flag) gs_missed();
    return error;
}

static int probe(int source, int tag, MPI_Comm comm, MPI_Message *matched, MPI_Status *status) {
    gs_tick();
    for (gs_patience patience = {0};; gs_idle(&patience)) {
        int found = 0, error = look(source, tag, comm, &found, matched, status);
        if (found || error) return error;
    }
}

int gs_Iprobe(int source, int tag, MPI_Comm comm, int *flag, MPI_Status *status) {
    return probe_once(source, tag, comm, flag, NULL, status);
}

int gs_Improbe(int source, int tag, MPI_Comm comm, int *flag, MPI_Message *matched,
               MPI_Status *status) {
    return probe_once(source, tag, comm, flag, matched, status);
}

int gs_Probe(int source, int tag, MPI_Comm comm, MPI_Status *status) {
    return probe(source, tag, comm, NULL, status);
}

int gs_Mprobe(int source, int tag, MPI_Comm comm, MPI_Message *matched, MPI_Status *status) {
    return probe(source, tag, comm, matched, status);
}

int gs_Imrecv(void *buffer, MPI_Count count, MPI_Datatype type, MPI_Message *handle,
              MPI_Request *started) {
    if (!gs_probed_message(handle)) return GS_LARGE(Imrecv)(buffer, count, type, handle, started);
    probed entry = *(probed *)gs_map_get(&taken, GS_KEY(*handle));
    gs_data data;
    int error = gs_data_describe(entry.comm->handle, buffer, count, type, &data);
    if (error) return error;
    free(gs_map_remove(&taken, GS_KEY(*handle)));
    GS_MUST(native.Mrecv(NULL, 0, MPI_BYTE, handle, MPI_STATUS_IGNORE));
    GS_MUST(native.Wait(&entry.stand_in, MPI_STATUS_IGNORE));
    gs_request *receive = gs_request_new(data, entry.comm);
    gs_comm_release(entry.comm);
    receive->is_receive = true;
    gs_request_expect(receive);
    entry.message->deliver(entry.message, receive);
    *started = gs_request_publish(receive);
    return MPI_SUCCESS;
}

int gs_Mrecv(void *buffer, MPI_Count count, MPI_Datatype type, MPI_Message *handle,
             MPI_Status *status) {
    if (handle && *handle == MPI_MESSAGE_NO_PROC)
        return GS_LARGE(Mrecv)(buffer, count, type, handle, status);
    MPI_Request started;
    int error = gs_Imrecv(buffer, count, type, handle, &started);
    return error ? error : gs_Wait(&started, status);
}
