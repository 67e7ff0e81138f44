/* endure SEED [ROUNDS]: rounds of messages and collectives in which every byte is checked, so that
 * a lost, repeated or reordered message fails the job. Without ROUNDS, it prints each round's
 * number and runs until there is a file "stop". */
#include "file_support.h"

#include <unistd.h>

enum { BURST = 12, LARGEST_POWER = 21, TAG = 1 };

/* Every order of magnitude is as likely, from nothing to 2 to this power. */
static int draw_size(int power) { return draw(1 << draw(power + 1)); }

static uint64_t stamp(uint64_t label, int from, int to) {
    return scramble(label + (uint64_t)(from * size + to));
}

/* A third of the messages end in a half that compresses. */
static size_t noisy_part(int bytes, uint64_t mark) {
    return (size_t)(mark % 3 ? bytes : bytes / 2);
}

static void compose(char *data, int bytes, uint64_t mark) {
    memset(data, (char)mark, (size_t)bytes);
    fill(data, noisy_part(bytes, mark), mark);
}

static void verify(const char *data, int bytes, uint64_t mark) {
    CHECK(is_filled(data, noisy_part(bytes, mark), mark));
    for (size_t at = noisy_part(bytes, mark); at < (size_t)bytes; at++)
        CHECK(data[at] == (char)mark);
}

/* All messages have one tag and every receive has room for any, so only order pairs them up. */
static void exchange(int distance) {
    static char in[1 << LARGEST_POWER];
    int to = (rank + distance) % size, from = (rank + size - distance) % size, bytes[BURST];
    uint64_t labels[BURST];
    char *out[BURST];
    MPI_Request sends[BURST];
    MPI_Status status, statuses[BURST];
    for (int i = 0; i < BURST; i++) {
        bytes[i] = draw_size(LARGEST_POWER);
        labels[i] = dice;
        out[i] = allocate((size_t)bytes[i]);
        compose(out[i], bytes[i], stamp(labels[i], rank, to));
        (draw(4) ? MPI_Isend : MPI_Issend)(out[i], bytes[i], MPI_BYTE, to, TAG, WORLD, &sends[i]);
    }
    for (int i = 0, received; i < BURST; i++) {
        MPI_Recv(in, sizeof in, MPI_BYTE, from, TAG, WORLD, &status);
        MPI_Get_count(&status, MPI_BYTE, &received);
        CHECK_EQ(received, bytes[i]);
        verify(in, received, stamp(labels[i], from, rank));
    }
    MPI_Waitall(BURST, sends, statuses);
    for (int i = 0; i < BURST; i++) free(out[i]);
}

static void broadcast(void) {
    int root = draw(size), bytes = draw_size(LARGEST_POWER);
    char *data = allocate((size_t)bytes);
    compose(data, bytes, rank == root ? dice : ~dice);
    MPI_Bcast(data, bytes, MPI_BYTE, root, WORLD);
    verify(data, bytes, dice);
    free(data);
}

static void all_to_all(void) {
    int bytes = draw_size(14);
    char *out = allocate((size_t)(bytes * size)), *in = allocate((size_t)(bytes * size));
    for (int to = 0; to < size; to++) compose(out + to * bytes, bytes, stamp(dice, rank, to));
    MPI_Alltoall(out, bytes, MPI_BYTE, in, bytes, MPI_BYTE, WORLD);
    for (int from = 0; from < size; from++)
        verify(in + from * bytes, bytes, stamp(dice, from, rank));
    free(out);
    free(in);
}

static void sum(void) {
    int count = draw_size(16), base = draw(1000);
    int *terms = allocate((size_t)count * sizeof *terms);
    for (int i = 0; i < count; i++) terms[i] = base + i + rank;
    MPI_Allreduce(MPI_IN_PLACE, terms, count, MPI_INT, MPI_SUM, WORLD);
    for (int i = 0; i < count; i++) CHECK_EQ(terms[i], size * (base + i) + size * (size - 1) / 2);
    free(terms);
}

static int is_told_to_stop(int round) {
    int stop = rank == 0 && access("stop", F_OK) == 0;
    MPI_Bcast(&stop, 1, MPI_INT, 0, WORLD);
    if (rank == 0) printf("round %d\n", round), fflush(stdout);
    return stop;
}

int main(int count, char **arguments) {
    start(&count, &arguments);
    CHECK(count >= 2 && size >= 2);
    dice = strtoull(arguments[1], NULL, 10);
    for (int round = 0; count > 2 ? round < atoi(arguments[2]) : !is_told_to_stop(round); round++) {
        exchange(1 + round % (size - 1));
        broadcast();
        all_to_all();
        sum();
    }
    int left_over;
    MPI_Barrier(WORLD);
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &left_over, MPI_STATUS_IGNORE);
    CHECK(!left_over);
    return finish("endure");
}
