#include "base/crowding.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "base/lock.h"

enum {
    /* A yield that took this long ran somebody else; so many quick ones end the suspicion. */
    SWITCH_NS = 3000,
    QUICK_YIELDS = 16,
    /* Losing the core for this long means a competitor, who is assumed to stay for a while. */
    STALL_NS = 500000,
    COMPETITION_NS = 250000000,
};

static atomic_int suspicion;
static _Atomic int64_t competition_until;

int64_t gs_now_ns(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

/* Linux can schedule each session as a group, and a yield only serves the caller's own group. Hydra
 * starts every rank, here its keeper, in a new session. */
static bool is_alone_in_group(void) {
    static atomic_int answer = -1;
    if (answer < 0) {
        FILE *setting = fopen("/proc/sys/kernel/sched_autogroup_enabled", "re");
        answer = setting && fgetc(setting) == '1' && getsid(0) == getppid();
        if (setting) fclose(setting);
    }
    return answer;
}

void gs_note_round(int64_t start, int64_t end) {
    static GS_THREAD_LOCAL long preemptions;
    struct rusage usage;
    if (end - start < STALL_NS || !is_alone_in_group() || getrusage(RUSAGE_THREAD, &usage) != 0)
        return;
    if (usage.ru_nivcsw > preemptions) competition_until = end + COMPETITION_NS;
    preemptions = usage.ru_nivcsw;
}

int64_t gs_yield(int64_t now) {
    sched_yield();
    int64_t after = gs_now_ns();
    gs_note_round(now, after);
    if (after - now > SWITCH_NS)
        suspicion = QUICK_YIELDS;
    else if (suspicion > 0)
        suspicion--;
    return after;
}

bool gs_is_crowded(void) { return suspicion > 0; }

bool gs_must_sleep(int64_t now) { return now < competition_until; }
