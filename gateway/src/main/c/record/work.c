#include "record/work.h"

#include "record/comms.h"
#include "record/tables.h"

static _Atomic uint64_t last_id;

/* From a message to the number of its communicator. */
static gs_map probed;

uint64_t gs_bytes_of(int64_t count, MPI_Datatype type) {
    MPI_Count size = 0;
    if (count > 0 && type != MPI_DATATYPE_NULL && GS_KEY(type)) native.Type_size_x(type, &size);
    return size > 0 ? (uint64_t)count * (uint64_t)size : 0;
}

static bool use_comm(gs_work *work, MPI_Comm handle) {
    gs_known_comm comm;
    if (!gs_comm_look_up(handle, &comm)) return false;
    work->comm = comm.number;
    return true;
}

void gs_work_send(gs_work *work, int64_t count, MPI_Datatype type, int to, int tag, MPI_Comm comm) {
    work->sends = to >= 0 && to != MPI_PROC_NULL && tag >= 0 && use_comm(work, comm);
    if (!work->sends) return;
    work->to = to;
    work->send_tag = tag;
    work->sent = gs_bytes_of(count, type);
}

void gs_work_receive(gs_work *work, int from, MPI_Comm comm) {
    work->receives = from != MPI_PROC_NULL && use_comm(work, comm);
}

void gs_work_assume(gs_work *work, int64_t count, MPI_Datatype type, int from, int tag) {
    work->is_assumed = work->receives && from != MPI_ANY_SOURCE && tag != MPI_ANY_TAG;
    if (!work->is_assumed) return;
    work->from = from;
    work->receive_tag = tag;
    work->received = gs_bytes_of(count, type);
}

void gs_note_message(const MPI_Message *message, MPI_Comm handle) {
    gs_known_comm comm;
    gs_note_success();
    if (*message == MPI_MESSAGE_NO_PROC || !gs_comm_look_up(handle, &comm)) return;
    gs_tables_lock();
    gs_map_put(&probed, GS_KEY(*message), (void *)(uintptr_t)comm.number);
    gs_tables_unlock();
}

void gs_work_receive_message(gs_work *work, const MPI_Message *message) {
    if (!message) return;
    gs_tables_lock();
    work->comm = (uintptr_t)gs_map_remove(&probed, GS_KEY(*message));
    gs_tables_unlock();
    work->receives = work->comm != 0;
}

void gs_work_start(gs_work *work, int64_t time, bool blocks) {
    if (work->sends) work->send_id = ++last_id;
    if (!blocks && (work->receives || work->is_collective)) work->id = ++last_id;
    if (work->sends)
        GS_NOTE(blocks ? GS_SEND : GS_ISEND, time,
                GS_FIELDS(work->comm, (uint64_t)work->to, (uint64_t)work->send_tag, work->sent,
                          work->send_id));
    if (work->is_collective && blocks)
        GS_NOTE(GS_COLLECTIVE, time,
                GS_FIELDS(work->comm, work->operation, work->root, work->sent, work->received));
    else if (work->id)
        GS_NOTE(work->receives ? GS_POSTED : GS_COLLECTIVE_STARTED, time, GS_FIELDS(work->id));
}

static void note_receive(const gs_work *work, const MPI_Status *status, int64_t time) {
    MPI_Count bytes = 0;
    native.Get_elements_x(status, MPI_BYTE, &bytes);
    int from = status->MPI_SOURCE, tag = status->MPI_TAG;
    if (work->is_assumed && (from != work->from || tag != work->receive_tag || bytes <= 0)) {
        from = work->from;
        tag = work->receive_tag;
        bytes = (MPI_Count)work->received;
    }
    if (from >= 0 && tag >= 0)
        GS_NOTE(GS_RECEIVE, time,
                GS_FIELDS(work->comm, (uint64_t)from, (uint64_t)tag, (uint64_t)GS_MAX(bytes, 0),
                          work->id));
    else if (work->id)
        GS_NOTE(GS_GIVEN_UP, time, GS_FIELDS(work->id));
}

void gs_work_give_up(const gs_work *work) {
    if (work->sends) GS_NOTE(GS_WITHDRAWN, gs_clock_now(), GS_FIELDS(work->send_id));
    if (work->id) GS_NOTE(GS_GIVEN_UP, gs_clock_now(), GS_FIELDS(work->id));
}

void gs_work_finish(const gs_work *work, bool blocks, const MPI_Status *status, int error) {
    int class = MPI_SUCCESS;
    if (error) native.Error_class(error, &class);
    /* A message that was too long has arrived all the same. */
    if (error && class != MPI_ERR_TRUNCATE) {
        gs_work_give_up(work);
        return;
    }
    if (blocks && !work->receives) return;
    int64_t time = gs_clock_now();
    if (work->sends && !blocks) GS_NOTE(GS_SENT, time, GS_FIELDS(work->send_id));
    if (work->receives) note_receive(work, status, time);
    if (work->is_collective)
        GS_NOTE(GS_COLLECTIVE_DONE, time,
                GS_FIELDS(work->comm, work->operation, work->root, work->sent, work->received,
                          work->id));
}
