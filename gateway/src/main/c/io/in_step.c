#include "io/in_step.h"

#include "base/grid.h"
#include "comm/comm.h"
#include "io/file.h"
#include "p2p/completion.h"

/* What a site writes between two meetings: well below what its gateway lets wait for neighbours. */
enum { SITE_BYTES = 4 << 20, MOST_CALLS = 4096 };

/* The ranks of the file that share this one's cache. */
static int neighbours(const gs_file *file) {
    const gs_comm *comm = gs_comm_find(file->comm);
    if (file->home == gs_site_of(gs_grid.endpoint)) return 0;
    return comm ? comm->here->size : file->ranks;
}

/* Returns the most that one of them has written since the last meeting. */
static int64_t meet(gs_file *file) {
    int64_t most = file->step.bytes;
    MPI_Request started;
    GS_MUST(native.Iallreduce(MPI_IN_PLACE, &most, 1, MPI_INT64_T, MPI_MAX, file->comm, &started));
    GS_TOGETHER(gs_wait_native(file->comm, &started, MPI_STATUS_IGNORE));
    file->step.calls = file->step.bytes = 0;
    return most;
}

void gs_in_step_after_write(gs_file *file, int64_t bytes) {
    gs_in_step *step = &file->step;
    step->has_written = true;
    step->bytes += bytes;
    if (++step->calls < step->calls_between_meetings || neighbours(file) < 2) return;
    int64_t calls = step->calls, share = SITE_BYTES / neighbours(file);
    gs_write_behind_send(file);
    int64_t most = meet(file);
    step->calls_between_meetings = GS_MIN(MOST_CALLS, calls * share / GS_MAX(1, most));
}

void gs_in_step_before_flush(gs_file *file) {
    if (!file->step.has_written || neighbours(file) < 2) return;
    file->step.has_written = false;
    gs_write_behind_hand_over(file);
    meet(file);
}
