/* recorded all | inside | hang | steady
 *
 * "all" uses every kind of message and collective, and "inside" adds what only one site can do.
 * In "hang", all ranks exchange messages and then wait for ever. "steady" makes many calls. */
#include <time.h>
#include <unistd.h>

#include "../../../../gateway/src/main/c/program/gridspan_regions.c"
#include "tally.h"

enum { MOST_RANKS = 8, LARGE = 100000, ROUNDS = 200 };
#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE

static int rank, size, next, previous;
static int out[LARGE], in[LARGE];

static void expect_message(const char *comm, int to, int tag, int ints) {
    EXPECT("message %s %d %d %d %d", comm, rank, to, tag, 4 * ints);
}

static void to_next(int tag, int ints) { expect_message("MPI_COMM_WORLD", next, tag, ints); }

static void send_in_every_mode(void) {
    static char room[4096];
    MPI_Request requests[8];
    CALL(Buffer_attach, room, sizeof room);
    for (int tag = 0; tag < 8; tag++) {
        CALL(Irecv, in + 20 * tag, 20, MPI_INT, previous, tag, WORLD, &requests[tag]);
        to_next(tag, tag);
    }
    CALL(Barrier, WORLD);
    EXPECT("collective %d BARRIER MPI_COMM_WORLD NONE 0 0", rank);
    MPI_Request sends[4];
    CALL(Send, out, 0, MPI_INT, next, 0, WORLD);
    CALL(Ssend, out, 1, MPI_INT, next, 1, WORLD);
    CALL(Bsend, out, 2, MPI_INT, next, 2, WORLD);
    CALL(Rsend, out, 3, MPI_INT, next, 3, WORLD);
    CALL(Isend, out, 4, MPI_INT, next, 4, WORLD, &sends[0]);
    CALL(Issend, out, 5, MPI_INT, next, 5, WORLD, &sends[1]);
    CALL(Ibsend, out, 6, MPI_INT, next, 6, WORLD, &sends[2]);
    CALL(Irsend, out, 7, MPI_INT, next, 7, WORLD, &sends[3]);
    int done, index, indices[4];
    MPI_Status statuses[4];
    CALL(Wait, &requests[0], IGNORE);
    do CALL(Test, &requests[1], &done, IGNORE);
    while (!done);
    CALL(Waitany, 2, requests + 2, &index, IGNORE);
    do CALL(Testany, 2, requests + 2, &index, &done, statuses);
    while (!done);
    do CALL(Waitsome, 2, requests + 4, &done, indices, statuses);
    while (done != MPI_UNDEFINED);
    do CALL(Testsome, 2, requests + 6, &done, indices, statuses);
    while (done != MPI_UNDEFINED);
    do CALL(Testall, 4, sends, &done, statuses);
    while (!done);
    CALL(Buffer_detach, &(void *){0}, &done);
}

static void receive_in_every_way(void) {
    enum { MANY = 40 };
    MPI_Request requests[2 * MANY];
    MPI_Message message;
    MPI_Datatype every_other;
    CALL(Type_vector, 3, 1, 2, MPI_INT, &every_other);
    CALL(Type_commit, &every_other);
    CALL(Sendrecv, out, 2, every_other, next, 10, in, 99, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG,
         WORLD, IGNORE);
    to_next(10, 6);
    CALL(Type_free, &every_other);
    CALL(Sendrecv_replace, in, LARGE, MPI_INT, next, 11, previous, 11, WORLD, IGNORE);
    to_next(11, LARGE);
    for (int i = 0; i < MANY; i++) {
        CALL(Isend, out, i, MPI_INT, next, 12, WORLD, &requests[i]);
        CALL(Irecv, in + MANY * i, MANY, MPI_INT, MPI_ANY_SOURCE, 12, WORLD, &requests[MANY + i]);
        to_next(12, i);
    }
    MPI_Status *volatile none = MPI_STATUSES_IGNORE;
    CALL(Waitall, 2 * MANY, requests, none);

    for (int tag = 13; tag <= 15; tag++) {
        CALL(Isend, out, tag, MPI_INT, next, tag, WORLD, requests);
        CALL(Request_free, requests);
        to_next(tag, tag);
    }
    CALL(Mprobe, MPI_ANY_SOURCE, 13, WORLD, &message, IGNORE);
    CALL(Mrecv, in, 99, MPI_INT, &message, IGNORE);
    for (int found = 0; !found;) CALL(Improbe, previous, 14, WORLD, &found, &message, IGNORE);
    CALL(Imrecv, in, 99, MPI_INT, &message, requests);
    CALL(Wait, requests, IGNORE);
    CALL(Probe, previous, 15, WORLD, IGNORE);
    CALL(Recv, in, 99, MPI_INT, previous, MPI_ANY_TAG, WORLD, IGNORE);
}

static void send_nothing(void) {
    MPI_Request request;
    CALL(Send, out, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD);
    CALL(Recv, in, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, IGNORE);
    CALL(Irecv, in, 1, MPI_INT, previous, 999, WORLD, &request);
    CALL(Cancel, &request);
    CALL(Wait, &request, IGNORE);
    EXPECT("cancelled %d", rank);
    CALL(Comm_set_errhandler, WORLD, MPI_ERRORS_RETURN);
    if (!CALL(Send, out, -1, MPI_INT, next, 0, WORLD)) abort();
    if (!CALL(Send, out, 1, MPI_INT, size, 0, WORLD)) abort();
    CALL(Comm_set_errhandler, WORLD, MPI_ERRORS_ARE_FATAL);
}

static void expect_collective(const char *kind, int root, int sent, int received) {
    char text[16];
    snprintf(text, sizeof text, root < 0 ? "NONE" : "%d", root);
    EXPECT("collective %d %s MPI_COMM_WORLD %s %d %d", rank, kind, text, 4 * sent, 4 * received);
}

static void take_part_in_collectives(void) {
    int root = size - 1, is_root = rank == root, counts[MOST_RANKS], places[MOST_RANKS], all = 0;
    for (int i = 0; i < size; all += counts[i++]) counts[i] = i + 1, places[i] = all;
    CALL(Bcast, in, 3, MPI_INT, root, WORLD);
    expect_collective("BCAST", root, is_root ? 3 : 0, is_root ? 0 : 3);
    CALL(Reduce, out, in, 4, MPI_INT, MPI_SUM, root, WORLD);
    expect_collective("REDUCE", root, 4, is_root ? 4 : 0);
    CALL(Gatherv, is_root ? MPI_IN_PLACE : out, rank + 1, MPI_INT, in, is_root ? counts : NULL,
         places, MPI_INT, root, WORLD);
    expect_collective("GATHERV", root, rank + 1, is_root ? all : 0);
    CALL(Scatter, out, 2, MPI_INT, in, 2, MPI_INT, root, WORLD);
    expect_collective("SCATTER", root, is_root ? 2 * size : 0, 2);
    CALL(Allgather, MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, in, 5, MPI_INT, WORLD);
    expect_collective("ALLGATHER", -1, 5, 5 * size);
    CALL(Alltoall, out, 6, MPI_INT, in, 6, MPI_INT, WORLD);
    expect_collective("ALLTOALL", -1, 6 * size, 6 * size);
    CALL(Reduce_scatter, out, in, counts, MPI_INT, MPI_SUM, WORLD);
    expect_collective("REDUCE_SCATTER", -1, all, rank + 1);
    MPI_Request request;
    CALL(Iallreduce, out, in, 7, MPI_INT, MPI_SUM, WORLD, &request);
    CALL(Wait, &request, IGNORE);
    expect_collective("ALLREDUCE", -1, 7, 7);
}

static int on_delete(MPI_Comm comm, int key, void *value, void *state) {
    (void)key, (void)value, (void)state;
    CALL(Comm_size, comm, &(int){0});
    return MPI_SUCCESS;
}

static void use_other_communicators(void) {
    MPI_Comm mirror, copies[2];
    CALL(Comm_split, WORLD, 0, -rank, &mirror);
    for (int i = 0; i < 2; i++) {
        CALL(Comm_dup, mirror, &copies[i]);
        CALL(Comm_set_name, copies[i], i ? "second" : "first");
    }
    for (int i = 0; i < 2; i++) {
        CALL(Sendrecv, out, 1, MPI_INT, size - 1 - next, 20, in, 1, MPI_INT, size - 1 - previous,
             20, copies[i], IGNORE);
        expect_message(i ? "second" : "first", next, 20, 1);
    }
    CALL(Sendrecv, out, 2, MPI_INT, 0, 21, in, 2, MPI_INT, 0, 21, MPI_COMM_SELF, IGNORE);
    expect_message("MPI_COMM_SELF", rank, 21, 2);
    int key;
    CALL(Comm_create_keyval, MPI_COMM_NULL_COPY_FN, on_delete, &key, NULL);
    CALL(Comm_set_attr, mirror, key, NULL);
    CALL(Comm_free, &mirror);
}

static void *exchange_in_thread(void *tag) {
    int word;
    gridspan_region_begin("in a thread");
    tally("in a thread");
    CALL(Sendrecv, out, 1, MPI_INT, next, *(int *)tag, &word, 1, MPI_INT, previous, *(int *)tag,
         WORLD, IGNORE);
    to_next(*(int *)tag, 1);
    return NULL;
}

static void use_threads_and_regions(void) {
    static int tags[] = {30, 31};
    pthread_t threads[2];
    gridspan_region_begin("größe");
    tally("größe");
    gridspan_region_begin("ended by its parent");
    tally("ended by its parent");
    for (int i = 0; i < 2; i++) pthread_create(&threads[i], NULL, exchange_in_thread, &tags[i]);
    for (int i = 0; i < 2; i++) pthread_join(threads[i], NULL);
    gridspan_region_end("größe");
    gridspan_region_end("never begun");
    for (int i = 0; i < 300000; i++) tally("MPI_Wtime"), MPI_Wtime();
}

/* The ranks are an even number. */
static void use_what_stays_in_a_site(void) {
    MPI_Request requests[2];
    MPI_Status statuses[2];
    CALL(Send_init, out, 3, MPI_INT, next, 40, WORLD, &requests[0]);
    CALL(Recv_init, in, 9, MPI_INT, previous, 40, WORLD, &requests[1]);
    for (int i = 0; i < 3; i++) {
        CALL(Startall, 2, requests);
        CALL(Waitall, 2, requests, statuses);
        to_next(40, 3);
    }
    CALL(Waitall, 2, requests, statuses);
    for (int i = 0; i < 2; i++) CALL(Request_free, &requests[i]);

    MPI_Comm half, between;
    CALL(Comm_split, WORLD, rank % 2, 0, &half);
    CALL(Intercomm_create, half, 0, WORLD, 1 - rank % 2, 41, &between);
    CALL(Comm_set_name, between, "between");
    CALL(Sendrecv, out, 1, MPI_INT, rank / 2, 42, in, 1, MPI_INT, rank / 2, 42, between, IGNORE);
    expect_message("between", rank ^ 1, 42, 1);

    MPI_File file;
    CALL(File_open, WORLD, "data", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
    CALL(File_write_at_all, file, 4 * rank, out, 1, MPI_INT, IGNORE);
    CALL(File_close, &file);
}

static void circle(int rounds, int pause_us) {
    for (int round = 0; round < rounds; round++) {
        CALL(Sendrecv, out, 1, MPI_INT, next, 50, in, 1, MPI_INT, previous, 50, WORLD, IGNORE);
        to_next(50, 1);
        if (pause_us) usleep((useconds_t)pause_us);
    }
}

/* The file "go" makes the last rank abort. */
static void hang(void) {
    circle(ROUNDS, 0);
    gridspan_region_begin("hanging");
    printf("rank %d has the process id %d\n", rank, (int)getpid());
    fflush(stdout);
    for (int found; access("go", F_OK) != 0; usleep(1000))
        MPI_Iprobe(previous, 51, WORLD, &found, IGNORE);
    if (rank == size - 1) MPI_Abort(WORLD, 7);
    MPI_Recv(in, 1, MPI_INT, previous, 51, WORLD, IGNORE);
}

static long long time_of_day(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

/* No time namespace skews the time of day, so it tells when the rank's last event really was. */
static void end_main(void) {
    long long before = time_of_day();
    gridspan_region_end("main");
    long long after = time_of_day();
    char name[32];
    snprintf(name, sizeof name, "ended.%d", rank);
    FILE *file = fopen(name, "w");
    if (!file) abort();
    fprintf(file, "%lld\n%lld\n", before, after);
    fclose(file);
}

int main(int count, char **arguments) {
    const char *mode = count > 1 ? arguments[1] : "all";
    gridspan_region_begin("main");
    tally("main");
    CALL(Initialized, &(int){0});
    CALL(Init_thread, &count, &arguments, MPI_THREAD_MULTIPLE, &(int){0});
    CALL(Comm_rank, WORLD, &rank);
    CALL(Comm_size, WORLD, &size);
    next = (rank + 1) % size;
    previous = (rank + size - 1) % size;
    open_expected(rank);
    if (!strcmp(mode, "hang")) hang();
    if (!strcmp(mode, "steady")) {
        for (int i = 0; i < 2000000; i++) CALL(Comm_rank, WORLD, &rank);
        circle(ROUNDS, 0);
    } else {
        send_in_every_mode();
        receive_in_every_way();
        send_nothing();
        take_part_in_collectives();
        use_other_communicators();
        use_threads_and_regions();
        circle(ROUNDS, 1000);
    }
    if (!strcmp(mode, "inside")) use_what_stays_in_a_site();
    tally("MPI_Finalize");
    MPI_Finalize();
    CALL(Finalized, &(int){0});
    end_main();
    close_expected(rank);
    if (rank == 0) printf("recorded: ok on %d ranks\n", size);
    return 0;
}
