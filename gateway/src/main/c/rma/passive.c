/* Passive target synchronisation: locks and flushes.
 *
 * A lock on another rank is only a record at the head of the operations that it guards, so nobody
 * waits for it. A lock on oneself is waited for, since it also guards loads and stores. */
#include <stdatomic.h>

#include "p2p/progress.h"
#include "rma/errors.h"
#include "rma/origin.h"

/* The targets, of all windows, that MPI_Win_lock has asked and that may not have said yes. */
static gs_list recent_locks;
static GS_THREAD_LOCAL char this_thread;

static void forget_recent(gs_target *target) {
    if (target->recent_lock.thread) gs_list_remove(&recent_locks, &target->recent_lock.node);
    target->recent_lock.thread = NULL;
}

static bool awaits_earlier_lock(gs_lock_kind next) {
    GS_LIST_EACH (node, &recent_locks) {
        gs_target *target = GS_ITEM(node, gs_target, recent_lock.node);
        if (gs_origin_is_complete(target, target->recent_lock.operation, GS_REMOTELY))
            forget_recent(target);
        else if (target->recent_lock.thread == &this_thread &&
                 (next == GS_EXCLUSIVE || target->lock == GS_EXCLUSIVE))
            return true;
    }
    return false;
}

/* Programs avoid deadlock by nesting locks in one order, so a thread gets them in its order. */
static void keep_order(gs_lock_kind next) {
    for (gs_patience patience = {0}; awaits_earlier_lock(next);) gs_idle(&patience);
}

/* For calls that had nothing to wait for, since programs poll their own memory by repeating them.
 */
static void poll_once(void) {
    gs_progress();
    gs_missed();
    atomic_thread_fence(memory_order_seq_cst);
}

static int acquire(gs_target *target, gs_lock_kind kind, bool is_unchecked) {
    gs_window *window = target->window;
    target->lock = kind;
    target->is_unchecked = is_unchecked;
    window->epochs.after_fence = false;
    if (!is_unchecked) {
        keep_order(kind);
        gs_origin_signal(target, GS_LOCK, kind);
    }
    if (target->rank == window->comm->rank) {
        poll_once();
        return gs_origin_complete(window, target, GS_REMOTELY);
    }
    if (is_unchecked) return MPI_SUCCESS;
    target->recent_lock.thread = &this_thread;
    target->recent_lock.operation = window->origin.operations;
    gs_list_append(&recent_locks, &target->recent_lock.node);
    return MPI_SUCCESS;
}

static void release(gs_target *target) {
    if (target->lock && !target->is_unchecked) gs_origin_signal(target, GS_UNLOCK, 0);
    target->lock = GS_UNLOCKED;
    forget_recent(target);
}

int gs_Win_lock(gs_window *window, int type, int rank, int assertion) {
    if (type != MPI_LOCK_EXCLUSIVE && type != MPI_LOCK_SHARED)
        return gs_window_raise(window, MPI_ERR_LOCKTYPE, "%d is not a type of lock", type);
    int error = gs_window_check_assertion(window, assertion, MPI_MODE_NOCHECK);
    if (error || rank == MPI_PROC_NULL || (error = gs_window_check_rank(window, rank)))
        return error;
    if (window->epochs.locks == 0 && (error = gs_window_check_epoch(window, gs_any_access(window))))
        return error;
    gs_target *target = gs_target_of(window, rank);
    if (target->lock)
        return gs_window_raise(window, MPI_ERR_RMA_SYNC, "rank %d is locked already", rank);
    window->epochs.locks++;
    return acquire(target, type == MPI_LOCK_SHARED ? GS_SHARED : GS_EXCLUSIVE, assertion != 0);
}

static int not_locked(gs_window *window, int rank) {
    return gs_window_raise(window, MPI_ERR_RMA_SYNC, "MPI_Win_lock has not locked rank %d", rank);
}

int gs_Win_unlock(gs_window *window, int rank) {
    int error = rank == MPI_PROC_NULL ? MPI_SUCCESS : gs_window_check_rank(window, rank);
    if (error || rank == MPI_PROC_NULL) return error;
    gs_target *target = gs_target_find(window, rank);
    if (!target || !target->lock || window->epochs.locks_all) return not_locked(window, rank);
    release(target);
    window->epochs.locks--;
    return gs_origin_complete(window, target, GS_REMOTELY);
}

/* The other ranks are locked by their first operation. */
int gs_Win_lock_all(gs_window *window, int assertion) {
    int error = gs_window_check_assertion(window, assertion, MPI_MODE_NOCHECK);
    if (error || (error = gs_window_check_epoch(window, gs_any_access(window)))) return error;
    window->epochs.locks_all = true;
    window->epochs.all_unchecked = assertion != 0;
    return acquire(gs_target_of(window, window->comm->rank), GS_SHARED, assertion != 0);
}

int gs_Win_unlock_all(gs_window *window) {
    if (!window->epochs.locks_all)
        return gs_window_check_epoch(window, "there has been no MPI_Win_lock_all");
    GS_LIST_EACH (node, &window->origin.targets) release(GS_TARGET(node));
    window->epochs.locks_all = false;
    return gs_origin_complete(window, NULL, GS_REMOTELY);
}

/* A local flush straight after an operation is no poll, and lets the batch grow. */
static void poll_before_flush(gs_window *window, gs_completion where) {
    bool follows_operation = window->origin.polled_at != window->origin.operations;
    window->origin.polled_at = window->origin.operations;
    if (where == GS_REMOTELY || !follows_operation) poll_once();
}

static int flush(gs_window *window, int rank, gs_completion where) {
    int error = rank == MPI_PROC_NULL ? MPI_SUCCESS : gs_window_check_rank(window, rank);
    if (error || rank == MPI_PROC_NULL) return error;
    gs_target *target = gs_target_find(window, rank);
    if (!window->epochs.locks_all && (!target || !target->lock)) return not_locked(window, rank);
    poll_before_flush(window, where);
    return target ? gs_origin_complete(window, target, where) : MPI_SUCCESS;
}

static int flush_all(gs_window *window, gs_completion where) {
    if (!gs_window_is_passive(window)) return gs_window_check_epoch(window, "no rank is locked");
    poll_before_flush(window, where);
    return gs_origin_complete(window, NULL, where);
}

int gs_Win_flush(gs_window *window, int rank) { return flush(window, rank, GS_REMOTELY); }

int gs_Win_flush_local(gs_window *window, int rank) { return flush(window, rank, GS_LOCALLY); }

int gs_Win_flush_all(gs_window *window) { return flush_all(window, GS_REMOTELY); }

int gs_Win_flush_local_all(gs_window *window) { return flush_all(window, GS_LOCALLY); }

int gs_Win_sync(gs_window *window) {
    (void)window;
    poll_once();
    return MPI_SUCCESS;
}
