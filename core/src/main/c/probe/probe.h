/* The program of `gridspan probe`, in plain MPI. It only takes times, and prints them as the lines
 * that Readings.java describes. Each test is given a time and fits its sizes and repetitions to it.
 */
#ifndef PROBE_H
#define PROBE_H

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>

#define KIB 1024
#define MIB (1024 * KIB)

/* The ranks of one site, or those of all under the name "*". */
typedef struct {
    const char *name;
    MPI_Comm comm;
    int rank, size;
} group;

/* The two ends of a path, as ranks of MPI_COMM_WORLD and as the names of their sites. */
typedef struct {
    int ranks[2];
    const char *sites[2];
} path_ends;

/* report.c: each rank notes lines, and in the end some print those of all. */
void note(const char *format, ...) __attribute__((format(printf, 1, 2)));
void print_own_notes(void);
void print_all_notes(bool here);

/* host.c */
void note_host(const char *site);
void note_tcp_limits(const char *site);
double memory_per_core(void);

/* memory.c: both end the job if there is no memory. Noise is bytes that nothing can compress. */
void *resized(void *block, size_t bytes);
char *noise(size_t bytes);

/* timing.c */
double now(void);
void nap(double seconds);
double clamp(double value, double least, double most);

/* A barrier at which ranks sleep, so that they leave the processors to those that measure. */
void rest_until_all_come(void);

/* Times a group. All its ranks get the same numbers, and so take the same decisions. */
typedef struct {
    const group *ranks;
    double began, spent;
    double crossing; /* the time of a reduction, if timings must start together */
} stopwatch;

stopwatch start_stopwatch(const group *ranks);

/* For laps in which all ranks send at once. The last rank to reach a reduction leaves it a crossing
 * before distant ones, and would count its wait for them. From now on it stays as long. */
void start_timings_together(stopwatch *watch);

/* The time of one of `laps` laps, on the slowest of the ranks that count. */
double time_laps(stopwatch *watch, void (*lap)(void *), void *context, int laps, bool counts);

/* The tests. measure_path is called by both ends, and returns the share of `seconds` that a path so
 * slow deserves, from 0.1 to 1. It keeps to that share itself. */
double measure_path(const path_ends *ends, double seconds);
void measure_patterns(const group *ranks, double seconds);
void measure_effective_bandwidth(const group *ranks, double seconds);

#endif
