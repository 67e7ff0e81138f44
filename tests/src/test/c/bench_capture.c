/* Preloaded into an MPI program, writes what rank 0 sends to the file that CAPTURE names: for each
 * MPI_Send of doubles, a 32-bit length and that many bytes. For tests/bench-compression. */
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static void capture(const void *buffer, uint32_t bytes) {
    static FILE *file;
    const char *path = getenv("CAPTURE");
    if (!file && path) file = fopen(path, "wb");
    if (!file || fwrite(&bytes, sizeof bytes, 1, file) != 1 || !fwrite(buffer, bytes, 1, file) ||
        fflush(file)) {
        perror("cannot write the file that CAPTURE names");
        PMPI_Abort(MPI_COMM_WORLD, 1);
    }
}

int MPI_Send(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm) {
    int rank;
    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0 && type == MPI_DOUBLE && count > 0) capture(buffer, count * sizeof(double));
    return PMPI_Send(buffer, count, type, to, tag, comm);
}
