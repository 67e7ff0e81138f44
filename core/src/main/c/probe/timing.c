/* Clocks, and the ways in which ranks wait for each other. */
#include "probe.h"

#include <time.h>

#define REST_SECONDS 0.005
#define SHORTEST_NAP_SECONDS 0.0005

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

static void reduce(const stopwatch *watch, const double own[2], double most[2]) {
    double leave = now() + watch->crossing;
    MPI_Allreduce(own, most, 2, MPI_DOUBLE, MPI_MAX, watch->ranks->comm);
    double early = leave - now();
    if (early > SHORTEST_NAP_SECONDS) nap(early);
}

/* Two reductions in a row take a round trip, whoever comes first. */
void start_timings_together(stopwatch *watch) {
    double start = now(), unused[2];
    for (int i = 0; i < 2; i++) reduce(watch, (double[]){0, 0}, unused);
    double own = (now() - start) / 2;
    MPI_Allreduce(&own, &watch->crossing, 1, MPI_DOUBLE, MPI_MIN, watch->ranks->comm);
}

/* The reduction that ends one timing is the barrier before the next, which saves a crossing. */
double time_laps(stopwatch *watch, void (*lap)(void *), void *context, int laps, bool counts) {
    double start = now();
    for (int i = 0; i < laps; i++) lap(context);
    double end = now(), own[] = {counts ? (end - start) / laps : 0, end - watch->began}, most[2];
    reduce(watch, own, most);
    watch->spent = most[1];
    return most[0];
}
