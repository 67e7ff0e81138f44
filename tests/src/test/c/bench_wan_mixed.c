/* On two sites of two ranks: round trips of 8 bytes between ranks 1 and 2, first alone and then
 * while rank 0 streams to rank 3. Prints "NAME VALUE" lines, in ms and Mbit/s. */
#include "bench_wan.h"

enum { SOURCE, PINGER, PONGER, SINK };
enum { MORE, LAST };
enum { IDLE_TRIPS = 20, BUSY_TRIPS = 80, WARM_UP_SECONDS = 2 };

static void round_trips(double *times, int count) {
    for (long trip = 0, echo; trip < count; trip++) {
        double start = now();
        if (rank == PINGER) MPI_Send(&trip, 1, MPI_LONG, PONGER, 0, WORLD);
        MPI_Recv(&echo, 1, MPI_LONG, PINGER + PONGER - rank, 0, WORLD, MPI_STATUS_IGNORE);
        if (rank == PONGER) MPI_Send(&echo, 1, MPI_LONG, PINGER, 0, WORLD);
        expect(echo == trip, "the trip's number");
        times[trip] = (now() - start) * 1e3;
    }
}

/* Two messages are under way at a time, so that the link stays busy between them. */
static void send_until_told(void) {
    MPI_Request stop, sends[2] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};
    MPI_Irecv(NULL, 0, MPI_BYTE, PINGER, 0, WORLD, &stop);
    for (int turn = 0, told = 0; !told; turn ^= 1) {
        MPI_Wait(&sends[turn], MPI_STATUS_IGNORE);
        MPI_Test(&stop, &told, MPI_STATUS_IGNORE);
        MPI_Issend(noise, BULK, MPI_DOUBLE, SINK, told ? LAST : MORE, WORLD, &sends[turn]);
    }
    MPI_Waitall(2, sends, MPI_STATUSES_IGNORE);
}

/* Returns Mbit/s, from the end of the first message. */
static double receive_all(void) {
    static double second_inbox[BULK];
    double *boxes[] = {inbox, second_inbox}, first = 0;
    MPI_Request receives[2];
    MPI_Status status = {.MPI_TAG = MORE};
    int count = 0;
    MPI_Irecv(inbox, BULK, MPI_DOUBLE, SOURCE, MPI_ANY_TAG, WORLD, &receives[0]);
    for (; status.MPI_TAG != LAST; count++) {
        int turn = count % 2;
        MPI_Irecv(boxes[!turn], BULK, MPI_DOUBLE, SOURCE, MPI_ANY_TAG, WORLD, &receives[!turn]);
        MPI_Wait(&receives[turn], &status);
        expect(!memcmp(boxes[turn], noise, sizeof noise), "the stream's data");
        if (count == 0) first = now();
    }
    double rate = (count - 1) * 8e-6 * sizeof noise / (now() - first);
    MPI_Cancel(&receives[count % 2]);
    MPI_Wait(&receives[count % 2], MPI_STATUS_IGNORE);
    return rate;
}

int main(int count, char **arguments) {
    begin(&count, &arguments);
    expect(size == 4, "four ranks");
    renew_noise(BULK);
    double idle[IDLE_TRIPS], busy[BUSY_TRIPS], rate = 0;
    MPI_Barrier(WORLD);
    if (rank == PINGER || rank == PONGER) round_trips(idle, IDLE_TRIPS);
    MPI_Barrier(WORLD);
    if (rank == SOURCE) {
        send_until_told();
    } else if (rank == SINK) {
        rate = receive_all();
    } else {
        sleep_until(now() + WARM_UP_SECONDS);
        round_trips(busy, BUSY_TRIPS);
        if (rank == PINGER) MPI_Send(NULL, 0, MPI_BYTE, SOURCE, 0, WORLD);
    }
    rate = greatest(rate);
    if (rank == PINGER)
        printf("idle %f\nbusy %f\nbusy-95 %f\nrate %f\n", percentile(idle, IDLE_TRIPS, 50),
               percentile(busy, BUSY_TRIPS, 50), percentile(busy, BUSY_TRIPS, 95), rate);
    return MPI_Finalize();
}
