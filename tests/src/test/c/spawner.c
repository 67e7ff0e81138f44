/* Imports a function that cannot span sites, and calls it if there is an argument. */
#include "assertions.h"

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm children;
    if (argc > 1) {
        MPI_Comm_spawn(argv[1], MPI_ARGV_NULL, 1, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &children,
                       MPI_ERRCODES_IGNORE);
    }
    if (rank_in(MPI_COMM_WORLD) == 0) {
        fprintf(stderr, "spawner: ok on %d ranks\n", size_of(MPI_COMM_WORLD));
    }
    return MPI_Finalize();
}
