/* Heat spreads along a rod whose left end is held at 100 degrees and whose right end at 0. Each
 * rank owns a stretch of the rod and swaps its end cells with its neighbours at every step.
 *
 * This is plain MPI: nothing in it knows of gridspan. Usage: heat [STEPS] */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { CELLS = 240 };

/* The stretch is rod[1] to rod[cells]; rod[0] and rod[cells + 1] mirror the neighbours' ends. */
static void step(double *rod, int cells, int left, int right) {
    MPI_Sendrecv(&rod[1], 1, MPI_DOUBLE, left, 0, &rod[cells + 1], 1, MPI_DOUBLE, right, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(&rod[cells], 1, MPI_DOUBLE, right, 0, &rod[0], 1, MPI_DOUBLE, left, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    double before = rod[0];
    for (int i = 1; i <= cells; i++) {
        double here = rod[i];
        rod[i] += 0.4 * (before - 2 * here + rod[i + 1]);
        before = here;
    }
}

int main(int argc, char **argv) {
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (size > CELLS) {
        fprintf(stderr, "heat: at most %d ranks\n", CELLS);
        MPI_Abort(MPI_COMM_WORLD, 2);
    }
    int steps = argc > 1 ? atoi(argv[1]) : 5000;
    int cells = CELLS * (rank + 1) / size - CELLS * rank / size;

    double rod[CELLS + 2] = {rank == 0 ? 100 : 0};
    for (int i = 0; i < steps; i++) {
        step(rod, cells, rank > 0 ? rank - 1 : MPI_PROC_NULL,
             rank < size - 1 ? rank + 1 : MPI_PROC_NULL);
    }

    double heat = 0, total, means[CELLS];
    for (int i = 1; i <= cells; i++) {
        heat += rod[i];
    }
    double mean = heat / cells;
    MPI_Gather(&mean, 1, MPI_DOUBLE, means, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    MPI_Reduce(&heat, &total, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0) {
        for (int i = 0; i < size; i++) {
            printf("rank %d: %6.2f degrees\n", i, means[i]);
        }
        printf("mean after %d steps on %d ranks: %.4f degrees\n", steps, size, total / CELLS);
    }
    return MPI_Finalize();
}
