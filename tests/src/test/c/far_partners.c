/* Each rank swaps 100,000 bytes with the rank half the job away, ten times, and polls meanwhile. */
#include <mpi.h>
#include <stdio.h>

enum { ROUNDS = 10, BYTES = 100000 };

int main(int argc, char **argv) {
    static char out[BYTES], in[BYTES];
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int partner = (rank + size / 2) % size;
    for (int round = 0; round < ROUNDS; round++) {
        MPI_Request requests[2];
        MPI_Status statuses[2];
        MPI_Irecv(in, BYTES, MPI_BYTE, partner, round, MPI_COMM_WORLD, &requests[0]);
        MPI_Isend(out, BYTES, MPI_BYTE, partner, round, MPI_COMM_WORLD, &requests[1]);
        for (int done = 0; !done;) MPI_Testall(2, requests, &done, statuses);
    }
    printf("rank %d of %d is done\n", rank, size);
    MPI_Finalize();
    return 0;
}
