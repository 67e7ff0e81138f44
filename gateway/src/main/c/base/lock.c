#include "base/lock.h"

#include <pthread.h>

bool gs_threads;
GS_THREAD_LOCAL const char *gs_function;

static pthread_mutex_t engine = PTHREAD_MUTEX_INITIALIZER;
static GS_THREAD_LOCAL int depth;

void gs_lock(void) {
    if (depth++ == 0) pthread_mutex_lock(&engine);
}

void gs_unlock(void) {
    if (--depth == 0) pthread_mutex_unlock(&engine);
}

gs_absence gs_step_out(void) {
    gs_absence absence = {depth, gs_function};
    if (depth) pthread_mutex_unlock(&engine);
    depth = 0;
    return absence;
}

void gs_step_in(gs_absence absence) {
    if (absence.depth) pthread_mutex_lock(&engine);
    depth = absence.depth;
    gs_function = absence.function;
}
