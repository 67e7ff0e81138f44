/* The one locking boundary around the engine. It is taken only under MPI_THREAD_MULTIPLE, and may
 * be entered again by the same thread, as callbacks and the site's MPI-IO do. */
#pragma once

#include <stdbool.h>

/* A preloaded library may use the fastest kind of thread-local storage. */
#define GS_THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))

extern bool gs_threads;

/* The MPI function that this thread is in, or NULL. */
extern GS_THREAD_LOCAL const char *gs_function;

void gs_lock(void);
void gs_unlock(void);

static inline void gs_enter(const char *function) {
    if (gs_threads) gs_lock();
    gs_function = function;
}

static inline int gs_leave(int result) {
    gs_function = 0;
    if (gs_threads) gs_unlock();
    return result;
}

typedef struct {
    int depth;
    const char *function;
} gs_absence;

/* Lets other threads in while this one sleeps, blocks in the site's MPI or runs a callback. */
gs_absence gs_step_out(void);
void gs_step_in(gs_absence absence);
