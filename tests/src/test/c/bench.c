/* bench same-site | relayed | empty | first
 *
 * Times transfers between ranks 0 and 1 and prints "NAME VALUE" lines for tests/bench. Further
 * ranks only make the world span sites, and sleep. */
#include "assertions.h"
#include "timing.h"

#include <unistd.h>

enum { LARGE = 4 * MIB, DONE = 1 };

static int rank;
static char *data;
static MPI_Comm pair;

static void ping_pong(int bytes) {
    for (int turn = 0; turn < 2; turn++) {
        if (turn == rank) {
            MPI_Send(data, bytes, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD);
        } else {
            MPI_Recv(data, bytes, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        }
    }
}

static void small_round_trip(void) { ping_pong(8); }

static void large_round_trip(void) { ping_pong(LARGE); }

static void allreduce(void) {
    double one = 1, sum;
    MPI_Allreduce(&one, &sum, 1, MPI_DOUBLE, MPI_SUM, pair);
    CHECK(sum == 2);
}

static void report(const char *name, double value) {
    if (rank == 0) {
        printf("%s %.4f\n", name, value);
    }
}

static void sleep_until_done(void) {
    for (int done = 0; !done; MPI_Iprobe(0, DONE, MPI_COMM_WORLD, &done, MPI_STATUS_IGNORE)) {
        usleep(100 * 1000);
    }
    MPI_Recv(NULL, 0, MPI_BYTE, 0, DONE, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void run(int same_site) {
    data = filled(LARGE, 1);
    MPI_Comm_split(MPI_COMM_WORLD, rank < 2, 0, &pair);
    if (rank >= 2) {
        sleep_until_done();
    } else if (same_site) {
        report("latency", measure(small_round_trip, 20000) / 2);
        report("bandwidth", 2 * LARGE / measure(large_round_trip, 25));
        report("allreduce", measure(allreduce, 20000));
    } else {
        report("relayed-latency", measure(small_round_trip, 1000) / 2);
        report("relayed-transfer", measure(large_round_trip, 4) / 2 / 1000);
    }
    for (int other = 2; rank == 0 && other < size_of(MPI_COMM_WORLD); other++) {
        MPI_Send(NULL, 0, MPI_BYTE, other, DONE, MPI_COMM_WORLD);
    }
    CHECK(is_filled(data, LARGE, 1));
    MPI_Comm_free(&pair);
    free(data);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    CHECK(argc == 2 && size_of(MPI_COMM_WORLD) >= 2);
    rank = rank_in(MPI_COMM_WORLD);
    if (strcmp(argv[1], "first") == 0) {
        if (rank == 0) {
            printf("%d ranks\n", size_of(MPI_COMM_WORLD));
            fflush(stdout);
        }
    } else if (strcmp(argv[1], "empty") != 0) {
        run(strcmp(argv[1], "same-site") == 0);
    }
    return MPI_Finalize();
}
