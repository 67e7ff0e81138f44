/* What each kind of call does when a portable rank is lost. The error handler stays the fatal one.
 */
#include "elastic.h"

enum { LARGE = 3 * MIB, MOST_RANKS = 128 };

static int in[MOST_RANKS], out[MOST_RANKS];

static void receive_from_it(void) {
    MPI_Status status;
    victim_dies();
    CHECK_LOST(MPI_Recv(out, 1, MPI_INT, victim, 0, comm, &status));
    CHECK_EQ(status.MPI_SOURCE, victim);
    CHECK_LOST(MPI_Probe(victim, 0, comm, &status));
    int error = MPI_Send(in, 1, MPI_INT, victim, 0, comm);
    char text[MPI_MAX_ERROR_STRING];
    CHECK_EQ(error, GRIDSPAN_ERR_LOST);
    MPI_Error_string(error, text, &(int){0});
    CHECK(strstr(text, "GRIDSPAN_ERR_LOST"));
}

static void last_words_arrive(void) {
    for (int to = 0; is_victim() && to < size; to++)
        if (to != rank) MPI_Send(&to, 1, MPI_INT, to, 5, comm);
    victim_dies();
    CHECK_LOST(MPI_Recv(out, 1, MPI_INT, victim, 6, comm, MPI_STATUS_IGNORE));
    CHECK_EQ(MPI_Recv(out, 1, MPI_INT, victim, 5, comm, MPI_STATUS_IGNORE), MPI_SUCCESS);
    CHECK_EQ(out[0], rank);
}

static void sends_that_wait_for_it(void) {
    MPI_Request requests[2];
    MPI_Status statuses[2];
    for (int from = 0; is_victim() && from < size; from++)
        if (from != rank) MPI_Recv(out, 1, MPI_INT, from, 2, comm, MPI_STATUS_IGNORE);
    victim_dies();
    void *large = filled(LARGE, 1);
    MPI_Issend(in, 1, MPI_INT, victim, 0, comm, &requests[0]);
    MPI_Isend(large, LARGE, MPI_BYTE, victim, 1, comm, &requests[1]);
    MPI_Send(in, 1, MPI_INT, victim, 2, comm);
    CHECK_CLASS(MPI_Waitall(2, requests, statuses), MPI_ERR_IN_STATUS);
    CHECK_LOST(statuses[0].MPI_ERROR);
    CHECK_LOST(statuses[1].MPI_ERROR);
    free(large);
}

/* Even ranks have matched the message when its sender dies, and odd ones only afterwards. */
static void messages_cut_short(void) {
    void *large = filled(LARGE, 2);
    MPI_Request request;
    for (int to = 0; is_victim() && to < members.fixed + 2; to++)
        if (to != rank) MPI_Isend(large, LARGE, MPI_BYTE, to, 0, comm, &request);
    victim_dies();
    if (rank % 2) CHECK_LOST(MPI_Recv(out, 1, MPI_INT, victim, 1, comm, MPI_STATUS_IGNORE));
    CHECK_LOST(MPI_Recv(large, LARGE, MPI_BYTE, victim, 0, comm, MPI_STATUS_IGNORE));
    free(large);
}

static void wildcards(void) {
    MPI_Status status;
    MPI_Request request;
    int found;
    victim_dies();
    MPI_Irecv(out, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &request);
    CHECK_LOST(MPI_Waitany(1, &request, &found, &status));
    CHECK_EQ(status.MPI_SOURCE, victim);
    CHECK_LOST(MPI_Iprobe(MPI_ANY_SOURCE, 0, comm, &found, &status));
    CHECK(!found);
}

static void survivors_still_talk(void) {
    victim_dies();
    CHECK_LOST(MPI_Recv(out, 1, MPI_INT, victim, 0, comm, MPI_STATUS_IGNORE));
    int next = (rank + 1) % size, previous = (rank + size - 1) % size;
    if (next == victim) next = (next + 1) % size;
    if (previous == victim) previous = (previous + size - 1) % size;
    CHECK_EQ(MPI_Sendrecv(&rank, 1, MPI_INT, next, 0, out, 1, MPI_INT, previous, 0, comm,
                          MPI_STATUS_IGNORE),
             MPI_SUCCESS);
    CHECK_EQ(out[0], previous);
}

/* Only one rank waits for the victim itself. It goes to its update, and that frees the next. */
static void broken_ring(void) {
    victim_dies();
    if (rank == 0) MPI_Send(in, 1, MPI_INT, 1, 0, comm);
    int error = MPI_Recv(out, 1, MPI_INT, (rank + size - 1) % size, 0, comm, MPI_STATUS_IGNORE);
    if (rank == 0 || rank > victim)
        CHECK_LOST(error);
    else if (!error)
        MPI_Send(in, 1, MPI_INT, rank + 1, 0, comm);
}

static void other_communicators(void) {
    MPI_Comm half, copy;
    CHECK_EQ(MPI_Comm_split(comm, rank % 2, -rank, &half), MPI_SUCCESS);
    CHECK_EQ(MPI_Comm_dup(comm, &copy), MPI_SUCCESS);
    victim_dies();
    CHECK_LOST(MPI_Barrier(copy));
    int error = MPI_Allreduce(&(int){1}, out, 1, MPI_INT, MPI_SUM, half);
    if (rank % 2 == victim % 2) {
        CHECK_LOST(error);
    } else {
        CHECK_EQ(error, MPI_SUCCESS);
        CHECK_EQ(out[0], size_of(half));
    }
    if (rank < members.fixed) CHECK_EQ(MPI_Barrier(MPI_COMM_WORLD), MPI_SUCCESS);
    CHECK_EQ(MPI_Comm_free(&half), MPI_SUCCESS);
    CHECK_EQ(MPI_Comm_free(&copy), MPI_SUCCESS);
}

enum { COLLECTIVES = 13 };

static int collective(int which) {
    MPI_Comm made;
    MPI_Request request;
    switch (which) {
    case 0:
        return MPI_Barrier(comm);
    case 1:
        return MPI_Bcast(in, 1, MPI_INT, 0, comm);
    case 2:
        return MPI_Bcast(in, 1, MPI_INT, victim, comm);
    case 3:
        return MPI_Reduce(in, out, 1, MPI_INT, MPI_SUM, size - 1, comm);
    case 4:
        return MPI_Allreduce(in, out, 1, MPI_INT, MPI_SUM, comm);
    case 5:
        return MPI_Gather(in, 1, MPI_INT, out, 1, MPI_INT, 1, comm);
    case 6:
        return MPI_Scatter(in, 1, MPI_INT, out, 1, MPI_INT, 1, comm);
    case 7:
        return MPI_Allgather(in, 1, MPI_INT, out, 1, MPI_INT, comm);
    case 8:
        return MPI_Alltoall(in, 1, MPI_INT, out, 1, MPI_INT, comm);
    case 9:
        return MPI_Scan(in, out, 1, MPI_INT, MPI_SUM, comm);
    case 10:
        return MPI_Reduce_scatter_block(in, out, 1, MPI_INT, MPI_SUM, comm);
    case 11:
        return MPI_Comm_split(comm, 0, 0, &made);
    default:
        MPI_Ibcast(in, 1, MPI_INT, 1, comm, &request);
        return MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
}

static int first_collective;

/* The others are deep inside the first when the victim dies. The rest start after the loss. */
static void in_collective(void) {
    for (double start = MPI_Wtime(); is_victim() && MPI_Wtime() < start + 0.05;) continue;
    victim_dies();
    for (int i = 0; i < COLLECTIVES; i++)
        CHECK_LOST(collective((first_collective + i) % COLLECTIVES));
}

static int completed;

/* The victim dies at some point of a run of large collectives. */
static void amid_collectives(void) {
    enum { COUNT = 80000 };
    int *mine = allocate(COUNT * sizeof(int)), *sum = allocate(COUNT * sizeof(int));
    for (int i = 0; i < COUNT; i++) mine[i] = i;
    for (completed = 0;; completed++) {
        MPI_Request request;
        int done = 0;
        MPI_Iallreduce(mine, sum, COUNT, MPI_INT, MPI_SUM, comm, &request);
        if (is_victim() && completed == 1) {
            for (double start = MPI_Wtime(); !done && MPI_Wtime() < start + 0.02;)
                MPI_Test(&request, &done, MPI_STATUS_IGNORE);
            victim_dies();
        }
        int error = MPI_Wait(&request, MPI_STATUS_IGNORE);
        if (error) {
            CHECK_LOST(error);
            break;
        }
        for (int i = 0; i < COUNT; i++) CHECK_EQ(sum[i], i * size);
    }
    free(mine);
    free(sum);
}

static void check_all_completed_alike(void) {
    int most[] = {completed, -completed};
    CHECK_EQ(MPI_Allreduce(MPI_IN_PLACE, most, 2, MPI_INT, MPI_MAX, comm), MPI_SUCCESS);
    CHECK_EQ(most[0], -most[1]);
    CHECK(completed > 0);
}

static void before_update(void) { victim_dies(); }

static void aborts(void) {
    if (is_victim()) MPI_Abort(comm, 7);
    CHECK_LOST(MPI_Barrier(comm));
}

static void finalizes_early(void) {
    if (is_victim()) exit(MPI_Finalize());
    CHECK_LOST(MPI_Recv(out, 1, MPI_INT, victim, 0, comm, MPI_STATUS_IGNORE));
    CHECK_LOST(MPI_Barrier(comm));
}

/* The test stops the process of the first guest, whose connection stays open. */
static void falls_silent(void) {
    if (rank == 0) {
        puts("stop the first guest");
        fflush(stdout);
    }
    if (is_victim()) MPI_Recv(out, 1, MPI_INT, 0, 0, comm, MPI_STATUS_IGNORE);
    CHECK_LOST(MPI_Allreduce(in, out, 1, MPI_INT, MPI_SUM, comm));
}

int main(int count, char **words) {
    static const named_case cases[] = {CASE(receive_from_it),
                                       CASE(last_words_arrive),
                                       CASE(sends_that_wait_for_it),
                                       CASE(messages_cut_short),
                                       CASE(wildcards),
                                       CASE(survivors_still_talk),
                                       CASE(broken_ring),
                                       CASE(other_communicators),
                                       CASE(before_update),
                                       CASE(aborts),
                                       CASE(finalizes_early)};
    MPI_Init(&count, &words);
    admit(2 + COUNT_OF(cases) + COLLECTIVES);
    run_case("falls_silent", falls_silent, members.fixed);
    for (; first_collective < COLLECTIVES; first_collective++)
        run_case("in_collective", in_collective, some_guest(first_collective));
    for (int i = 0; i < COUNT_OF(cases); i++) run_case(cases[i].name, cases[i].body, some_guest(i));
    run_case("amid_collectives", amid_collectives, some_guest(0));
    check_all_completed_alike();
    return finish();
}
