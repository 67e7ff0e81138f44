/* Lets a program say what its trace must hold: it counts its own calls, and lists what it sends and
 * takes part in. Each rank writes the file "expected.RANK". */
#pragma once

#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct {
    const char *name;
    long calls;
} tallies[100];
static pthread_mutex_t tally_lock = PTHREAD_MUTEX_INITIALIZER;
static FILE *expected;

static void tally(const char *name) {
    pthread_mutex_lock(&tally_lock);
    int at = 0;
    while (tallies[at].name && strcmp(tallies[at].name, name)) at++;
    tallies[at].name = name;
    tallies[at].calls++;
    pthread_mutex_unlock(&tally_lock);
}

#define CALL(function, ...) (tally("MPI_" #function), MPI_##function(__VA_ARGS__))
#define EXPECT(format, ...) fprintf(expected, format "\n", __VA_ARGS__)

static void open_expected(int rank) {
    char name[32];
    snprintf(name, sizeof name, "expected.%d", rank);
    if (!(expected = fopen(name, "w"))) abort();
}

static void close_expected(int rank) {
    for (int at = 0; tallies[at].name; at++)
        EXPECT("calls %d %s %ld", rank, tallies[at].name, tallies[at].calls);
    fclose(expected);
}
