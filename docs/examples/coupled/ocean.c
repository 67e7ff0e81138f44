/* A slab ocean that trades heat with the air above it. It opens a port and waits for atmosphere.c.
 */
#include <stdio.h>

#include "coupling.h"

static MPI_Comm await_atmosphere(int rank) {
    char port[MPI_MAX_PORT_NAME] = "";
    MPI_Comm atmosphere;
    if (rank == 0) {
        MPI_Open_port(MPI_INFO_NULL, port);
        MPI_Publish_name(SERVICE, MPI_INFO_NULL, port);
    }
    MPI_Comm_accept(port, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &atmosphere);
    if (rank == 0) {
        MPI_Unpublish_name(SERVICE, MPI_INFO_NULL, port);
        MPI_Close_port(port);
    }
    return atmosphere;
}

int main(int argc, char **argv) {
    int rank, ranks;
    MPI_Init(&argc, &argv);
    require_own_world(OCEAN);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    int start = first_cell(rank, ranks), end = first_cell(rank + 1, ranks);
    double sea[CELLS] = {0}, air[CELLS];
    for (int cell = start; cell < end; cell++) sea[cell] = cell < CELLS / 2 ? 28 : 12;

    MPI_Comm atmosphere = await_atmosphere(rank);
    for (int day = 0; day < DAYS; day++) {
        exchange(sea, air, atmosphere);
        /* The water holds four times as much heat as the air. */
        for (int cell = start; cell < end; cell++) sea[cell] -= 0.01 * (sea[cell] - air[cell]);
    }
    MPI_Comm_disconnect(&atmosphere);

    double temperature = mean(sea, start, end);
    if (rank == 0) printf("ocean on %d ranks: from 20.000 to %.3f degrees\n", ranks, temperature);
    MPI_Finalize();
    return 0;
}
