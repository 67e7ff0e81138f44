/* A ring of air that the sea warms and a west wind carries. It looks for ocean.c and connects. */
#include <stdio.h>
#include <unistd.h>

#include "coupling.h"

static MPI_Comm find_ocean(int rank) {
    char port[MPI_MAX_PORT_NAME] = "";
    MPI_Comm ocean;
    /* Until the ocean has started, its name is unknown. */
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    for (int tries = 0; rank == 0 && MPI_Lookup_name(SERVICE, MPI_INFO_NULL, port); sleep(1)) {
        if (++tries == 5) fprintf(stderr, "atmosphere: waiting up to ten minutes for an ocean\n");
        if (tries == 600) {
            fprintf(stderr, "atmosphere: no ocean has come in ten minutes\n");
            MPI_Abort(MPI_COMM_WORLD, 1);
        }
    }
    MPI_Comm_connect(port, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &ocean);
    return ocean;
}

/* Moves the air by one cell, inside this model's own world. */
static void blow(double *air, int rank, int ranks) {
    int start = first_cell(rank, ranks), end = first_cell(rank + 1, ranks);
    double crossing = air[end - 1];
    MPI_Sendrecv_replace(&crossing, 1, MPI_DOUBLE, (rank + 1) % ranks, 0,
                         (rank + ranks - 1) % ranks, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    for (int cell = end - 1; cell > start; cell--) air[cell] = air[cell - 1];
    air[start] = crossing;
}

int main(int argc, char **argv) {
    int rank, ranks;
    MPI_Init(&argc, &argv);
    require_own_world(ATMOSPHERE);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    int start = first_cell(rank, ranks), end = first_cell(rank + 1, ranks);
    double air[CELLS] = {0}, sea[CELLS];

    MPI_Comm ocean = find_ocean(rank);
    for (int day = 0; day < DAYS; day++) {
        exchange(air, sea, ocean);
        for (int cell = start; cell < end; cell++) air[cell] += 0.04 * (sea[cell] - air[cell]);
        blow(air, rank, ranks);
    }
    MPI_Comm_disconnect(&ocean);

    double temperature = mean(air, start, end);
    if (rank == 0)
        printf("atmosphere on %d ranks: from 0.000 to %.3f degrees\n", ranks, temperature);
    MPI_Finalize();
    return 0;
}
