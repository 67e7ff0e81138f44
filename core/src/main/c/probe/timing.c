/* Clocks, and the ways in which ranks wait for each other. */
#include "probe.h"

#include <time.h>

#define REST_SECONDS 0.005

/* Not MPI_Wtime, since MPI_Init is timed too. */
double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

void nap(double seconds) {
    time_t whole = (time_t)seconds;
    nanosleep(&(struct timespec){whole, (long)(1e9 * (seconds - (double)whole))}, NULL);
}

double clamp(double value, double least, double most) {
    return value > most ? most : value > least ? value : least;
}

void rest_until_all_come(void) {
    MPI_Request barrier;
    MPI_Ibarrier(MPI_COMM_WORLD, &barrier);
    for (int done = 0; MPI_Test(&barrier, &done, MPI_STATUS_IGNORE), !done;) nap(REST_SECONDS);
}

stopwatch start_stopwatch(const group *ranks) {
    MPI_Barrier(ranks->comm);
    return (stopwatch){.ranks = ranks, .began = now()};
}

/* The reduction that ends one timing is the barrier before the next, which saves a crossing. */
double time_laps(stopwatch *watch, void (*lap)(void *), void *context, int laps, bool counts) {
    double start = now();
    for (int i = 0; i < laps; i++) lap(context);
    double end = now(), own[] = {counts ? (end - start) / laps : 0, end - watch->began}, most[2];
    MPI_Allreduce(own, most, 2, MPI_DOUBLE, MPI_MAX, watch->ranks->comm);
    watch->spent = most[1];
    return most[0];
}
