#include "p2p/progress.h"

#include <sched.h>

#include "base/crowding.h"
#include "base/fail.h"
#include "base/grid.h"
#include "elastic/losses.h"
#include "link/bell.h"
#include "p2p/courtesy.h"
#include "p2p/local.h"
#include "p2p/remote.h"
#include "p2p/shadow.h"

enum {
    /* Native tests before a wait first gives way, with a core to itself and without. */
    SPINS_ALONE = 256,
    SPINS_CROWDED = 4,
    /* A round that took this long has copied data inside the site's MPI, which does not say so. */
    WORK_NS = 20000,
    WORK_AFTER_SLEEP_NS = 150000,
    /* After so much quiet a wait sleeps, for a sixteenth of the quiet time, within these limits. */
    COMPETING_QUIET_NS = 10000,
    FRAME_QUIET_NS = 100000,
    NATIVE_QUIET_NS = 2000000,
    FRAME_SLEEP_NS = 400000,
    LONGEST_SLEEP_NS = 1000000,
    BELL_SLEEP_NS = 4000000,
    PORTABLE_SLEEP_NS = 900000000,
    MISSES_PER_YIELD = 8,
    GLANCING_ROUNDS = 64,
    ROUNDS_PER_FULL_LOOK = 16,
};

/* What can end a wait. A stream is the many frames of one large message. */
typedef enum { ANYTHING, FRAME, STREAM } awaited;

unsigned gs_ticks, gs_spin_limit = SPINS_ALONE;

/* The site's MPI and the program's callbacks may call back in. */
static bool progressing;

bool gs_progress(void) {
    if (progressing) return false;
    progressing = true;
    bool moved = gs_requests_reap();
    moved |= gs_remote_progress();
    moved |= gs_shadow_progress();
    moved |= gs_local_progress();
    moved |= gs_review_is_due;
    if (gs_review_is_due) gs_losses_review();
    moved |= gs_requests_poll();
    moved |= gs_requests_reap();
    progressing = false;
    if (moved) gs_requests_retire();
    return moved;
}

/* Sleeps on the link for up to `sleep_ns`, or yields if that is 0. Returns the time afterwards. */
static int64_t give_way(int64_t now, int64_t sleep_ns) {
    if (progressing) return now;
    gs_absence absence = gs_step_out();
    if (sleep_ns) gs_link_sleep((long)sleep_ns);
    int64_t after = sleep_ns ? gs_now_ns() : gs_yield(now);
    gs_step_in(absence);
    gs_spin_limit = gs_is_crowded() || gs_must_sleep(after) ? SPINS_CROWDED : SPINS_ALONE;
    return after;
}

/* How long to sleep after so much quiet; 0 to stay awake. */
static int64_t sleep_after(int64_t quiet, int64_t now, awaited what) {
    /* Only a frame can end a portable rank's wait. */
    if (GS_IS_PORTABLE) return PORTABLE_SLEEP_NS;
    int64_t sleep = GS_MIN(1 + quiet / 16, LONGEST_SLEEP_NS);
    bool competing = gs_must_sleep(now) && quiet > COMPETING_QUIET_NS;
    /* A frame wakes a sleeper, and the gateway may need this core to bring it. */
    if (what == STREAM || (what == FRAME && (competing || quiet > FRAME_QUIET_NS)))
        return GS_MAX(sleep, FRAME_SLEEP_NS);
    /* Nothing wakes it for a native message, so with a core of its own a rank stays awake. */
    return competing || (gs_is_crowded() && quiet > NATIVE_QUIET_NS) ? sleep : 0;
}

/* Whether the wait's quiet time begins with the round that has just ended. */
static bool starts_quiet(gs_patience *patience, int64_t now, bool has_worked) {
    if (patience->quiet_since && !has_worked) return false;
    patience->quiet_since = now;
    return true;
}

static void idle(gs_patience *patience, awaited what) {
    if (gs_progress()) {
        patience->quiet_since = 0;
        return;
    }
    int64_t now = gs_now_ns();
    if (patience->quiet_since) gs_note_round(patience->resumed_at, now);
    starts_quiet(patience, now, now > patience->idle_until);
    int64_t sleep = sleep_after(now - patience->quiet_since, now, what);
    patience->resumed_at = give_way(now, sleep);
    /* The caches are cold after a sleep. */
    patience->idle_until = patience->resumed_at + (sleep ? WORK_AFTER_SLEEP_NS : WORK_NS);
}

void gs_idle(gs_patience *patience) { idle(patience, ANYTHING); }

void gs_idle_for_frame(gs_patience *patience) { idle(patience, gs_threads ? ANYTHING : STREAM); }

void gs_missed(void) {
    static unsigned misses;
    if (++misses % (gs_is_crowded() ? MISSES_PER_YIELD : SPINS_ALONE) == 0)
        give_way(gs_now_ns(), 0);
}

static awaited awaited_by(const gs_request *request) {
    /* Another thread may read the frame, and leave this one asleep. */
    if (gs_threads || GS_IS_PORTABLE) return ANYTHING;
    if (request->remote.peer) return request->bytes > GS_CHUNK_BYTES ? STREAM : FRAME;
    const gs_queues *queues = request->posted_in;
    if (!queues || queues->held) return ANYTHING;
    const gs_comm *comm = queues->owner;
    return comm && comm->by_shadow && (gs_grid.visiting || comm->here->size > 1) ? ANYTHING : FRAME;
}

/* Most early rounds of a wait for a frame look at the link alone, since a gateway that shares the
 * core has to sit through each of them. */
static bool is_glance(gs_patience *patience) {
    return patience->spins < GLANCING_ROUNDS && ++patience->spins % ROUNDS_PER_FULL_LOOK != 0;
}

/* One round of a wait that only a frame or a ring can end. */
static void idle_until_rung(gs_patience *patience) {
    int64_t before = gs_now_ns();
    bool moved = gs_progress();
    int64_t now = gs_now_ns();
    if (starts_quiet(patience, now, moved || now - before > WORK_NS)) return;
    if (gs_is_crowded() || now - patience->quiet_since > FRAME_QUIET_NS) {
        if (gs_bell_sleep(BELL_SLEEP_NS)) patience->quiet_since = 0;
    } else {
        give_way(now, 0);
    }
}

/* The site's MPI would yield at each look, perhaps to a thread that keeps the core for long. */
static void await_collective(const gs_request *request) {
    bool was_yielding = gs_courtesy_set(false);
    for (gs_patience patience = {0}; !request->done;) {
        if (gs_requests_are_polled())
            idle(&patience, ANYTHING);
        else
            idle_until_rung(&patience);
    }
    gs_courtesy_set(was_yielding);
}

void gs_request_await(gs_request *request) {
    gs_tick();
    if (request->is_collective && gs_bells_work && !progressing) await_collective(request);
    for (gs_patience patience = {0}; !gs_request_test(request);) {
        if (request->inner != MPI_REQUEST_NULL)
            gs_idle_native(&patience);
        else if (awaited_by(request) != FRAME || !is_glance(&patience))
            idle(&patience, awaited_by(request));
        else if (!gs_remote_progress())
            sched_yield();
    }
}
