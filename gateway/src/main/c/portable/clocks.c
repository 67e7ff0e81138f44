/* Clocks and sleeping. A host cannot tell processor time, so that is the time since the start. */
#include <stdbool.h>

#include "portable/host.h"
#include "portable/stream.h"
#include "portable/wasi.h"

enum { RESOLUTION_NS = 1000000 };

static double started_ms;

__attribute__((constructor(1))) static void note_start(void) {
    started_ms = gs_host_clock(GS_CLOCK_MONOTONIC);
}

static double read_ms(__wasi_clockid_t clock) {
    if (clock == __WASI_CLOCKID_REALTIME) return gs_host_clock(GS_CLOCK_CALENDAR);
    return gs_host_clock(GS_CLOCK_MONOTONIC) - (clock == __WASI_CLOCKID_MONOTONIC ? 0 : started_ms);
}

int GS_SYSTEM_CALL(clock_time_get)(__wasi_clockid_t clock, uint64_t precision, uint64_t *ns) {
    (void)precision;
    *ns = (uint64_t)(int64_t)(read_ms(clock) * 1e6);
    return 0;
}

int GS_SYSTEM_CALL(clock_res_get)(__wasi_clockid_t clock, uint64_t *ns) {
    (void)clock;
    *ns = RESOLUTION_NS;
    return 0;
}

int GS_SYSTEM_CALL(sched_yield)(void) { return 0; }

static double wait_ms(const __wasi_subscription_t *wanted) {
    /* Files are always ready. */
    if (wanted->u.tag != __WASI_EVENTTYPE_CLOCK) return 0;
    const __wasi_subscription_clock_t *clock = &wanted->u.u.clock;
    bool absolute = clock->flags & __WASI_SUBCLOCKFLAGS_SUBSCRIPTION_CLOCK_ABSTIME;
    double left = (double)clock->timeout / 1e6 - (absolute ? read_ms(clock->id) : 0);
    return left > 0 ? left : 0;
}

int GS_SYSTEM_CALL(poll_oneoff)(const __wasi_subscription_t *wanted, __wasi_event_t *events,
                                size_t count, size_t *happened) {
    if (count == 0) return __WASI_ERRNO_INVAL;
    size_t first = 0;
    for (size_t i = 1; i < count; i++)
        if (wait_ms(&wanted[i]) < wait_ms(&wanted[first])) first = i;
    gs_stream_pause(read_ms(__WASI_CLOCKID_MONOTONIC) + wait_ms(&wanted[first]));
    *happened = 0;
    for (size_t i = 0; i < count; i++)
        if (i == first || wait_ms(&wanted[i]) == 0)
            events[(*happened)++] =
                (__wasi_event_t){.userdata = wanted[i].userdata, .type = wanted[i].u.tag};
    return 0;
}
