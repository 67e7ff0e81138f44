#include "record/tables.h"

#include <pthread.h>
#include <stdio.h>

static pthread_mutex_t tables = PTHREAD_MUTEX_INITIALIZER;

void gs_tables_lock(void) { pthread_mutex_lock(&tables); }

void gs_tables_unlock(void) { pthread_mutex_unlock(&tables); }

/* The recorder has no link on which to say why it fails, as base/fail.c would. */
void *gs_zeroed(size_t count, size_t size) {
    void *memory = calloc(GS_MAX(count, 1), size);
    if (memory) return memory;
    fprintf(stderr, "gridspan: out of memory: the recorder needs %zu bytes\n", count * size);
    abort();
}
