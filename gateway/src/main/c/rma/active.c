/* Active target synchronisation: fences, and post, start, complete and wait. */
#include "base/errors.h"
#include "coll/schedule.h"
#include "comm/group.h"
#include "p2p/progress.h"
#include "rma/errors.h"
#include "rma/origin.h"
#include "rma/target.h"

static bool has_lost_a_site(const gs_comm *comm) {
    for (int site = 0; site < comm->site_count; site++)
        if (gs_comm_is_gone(comm, comm->sites[site].ranks[0])) return true;
    return false;
}

/* Ends the stream to each target of the epoch with a mark, and learns how many will come here. */
static int trade_marks(gs_window *window, int *expected) {
    int *is_marked = gs_zeroed((size_t)window->comm->size, sizeof *is_marked);
    GS_LIST_EACH (node, &window->origin.targets) {
        gs_target *target = GS_TARGET(node);
        if (!target->used_in_fence) continue;
        target->used_in_fence = false;
        is_marked[target->rank] = 1;
        gs_origin_signal(target, GS_FENCE, 0);
        gs_origin_dispatch(target);
    }
    gs_schedule *plan = gs_schedule_new(window->comm);
    int error = gs_schedule_run(
        plan, gs_plan_Reduce_scatter_block(is_marked, expected, 1, MPI_INT, MPI_SUM, plan));
    free(is_marked);
    return error;
}

static int await_marks(gs_window *window) {
    int expected = 0, error = trade_marks(window, &expected);
    for (gs_patience patience = {0}; !error && window->target.fence_marks < expected;) {
        gs_idle(&patience);
        if (window->target.fence_marks < expected && has_lost_a_site(window->comm))
            error = gs_lost_error;
    }
    window->target.fence_marks = 0;
    return error;
}

/* The marks travel beside the collective, so puts cost one crossing. No barrier follows, since a
 * target holds back what comes from beyond a fence. Only a dynamic window's targets can find fault
 * with a put, so only they are waited for. */
static int end_fence_epoch(gs_window *window) {
    int error = await_marks(window);
    int raised =
        gs_origin_complete(window, NULL, gs_window_is_dynamic(window) ? GS_REMOTELY : GS_LOCALLY);
    return raised ? raised : gs_window_raise_late(window, error, GS_ANY);
}

int gs_Win_fence(gs_window *window, int assertion) {
    int allowed = MPI_MODE_NOSTORE | MPI_MODE_NOPUT | MPI_MODE_NOPRECEDE | MPI_MODE_NOSUCCEED;
    bool ends_epoch = !(assertion & MPI_MODE_NOPRECEDE);
    int error = gs_window_check_assertion(window, assertion, allowed);
    if (!error) error = gs_window_check_epoch(window, gs_explicit_access(window));
    if (!error) error = gs_window_check_epoch(window, gs_exposure(window));
    if (!error && !ends_epoch && window->epochs.used_in_fence)
        error = gs_window_check_epoch(window, "operations precede a fence with MPI_MODE_NOPRECEDE");
    if (error) return error;
    if (ends_epoch) error = end_fence_epoch(window);
    window->epochs.fences++;
    window->epochs.used_in_fence = false;
    window->epochs.after_fence = !(assertion & MPI_MODE_NOSUCCEED);
    gs_target_resume(window);
    return error;
}

static const gs_member *member_at(gs_window *window, int endpoint) {
    gs_comm *comm = window->comm;
    for (int rank = (int)window->ranks.count; rank < comm->size; rank++)
        gs_map_put(&window->ranks, GS_KEY(comm->members[rank].endpoint), &comm->members[rank]);
    return gs_map_get(&window->ranks, GS_KEY(endpoint));
}

/* Calls `visit` for each member of the group, if all of them are in the window. */
static int visit_group(gs_window *window, MPI_Group handle, void (*visit)(gs_window *, int rank)) {
    gs_group group;
    if (handle == MPI_GROUP_NULL)
        return gs_window_raise(window, MPI_ERR_GROUP, "the group is null");
    int error = gs_group_read(handle, &group), known = 0;
    if (error) return error;
    while (known < group.size && member_at(window, group.endpoints[known])) known++;
    for (int i = 0; known == group.size && i < group.size; i++)
        visit(window, (int)(member_at(window, group.endpoints[i]) - window->comm->members));
    free(group.endpoints);
    if (known == group.size) return MPI_SUCCESS;
    return gs_window_raise(window, MPI_ERR_GROUP, "rank %d of the group is not in the window",
                           known);
}

/* It sends nothing: an origin goes ahead, and its stream waits here. */
int gs_Win_post(gs_window *window, MPI_Group group, int assertion) {
    int error = gs_window_check_assertion(window, assertion,
                                          MPI_MODE_NOCHECK | MPI_MODE_NOSTORE | MPI_MODE_NOPUT);
    if (!error) error = gs_window_check_epoch(window, gs_exposure(window));
    if (!error) error = visit_group(window, group, gs_target_expose);
    if (!error) window->epochs.is_posted = true;
    return error;
}

static void start_access(gs_window *window, int rank) {
    gs_target *target = gs_target_of(window, rank);
    target->is_started = true;
    gs_origin_signal(target, GS_ACCESS_START, 0);
}

int gs_Win_start(gs_window *window, MPI_Group group, int assertion) {
    int error = gs_window_check_assertion(window, assertion, MPI_MODE_NOCHECK);
    if (!error) error = gs_window_check_epoch(window, gs_any_access(window));
    if (!error) error = visit_group(window, group, start_access);
    if (error) return error;
    window->epochs.is_started = true;
    window->epochs.after_fence = false;
    return MPI_SUCCESS;
}

/* It waits for the targets, since programs expect MPI_Win_test to succeed after a later barrier. */
int gs_Win_complete(gs_window *window) {
    if (!window->epochs.is_started)
        return gs_window_check_epoch(window, "there has been no MPI_Win_start");
    window->epochs.is_started = false;
    GS_LIST_EACH (node, &window->origin.targets) {
        gs_target *target = GS_TARGET(node);
        if (target->is_started) gs_origin_signal(target, GS_ACCESS_COMPLETE, 0);
        target->is_started = false;
    }
    return gs_origin_complete(window, NULL, GS_REMOTELY);
}

static int check_posted(gs_window *window) {
    return gs_window_check_epoch(
        window, window->epochs.is_posted ? NULL : "there has been no MPI_Win_post");
}

static int end_exposure(gs_window *window) {
    int error = window->target.exposure_error;
    window->target.exposure_error = MPI_SUCCESS;
    window->epochs.is_posted = false;
    return gs_window_raise_late(window, error, GS_ANY);
}

int gs_Win_wait(gs_window *window) {
    int error = check_posted(window);
    if (error) return error;
    for (gs_patience patience = {0}; window->target.exposed > 0;) gs_idle(&patience);
    return end_exposure(window);
}

int gs_Win_test(gs_window *window, int *flag) {
    if (!flag) return gs_window_raise(window, MPI_ERR_ARG, "the flag's address is null");
    int error = check_posted(window);
    if (error) return error;
    gs_progress();
    if ((*flag = window->target.exposed == 0)) return end_exposure(window);
    gs_missed();
    return MPI_SUCCESS;
}
