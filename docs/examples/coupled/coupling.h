/* What the two models agree on. Each cuts the same ring of cells among its own ranks. */
#pragma once

#include <mpi.h>
#include <stdio.h>

#define SERVICE "sea-surface"
enum { CELLS = 360, DAYS = 100 };

typedef enum { OCEAN, ATMOSPHERE } model;

/* In one world, each model would wait for the other to join its collective calls. */
static inline void require_own_world(model own) {
    int mine = own, highest;
    MPI_Allreduce(&mine, &highest, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
    if (highest != mine) {
        fprintf(stderr, "the models share MPI_COMM_WORLD; run them with --separate-worlds\n");
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
}

/* The first cell of a rank, and so the end of the rank before it. */
static inline int first_cell(int rank, int ranks) { return rank * CELLS / ranks; }

/* Gives each rank of the other model the part of `mine` that lies in its cells, and takes its field
 * for this rank's cells. Both arrays are indexed by cell. */
static inline void exchange(const double *mine, double *theirs, MPI_Comm other) {
    int rank, ranks, partners, counts[CELLS], starts[CELLS];
    MPI_Comm_rank(other, &rank);
    MPI_Comm_size(other, &ranks);
    MPI_Comm_remote_size(other, &partners);
    if (partners > CELLS) MPI_Abort(MPI_COMM_WORLD, 1);
    for (int partner = 0; partner < partners; partner++) {
        int start = first_cell(partner, partners), end = first_cell(partner + 1, partners);
        if (start < first_cell(rank, ranks)) start = first_cell(rank, ranks);
        if (end > first_cell(rank + 1, ranks)) end = first_cell(rank + 1, ranks);
        starts[partner] = start;
        counts[partner] = end > start ? end - start : 0;
    }
    MPI_Alltoallv(mine, counts, starts, MPI_DOUBLE, theirs, counts, starts, MPI_DOUBLE, other);
}

/* The mean over all of one model's ranks. */
static inline double mean(const double *field, int start, int end) {
    double sum = 0;
    for (int cell = start; cell < end; cell++) sum += field[cell];
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return sum / CELLS;
}
