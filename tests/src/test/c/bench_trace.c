/* bench_trace EVENTS: leaves about so many events when it is recorded. Most of its messages go to
 * their own sender, so that it is quick on a machine with few cores. */
#include <gridspan.h>
#include <mpi.h>
#include <stdlib.h>

enum { EVENTS_PER_STEP = 6, STEPS_PER_ROUND = 1000, MOST_DOUBLES = 64 };

static void exchange(int doubles, int to, int from) {
    static double out[MOST_DOUBLES], in[MOST_DOUBLES];
    MPI_Sendrecv(out, doubles, MPI_DOUBLE, to, 0, in, doubles, MPI_DOUBLE, from, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
}

int main(int count, char **arguments) {
    int rank, size;
    MPI_Init(&count, &arguments);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    long steps = count > 1 ? atol(arguments[1]) / EVENTS_PER_STEP / size : 0;
    for (long step = 0; step < steps; step++) {
        const char *region = step % 3 ? "relax" : "restrict";
        gridspan_region_begin(region);
        exchange(1 + (int)(step % MOST_DOUBLES), rank, rank);
        gridspan_region_end(region);
        if (step % STEPS_PER_ROUND == 0) {
            exchange(MOST_DOUBLES, (rank + 1) % size, (rank + size - 1) % size);
            MPI_Barrier(MPI_COMM_WORLD);
        }
    }
    return MPI_Finalize();
}
