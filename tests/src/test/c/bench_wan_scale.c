/* bench_wan_scale FILE: prints the number of ranks, and the time of day at which all had started.
 * Every rank then sends to every other. Rank 0 makes the file, and all rest until it is gone. */
#include "bench_wan.h"

#include <unistd.h>

enum { DOUBLES = 128, SETTLING_SECONDS = 2 };

int main(int count, char **arguments) {
    begin(&count, &arguments);
    expect(count == 2, "the name of a file");
    MPI_Barrier(WORLD);
    struct timespec started;
    clock_gettime(CLOCK_REALTIME, &started);
    if (rank == 0) printf("%d %f\n", size, started.tv_sec + started.tv_nsec * 1e-9);

    renew_noise((long)size * DOUBLES);
    MPI_Request *sends = calloc((unsigned)size, sizeof *sends);
    for (int to = 0; to < size; to++)
        MPI_Isend(noise + to * DOUBLES, DOUBLES, MPI_DOUBLE, to, 0, WORLD, &sends[to]);
    for (int from = 0; from < size; from++) {
        MPI_Recv(inbox, DOUBLES, MPI_DOUBLE, from, 0, WORLD, MPI_STATUS_IGNORE);
        expect(inbox[0] == noise[rank * DOUBLES], "its part from every rank");
    }
    MPI_Waitall(size, sends, MPI_STATUSES_IGNORE);
    free(sends);

    /* Links open their further connections after they have measured the path. */
    sleep_until(greatest(now()) + SETTLING_SECONDS);
    if (rank == 0) {
        FILE *file = fopen(arguments[1], "w");
        expect(file && fclose(file) == 0, "to make the file");
    }
    MPI_Barrier(WORLD);
    while (access(arguments[1], F_OK) == 0) sleep_until(now() + 0.1);
    return MPI_Finalize();
}
