/* bench_wan_cases [OPERATION[-SIZE]...], such as barrier, allreduce-8B or bcast-1MB: times each
 * case, checks its results, and prints "CASE MILLISECONDS" for the median repetition. */
#include "bench_wan.h"

#include <math.h>

enum { MOST_REPETITIONS = 9 };

static double field[BULK];

static int holds_noise(int from, int n) { return !memcmp(inbox, noise + from, n * sizeof *noise); }
static int holds_sum(int n) { return fabs(inbox[n - 1] - size * noise[n - 1]) < 1e-9; }

static void pingpong(int n) {
    int far = size - 1;
    if (rank == 0) MPI_Send(noise, n, MPI_DOUBLE, far, 0, WORLD);
    if (rank == 0 || rank == far) {
        MPI_Recv(inbox, n, MPI_DOUBLE, far - rank, 0, WORLD, MPI_STATUS_IGNORE);
        expect(inbox[n - 1] == noise[n - 1], "the ping's data");
    }
    if (rank == far) MPI_Send(inbox, n, MPI_DOUBLE, 0, 0, WORLD);
}

static void stream_field(int n) { stream(field, n); }
static void barrier(int n) { (void)n, MPI_Barrier(WORLD); }

static void bcast(int n) {
    MPI_Bcast(rank ? inbox : noise, n, MPI_DOUBLE, 0, WORLD);
    expect(!rank || holds_noise(0, n), "the root's data");
}

static void reduce(int n) {
    MPI_Reduce(noise, inbox, n, MPI_DOUBLE, MPI_SUM, 0, WORLD);
    expect(rank || holds_sum(n), "the sum");
}

static void allreduce(int n) {
    MPI_Allreduce(noise, inbox, n, MPI_DOUBLE, MPI_SUM, WORLD);
    expect(holds_sum(n), "the sum");
}

static void gather(int n) {
    MPI_Gather(noise + rank * n, n, MPI_DOUBLE, inbox, n, MPI_DOUBLE, 0, WORLD);
    expect(rank || holds_noise(0, size * n), "every rank's part");
}

static void scatter(int n) {
    MPI_Scatter(noise, n, MPI_DOUBLE, inbox, n, MPI_DOUBLE, 0, WORLD);
    expect(holds_noise(rank * n, n), "its part");
}

static void allgather(int n) {
    MPI_Allgather(noise + rank * n, n, MPI_DOUBLE, inbox, n, MPI_DOUBLE, WORLD);
    expect(holds_noise(0, size * n), "every rank's part");
}

static void alltoall(int n) {
    MPI_Alltoall(noise + rank * size * n, n, MPI_DOUBLE, inbox, n, MPI_DOUBLE, WORLD);
    for (int from = 0; from < size; from++)
        expect(inbox[from * n] == noise[(from * size + rank) * n], "its part from every rank");
}

/* An operation touches its size times the number of ranks to the power `spread`. */
static const struct operation {
    const char *name;
    void (*call)(int);
    int spread;
} operations[] = {
    {"pingpong-", pingpong, 0},
    {"barrier", barrier, 0},
    {"bcast-", bcast, 0},
    {"reduce-", reduce, 0},
    {"allreduce-", allreduce, 0},
    {"gather-", gather, 1},
    {"scatter-", scatter, 1},
    {"allgather-", allgather, 1},
    {"alltoall-", alltoall, 2},
    {"stream-noise-", stream_noise, 0},
    {"stream-field-", stream_field, 0},
    {NULL, NULL, 0},
};

static void run_case(const char *name, double lead) {
    const struct operation *op = operations;
    while (op->name && strncmp(name, op->name, strlen(op->name))) op++;
    expect(op->name != NULL, "the name of an operation");
    char *unit;
    double bytes = strtod(name + strlen(op->name), &unit);
    bytes *= *unit == 'M' ? MIB : *unit == 'K' ? 1024 : 1;
    expect(op->call == barrier || (bytes >= 8 && bytes * pow(size, op->spread) <= sizeof noise),
           "a size from 8 bytes to 16 MB in all");

    int doubles = (int)(bytes / 8);
    int repetitions = bytes < MIB ? MOST_REPETITIONS : bytes < 8 * MIB ? 5 : 3;
    double times[MOST_REPETITIONS];
    time_together(op->call, doubles, lead);
    for (int i = 0; i < repetitions; i++) times[i] = time_together(op->call, doubles, lead);
    if (rank == 0) printf("%s %.2f\n", name, percentile(times, repetitions, 50) * 1e3);
}

int main(int count, char **arguments) {
    begin(&count, &arguments);
    /* A smooth field of 128 cubed points, in full double precision. */
    for (int i = 0; i < BULK; i++)
        field[i] = 300 + sin(i % 128 * 0.031) * cos(i / 128 % 128 * 0.027) * exp(i / 16384 * -0.01);
    double lead = time_to_agree();
    for (int i = 1; i < count; i++) run_case(arguments[i], lead);
    return MPI_Finalize();
}
