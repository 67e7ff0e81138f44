/* The clock of records: a node's monotonic one, in nanoseconds. */
#pragma once

#include <stdint.h>
#include <time.h>

static inline int64_t gs_clock_now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

/* What this process's time namespace adds to the node's clock. */
int64_t gs_clock_origin(void);

/* The same for all processes that read the same clock. */
uint64_t gs_clock_identity(void);
