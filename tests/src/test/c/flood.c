/* flood MESSAGE_BYTES MESSAGES
 *
 * Rank 0 starts all these sends at once, then one small message, while the last rank stays out of
 * MPI until the file "wake" exists. That rank takes the small message first. Both then wait for the
 * file "leave", so that the caller can read the gateways' peak memory. */
#include "assertions.h"

#include <sys/resource.h>
#include <unistd.h>

enum { FLOOD, SMALL };
enum { MAX_BATCH = 512 };

static int exists(const char *name) { return access(name, F_OK) == 0; }

static void say(const char *what) {
    printf("%s\n", what);
    fflush(stdout);
}

static void send_flood(int bytes, int messages, int to) {
    char *data = filled((size_t)bytes, 1);
    MPI_Request *requests = allocate(((size_t)messages + 1) * sizeof(MPI_Request));
    say("flooding");
    for (int i = 0; i < messages; i++) {
        MPI_Isend(data, bytes, MPI_BYTE, to, FLOOD, MPI_COMM_WORLD, &requests[i]);
    }
    MPI_Isend(&messages, 1, MPI_INT, to, SMALL, MPI_COMM_WORLD, &requests[messages]);
    say("all sends started");
    for (int i = 0; i <= messages; i++) {
        MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
    }
    free(requests);
    free(data);
}

static void receive_flood(int bytes, int messages) {
    /* Pulling a payload may cost a round trip, so small ones are asked for in batches. */
    int batch = bytes < 64 * KIB ? MAX_BATCH : 1;
    CHECK(messages % batch == 0);
    char *expected = filled((size_t)bytes, 1), *data = allocate((size_t)bytes * (size_t)batch);
    while (!exists("wake")) {
        usleep(10 * 1000);
    }
    int announced;
    MPI_Recv(&announced, 1, MPI_INT, 0, SMALL, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    CHECK_EQ(announced, messages);
    for (int received = 0; received < messages; received += batch) {
        MPI_Request requests[MAX_BATCH];
        memset(data, 0, (size_t)bytes * (size_t)batch);
        for (int i = 0; i < batch; i++) {
            MPI_Irecv(data + i * bytes, bytes, MPI_BYTE, 0, FLOOD, MPI_COMM_WORLD, &requests[i]);
        }
        MPI_Waitall(batch, requests, MPI_STATUSES_IGNORE);
        for (int i = 0; i < batch; i++) {
            CHECK(memcmp(data + i * bytes, expected, (size_t)bytes) == 0);
        }
    }
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("receiver's peak: %ld MiB\n", usage.ru_maxrss / KIB);
    say("all received");
    free(expected);
    free(data);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    CHECK_EQ(argc, 3);
    int rank = rank_in(MPI_COMM_WORLD), size = size_of(MPI_COMM_WORLD);
    if (rank == 0) {
        send_flood(atoi(argv[1]), atoi(argv[2]), size - 1);
    } else if (rank == size - 1) {
        receive_flood(atoi(argv[1]), atoi(argv[2]));
    }
    MPI_Barrier(MPI_COMM_WORLD);
    while (!exists("leave")) {
        usleep(10 * 1000);
    }
    if (rank == 0) {
        printf("flood: ok on %d ranks\n", size);
    }
    return MPI_Finalize();
}
