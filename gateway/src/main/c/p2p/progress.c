#include "p2p/progress.h"

#include <sched.h>
#include <time.h>

#include "base/fail.h"
#include "base/lock.h"
#include "p2p/local.h"
#include "p2p/remote.h"
#include "p2p/shadow.h"

enum {
    /* Native tests before a wait first gives way, with a core to itself and without. */
    SPINS_ALONE = 256,
    SPINS_CROWDED = 4,
    /* A yield that took this long ran somebody else; so many quick ones end the suspicion. */
    SWITCH_NS = 3000,
    QUICK_YIELDS = 16,
    /* A round that took this long has copied data inside the site's MPI, which does not say so. */
    WORK_NS = 20000,
    /* After so much quiet a wait sleeps, for a sixteenth of the quiet time, within these limits. */
    REMOTE_QUIET_NS = 100000,
    NATIVE_QUIET_NS = 2000000,
    LONGEST_SLEEP_NS = 1000000,
    MISSES_PER_YIELD = 8,
};

unsigned gs_ticks, gs_spin_limit = SPINS_ALONE;

/* The site's MPI and the program's callbacks may call back in. */
static bool progressing;
static int crowded;

bool gs_progress(void) {
    if (progressing) return false;
    progressing = true;
    bool moved = gs_requests_reap();
    moved |= gs_remote_progress();
    moved |= gs_shadow_progress();
    moved |= gs_local_progress();
    moved |= gs_requests_poll();
    moved |= gs_requests_reap();
    progressing = false;
    return moved;
}

static int64_t now_ns(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

/* Sleeps on the link for up to `sleep_ns`, or yields if that is 0. Returns the time afterwards. */
static int64_t give_way(int64_t now, int64_t sleep_ns) {
    if (progressing) return now;
    gs_absence absence = gs_step_out();
    if (sleep_ns)
        gs_link_sleep((long)sleep_ns);
    else
        sched_yield();
    int64_t after = now_ns();
    gs_step_in(absence);
    if (!sleep_ns) crowded = after - now > SWITCH_NS ? QUICK_YIELDS : GS_MAX(crowded - 1, 0);
    gs_spin_limit = crowded ? SPINS_CROWDED : SPINS_ALONE;
    return after;
}

void gs_idle(gs_patience *patience, bool remote) {
    if (gs_progress()) {
        patience->quiet_since = 0;
        return;
    }
    int64_t now = now_ns();
    if (!patience->quiet_since || now - patience->resumed_at > WORK_NS) patience->quiet_since = now;
    int64_t quiet = now - patience->quiet_since;
    /* Nothing wakes a sleeper for a native message, so with a core of its own a rank stays awake.
     */
    bool sleep = remote ? quiet > REMOTE_QUIET_NS : crowded && quiet > NATIVE_QUIET_NS;
    patience->resumed_at = give_way(now, sleep ? GS_MIN(quiet / 16, LONGEST_SLEEP_NS) : 0);
}

void gs_missed(void) {
    static unsigned misses;
    if (++misses % (crowded ? MISSES_PER_YIELD : SPINS_ALONE) == 0) give_way(now_ns(), 0);
}

static bool awaits_only_frames(const gs_request *request) {
    return request->remote.peer || (request->posted_in && !request->posted_in->held);
}

void gs_request_await(gs_request *request) {
    gs_tick();
    for (gs_patience patience = {0}; !gs_request_test(request);) {
        if (request->inner != MPI_REQUEST_NULL)
            gs_idle_native(&patience);
        else
            gs_idle(&patience, awaits_only_frames(request));
    }
}
