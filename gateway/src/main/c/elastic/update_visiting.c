/* An update at a portable rank, in WebAssembly or native: it reports to rank 0, and waits for the
 * verdict. Rank 0 admits the ranks of a machine together, and drops them together. */
#include "base/errors.h"
#include "base/grid.h"
#include "elastic/elastic.h"
#include "elastic/loose.h"
#include "elastic/losses.h"
#include "elastic/members.h"
#include "p2p/internal.h"
#include "p2p/progress.h"

static enum { NEW, MEMBER, LEFT } state;

static void start(void) {}

static bool hear(int guest, int64_t report) {
    (void)guest, (void)report;
    return false;
}

static bool is_due(void) {
    gs_enter(NULL);
    gs_progress();
    return gs_leave(gs_asked_to_leave);
}

static void report(int64_t what) {
    gs_envelope envelope = {GS_MEMBERS_CONTEXT, what, gs_grid.endpoint, false};
    gs_internal_post(NULL, 0, envelope, 0);
}

static void ask_to_join(void) {
    int64_t index = gs_site_rank(gs_grid.endpoint), others = gs_grid.here.ranks - 1;
    report(GS_REPORT_JOIN | index << GS_JOIN_INDEX_SHIFT | others << GS_JOIN_OTHERS_SHIFT);
}

/* A machine's ranks hear that they are to leave at different times. If one gave up joining while
 * another was admitted, the job would wait for it, and it for the other in MPI_Finalize. */
static bool may_turn_back(void) { return state == NEW && gs_grid.here.ranks == 1; }

static bool stops_waiting(void) { return gs_job_is_over || (may_turn_back() && gs_asked_to_leave); }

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

static void stop(void) {
    gs_enter("MPI_Finalize");
    leave(true);
    gs_leave(MPI_SUCCESS);
}

static bool take_part(bool ahead, gs_blob *verdict) {
    if (state == LEFT) return false;
    if (state == MEMBER && !ahead) gs_members_release_others();
    gs_progress();
    if (gs_asked_to_leave && (state == MEMBER || may_turn_back())) return leave(ahead), false;
    if (state == NEW)
        ask_to_join();
    else if (!ahead)
        report(gs_loose_is_spoilt(gs_members_comm()) ? GS_REPORT_RENEW : GS_REPORT_STAY);
    if (!gs_members_await(verdict, stops_waiting)) return false;
    if (gs_verdict_keeps(*verdict, gs_grid.endpoint)) return true;
    /* Another rank of its machine has left. */
    if (ahead) gs_loose_withdraw_from_all();
    free(verdict->bytes);
    return false;
}

static int update(MPI_Comm *comm, gridspan_members *members, bool ahead) {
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

const gs_role gs_visiting_role = {start, stop, update, is_due, hear};
