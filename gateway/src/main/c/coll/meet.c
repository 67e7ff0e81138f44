#include "coll/meet.h"

#include "base/fail.h"
#include "base/grid.h"
#include "comm/comm.h"
#include "comm/idup.h"
#include "p2p/completion.h"
#include "p2p/internal.h"
#include "p2p/progress.h"

/* Dissemination: log2(n) rounds. */
void gs_meet(gs_group group, gs_envelope envelope) {
    int me = gs_group_rank_of(group, gs_grid.endpoint);
    gs_data nothing = gs_raw(NULL, 0, GS_UNKNOWN);
    for (int distance = 1; distance < group.size; distance *= 2) {
        gs_batch round = {0};
        envelope.source = gs_grid.endpoint;
        gs_batch_send(&round, nothing, envelope, group.endpoints[(me + distance) % group.size]);
        envelope.source = group.endpoints[(me - distance + group.size) % group.size];
        gs_batch_receive(&round, nothing, envelope);
        gs_batch_await(&round);
    }
}

/* The members name the meeting, where there is no communicator to hold it on. Frees the group. */
static void meet_by_name(gs_group group) {
    uint32_t name = 0;
    for (int i = 0; i < group.size; i++) name = name * 16777619 + (uint32_t)group.endpoints[i] + 1;
    gs_meet(group, (gs_envelope){.context = GS_SITE_CONTEXT, .tag = name});
    free(group.endpoints);
}

static int by_number(const void *one, const void *other) {
    return *(const int *)one - *(const int *)other;
}

int gs_await_comm(MPI_Comm comm) {
    if (gs_must_block_on(comm)) {
        gs_group near = gs_comm_members(comm), far = gs_comm_remote_members(comm);
        gs_group members = gs_group_joined(near, far);
        free(near.endpoints);
        free(far.endpoints);
        qsort(members.endpoints, (size_t)members.size, sizeof(int), by_number);
        return meet_by_name(members), MPI_SUCCESS;
    }
    MPI_Request started;
    int error = native.Ibarrier(comm, &started);
    return error ? error : gs_wait_native(comm, &started, MPI_STATUS_IGNORE);
}

/* Windows and files do not give their communicator away. */
static int await_group(int error, MPI_Group *handle) {
    gs_group group;
    if (error || (error = gs_group_read(*handle, &group))) return error;
    meet_by_name(group);
    return native.Group_free(handle);
}

int gs_await_win(MPI_Win window) {
    MPI_Group group;
    return await_group(native.Win_get_group(window, &group), &group);
}

int gs_await_file(MPI_File file) {
    MPI_Group group;
    return await_group(native.File_get_group(file, &group), &group);
}

int gs_site_Win_wait(MPI_Win window) {
    for (gs_patience patience = {0};; gs_idle_native(&patience)) {
        int done = 0, error = native.Win_test(window, &done);
        if (done || error) return error;
    }
}
