#include "p2p/courtesy.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <time.h>

#include "base/crowding.h"
#include "base/lock.h"
#include "base/site_mpi.h"

static atomic_int callers;
static atomic_bool uses_ucx;

#ifdef OPEN_MPI

bool gs_courtesy_set(bool on) {
    static _Atomic(void *) setter;
    if (!setter) setter = dlsym(RTLD_DEFAULT, "opal_progress_set_yield_when_idle");
    return setter && ((bool (*)(bool))(void *)setter)(on);
}

#else

bool gs_courtesy_set(bool on) { return on; }

/* MPICH has no such setting, but when it is built on UCX every idle round passes through here. */
__attribute__((visibility("default"))) unsigned ucp_worker_progress(void *worker) {
    enum { IDLE_ROUNDS_PER_YIELD = 32 };
    static _Atomic(void *) real;
    static GS_THREAD_LOCAL unsigned idle_rounds;
    if (!real) {
        uses_ucx = true;
        real = dlsym(RTLD_NEXT, "ucp_worker_progress");
    }
    if (!real) real = dlsym(dlopen("libucp.so.0", RTLD_LAZY | RTLD_NOLOAD), "ucp_worker_progress");
    unsigned events = ((unsigned (*)(void *))(void *)real)(worker);
    bool polled_by_us = gs_function && !callers;
    if (!events && !polled_by_us && ++idle_rounds % IDLE_ROUNDS_PER_YIELD == 0) {
        int64_t now = gs_yield(gs_now_ns());
        if (gs_must_sleep(now)) nanosleep(&(struct timespec){.tv_nsec = 1}, NULL);
    }
    return events;
}

#endif

static atomic_bool was_yielding;

void gs_courtesy_begin(void) {
    if (callers++ == 0) was_yielding = gs_courtesy_set(true);
}

/* MPICH hangs over UCX's TCP if one rank closes its connections while another still polls in an
 * earlier call: the first stops answering before the second has asked to close. The pause lets
 * every rank leave that call first. */
void gs_courtesy_finalize(void) {
    enum { PAUSE_NS = 50000000 };
    if (uses_ucx) nanosleep(&(struct timespec){.tv_nsec = PAUSE_NS}, NULL);
    gs_courtesy_begin();
}

int gs_courtesy_end(int result) {
    if (--callers == 0) gs_courtesy_set(was_yielding);
    return result;
}
