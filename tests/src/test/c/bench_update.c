/* bench_update REPETITIONS
 *
 * Times an update that changes nothing beside an allreduce: first on the fixed ranks, and then with
 * one guest. Prints "NAME MICROSECONDS" lines for GuestsBenchmark. */
#include <gridspan.h>
#include <stdio.h>

#include "timing.h"

static MPI_Comm comm;
static gridspan_members members;

static void allreduce(void) {
    double one = 1, sum;
    if (MPI_Allreduce(&one, &sum, 1, MPI_DOUBLE, MPI_SUM, comm) ||
        sum != members.fixed + members.portable)
        MPI_Abort(MPI_COMM_WORLD, 1);
}

static void update(void) {
    if (gridspan_update(&comm, &members) || members.joined || members.left)
        MPI_Abort(MPI_COMM_WORLD, 1);
}

static void compare(const char *who, int repetitions, int per_batch) {
    int rank;
    MPI_Comm_rank(comm, &rank);
    for (int i = 0; i < repetitions; i++) {
        double allreduces = measure(allreduce, per_batch), updates = measure(update, per_batch);
        if (rank == 0) printf("%s allreduce %.4f\n%s update %.4f\n", who, allreduces, who, updates);
    }
    fflush(stdout);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    comm = MPI_COMM_WORLD;
    gridspan_update(&comm, &members);
    if (!members.portable) compare("fixed", atoi(argv[1]), 20000);
    while (!members.portable) gridspan_update(&comm, &members);
    compare("guest", atoi(argv[1]), 50);
    return MPI_Finalize();
}
