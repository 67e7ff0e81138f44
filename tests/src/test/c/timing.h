/* How the benchmarks time a call. */
#ifndef TIMING_H
#define TIMING_H

#include <mpi.h>
#include <stdlib.h>

enum { BATCHES = 15, WARM_UP_BATCHES = 5 };

static inline int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Microseconds per call, in the median batch. */
static inline double measure(void (*call)(void), int per_batch) {
    double times[WARM_UP_BATCHES + BATCHES];
    for (int batch = 0; batch < WARM_UP_BATCHES + BATCHES; batch++) {
        double start = MPI_Wtime();
        for (int i = 0; i < per_batch; i++) {
            call();
        }
        times[batch] = (MPI_Wtime() - start) * 1e6 / per_batch;
    }
    qsort(times + WARM_UP_BATCHES, BATCHES, sizeof(double), ascending);
    return times[WARM_UP_BATCHES + BATCHES / 2];
}

#endif
