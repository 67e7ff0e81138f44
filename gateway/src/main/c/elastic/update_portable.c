/* An update at a portable rank: it reports to rank 0, and waits for the verdict. */
#include "base/errors.h"
#include "base/grid.h"
#include "elastic/elastic.h"
#include "elastic/loose.h"
#include "elastic/losses.h"
#include "elastic/members.h"
#include "p2p/internal.h"
#include "p2p/progress.h"

static enum { NEW, MEMBER, LEFT } state;

void gs_elastic_start(void) { gs_members_start(); }

bool gs_members_hear(int guest, int64_t report) {
    (void)guest, (void)report;
    return false;
}

bool gs_members_is_due(void) {
    gs_progress();
    return gs_asked_to_leave;
}

static void report(int what) {
    gs_envelope envelope = {GS_MEMBERS_CONTEXT, what, gs_grid.endpoint, false};
    gs_internal_post(NULL, 0, envelope, 0);
}

static bool stops_waiting(void) { return gs_job_is_over || (state == NEW && gs_asked_to_leave); }

/* It stays until it is dropped, or the others would take its going for a loss. */
static void leave(bool without_update) {
    if (state != MEMBER) return;
    report(GS_REPORT_LEAVE);
    if (without_update) gs_loose_withdraw_from_all();
    for (gs_blob verdict; state == MEMBER && gs_members_await(&verdict, stops_waiting);) {
        if (!gs_verdict_keeps(verdict, gs_grid.endpoint)) state = LEFT;
        free(verdict.bytes);
    }
    state = LEFT;
}

void gs_elastic_stop(void) { leave(true); }

static bool take_part(bool ahead, gs_blob *verdict) {
    if (state == LEFT) return false;
    if (state == MEMBER && !ahead) gs_members_release_others();
    if (gs_members_is_due()) return leave(ahead), false;
    if (state == NEW)
        report(GS_REPORT_JOIN);
    else if (!ahead)
        report(gs_loose_is_spoilt(gs_members_comm()) ? GS_REPORT_RENEW : GS_REPORT_STAY);
    return gs_members_await(verdict, stops_waiting);
}

int gs_members_update(MPI_Comm *comm, gridspan_members *members, bool ahead) {
    gs_enter("gridspan_update");
    int error = state == LEFT && comm ? MPI_SUCCESS : gs_members_check(comm);
    if (error) return gs_leave(error);
    gs_blob verdict;
    if (!take_part(ahead, &verdict)) {
        state = LEFT;
        gs_members_adopt((gs_blob){0}, comm, members);
        *comm = MPI_COMM_NULL;
        return gs_leave(MPI_SUCCESS);
    }
    state = MEMBER;
    gs_members_adopt(verdict, comm, members);
    if (verdict.size) {
        gs_portable_report(GS_REPORT_SIZE, gs_members_comm()->size);
        gs_portable_report(GS_REPORT_RANK, gs_members_comm()->rank);
    }
    free(verdict.bytes);
    return gs_leave(MPI_SUCCESS);
}
