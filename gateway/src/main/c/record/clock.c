#include "record/clock.h"

#include <stdio.h>

int64_t gs_clock_origin(void) {
    long long seconds = 0, nanoseconds = 0;
    FILE *file = fopen("/proc/self/timens_offsets", "re");
    if (!file) return 0;
    /* The monotonic clock's line is the first. */
    if (fscanf(file, "%*s %lld %lld", &seconds, &nanoseconds) != 2) seconds = nanoseconds = 0;
    fclose(file);
    return seconds * 1000000000 + nanoseconds;
}

uint64_t gs_clock_identity(void) {
    uint64_t hash = (uint64_t)gs_clock_origin();
    FILE *file = fopen("/proc/sys/kernel/random/boot_id", "re");
    for (int next; file && (next = fgetc(file)) != EOF;)
        hash = (hash ^ (uint64_t)next) * 0x100000001B3;
    if (file) fclose(file);
    return hash;
}
