/* Each rank passes a field round a ring of all ranks, over and over. The field is a pulse on a
 * quiet background, as many are, and so compresses well. Rank 0 prints the rate once a second, and
 * writes it to rates.csv.
 *
 * This is plain MPI: nothing in it knows of gridspan. Usage: ring [SECONDS] */
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { CELLS = 1 << 19 };

static double field[CELLS];

/* Passes the field on for a second by rank 0's clock, and returns this rank's MiB per second. */
static double circulate(int rank, int size) {
    double start = MPI_Wtime(), elapsed = 0, mebibytes = 0;
    while (elapsed < 1) {
        MPI_Sendrecv_replace(field, CELLS, MPI_DOUBLE, (rank + 1) % size, 0,
                             (rank + size - 1) % size, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        mebibytes += sizeof field / 1048576.0;
        elapsed = MPI_Wtime() - start;
        MPI_Bcast(&elapsed, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    }
    return mebibytes / elapsed;
}

int main(int argc, char **argv) {
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int seconds = argc > 1 ? atoi(argv[1]) : 15;
    for (int i = 0; i < CELLS; i++) {
        double distance = 10 * ((double)i / CELLS - (rank + 1.0) / (size + 1));
        field[i] = fabs(distance) < 1 ? 1 - distance * distance : 0;
    }
    printf("rank %d of %d passes its field to rank %d\n", rank, size, (rank + 1) % size);
    fflush(stdout);

    FILE *rates = NULL;
    if (rank == 0) {
        rates = fopen("rates.csv", "w");
        if (rates == NULL) {
            perror("ring: rates.csv");
            MPI_Abort(MPI_COMM_WORLD, 1);
        }
        fprintf(rates, "second,mib_per_second\n");
    }
    for (int second = 1; second <= seconds; second++) {
        double rate = circulate(rank, size);
        if (rank == 0) {
            printf("second %2d: %7.1f MiB/s from each rank to the next\n", second, rate);
            fflush(stdout);
            fprintf(rates, "%d,%.1f\n", second, rate);
        }
    }
    if (rank == 0) {
        fclose(rates);
    }
    return MPI_Finalize();
}
