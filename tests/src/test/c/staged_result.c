/* Prints its first argument, makes the file that its second names, waits for a file "go", and then
 * writes a result. */
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

int main(int argc, char **argv) {
    int rank, size, sum;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    printf("rank %d of %d got %s\n", rank, size, argv[1]);
    fflush(stdout);
    if (rank == 0) {
        fclose(fopen(argv[2], "w"));
        while (access("go", F_OK) != 0) {
            usleep(20000);
        }
    }
    MPI_Reduce(&rank, &sum, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0) {
        FILE *result = fopen("the sum é.txt", "w");
        fprintf(result, "%d\n", sum);
        fclose(result);
        printf("done\n");
    }
    return MPI_Finalize();
}
