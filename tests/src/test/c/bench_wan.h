/* What the wide-area benchmarks share. They are plain MPI, so the same binary measures gridspan
 * and its peers. Their ranks must share one clock, as the hosts of tests/wanlab.sh do. */
#ifndef BENCH_WAN_H
#define BENCH_WAN_H

#include "timing.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#define WORLD MPI_COMM_WORLD

enum { MIB = 1 << 20, BULK = 16 * MIB / sizeof(double) };

static int rank, size;
static double noise[BULK], inbox[BULK];

static inline void begin(int *count, char ***arguments) {
    MPI_Init(count, arguments);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &size);
}

static inline void expect(int holds, const char *what) {
    if (holds) return;
    fprintf(stderr, "rank %d expected %s\n", rank, what);
    MPI_Abort(WORLD, 3);
}

static inline double now(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec + t.tv_nsec * 1e-9;
}

static inline void sleep_until(double moment) {
    struct timespec at = {(time_t)moment, (long)((moment - (time_t)moment) * 1e9)};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &at, NULL);
}

/* The same at every rank, and new each time: a repeated message must not compress to nothing. */
static inline void renew_noise(long doubles) {
    static uint64_t state = 88172645463325252u;
    for (long i = 0; i < doubles && i < BULK; i++) {
        state ^= state << 13, state ^= state >> 7, state ^= state << 17;
        noise[i] = (state >> 11) * 0x1p-53;
    }
}

static inline double greatest(double value) {
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, WORLD);
    return value;
}

/* Seconds that suffice for all ranks to agree on a moment before it comes. */
static inline double time_to_agree(void) {
    double took = 0;
    for (int i = 0; i < 3; i++) {
        double before = now();
        greatest(0);
        took = now() - before;
    }
    return 1.5 * took + 0.03;
}

/* Seconds from a moment at which all ranks start the call until the slowest is done. */
static inline double time_together(void (*call)(int), int doubles, double lead) {
    renew_noise((long)doubles * size * size);
    double start = greatest(now() + lead);
    sleep_until(start);
    call(doubles);
    return greatest(now() - start);
}

static inline double percentile(double *times, int count, int percent) {
    qsort(times, count, sizeof *times, ascending);
    return times[count * percent / 100];
}

static inline void stream(const double *data, int n) {
    if (rank == 0) MPI_Send(data, n, MPI_DOUBLE, size - 1, 0, WORLD);
    if (rank != size - 1) return;
    MPI_Recv(inbox, n, MPI_DOUBLE, 0, 0, WORLD, MPI_STATUS_IGNORE);
    expect(!memcmp(inbox, data, n * sizeof *data), "the stream's data");
}

static inline void stream_noise(int n) { stream(noise, n); }

#endif
