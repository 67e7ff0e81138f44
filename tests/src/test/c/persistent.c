/* Requests that are started many times, and the nonblocking calls that are made of two. */
#include "conformance.h"
#include "newer_calls.h"

enum { RUNS = 3 };

static void check_inactive(MPI_Request *request) {
    MPI_Status status;
    int done;
    CHECK(*request != MPI_REQUEST_NULL);
    MPI_Test(request, &done, &status);
    CHECK(done && status.MPI_SOURCE == MPI_ANY_SOURCE && *request != MPI_REQUEST_NULL);
}

static void complete_in_turn(int count, MPI_Request *requests, int way) {
    int index, indices[2 * MAX_RANKS];
    if (way == 0) {
        MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
    }
    for (index = 0; way == 1 && index != MPI_UNDEFINED;) {
        MPI_Waitany(count, requests, &index, NO_STATUS);
    }
    for (index = 0; way == 2 && index != MPI_UNDEFINED;) {
        MPI_Testsome(count, requests, &index, indices, MPI_STATUSES_IGNORE);
    }
}

/* The type and the communicator are freed before the first start. */
static void everyone_to_everyone_in_every_mode(void) {
    static char room[64 * KIB];
    int (*const modes[])(const void *, int, MPI_Datatype, int, int, MPI_Comm, MPI_Request *) = {
        MPI_Send_init, MPI_Ssend_init, MPI_Bsend_init, MPI_Rsend_init};
    MPI_Buffer_attach(room, sizeof room);
    for (int mode = 0; mode < COUNT_OF(modes); mode++) {
        int out[3], in[MAX_RANKS][2];
        MPI_Request requests[2 * MAX_RANKS];
        MPI_Datatype strided;
        MPI_Comm copy;
        MPI_Comm_dup(comm, &copy);
        MPI_Type_vector(2, 1, 2, MPI_INT, &strided);
        MPI_Type_commit(&strided);
        for (int i = 0; i < size; i++) {
            MPI_Recv_init(in[i], 2, MPI_INT, i, mode, copy, &requests[i]);
            modes[mode](out, 1, strided, i, mode, copy, &requests[size + i]);
        }
        MPI_Type_free(&strided);
        MPI_Comm_free(&copy);
        for (int run = 0; run < RUNS; run++) {
            out[0] = rank, out[2] = run;
            MPI_Startall(size, requests);
            MPI_Barrier(comm);
            MPI_Startall(size, requests + size);
            complete_in_turn(2 * size, requests, run);
            for (int i = 0; i < size; i++) {
                CHECK(in[i][0] == i && in[i][1] == run);
            }
        }
        for (int i = 0; i < 2 * size; i++) {
            check_inactive(&requests[i]);
            MPI_Request_free(&requests[i]);
            CHECK(requests[i] == MPI_REQUEST_NULL);
        }
    }
    MPI_Buffer_detach(&(void *){NULL}, &(int){0});
}

static void cancel_then_receive(int peer) {
    int heard = -1, cancelled;
    MPI_Request request;
    MPI_Status status;
    MPI_Recv_init(&heard, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &request);
    MPI_Start(&request);
    MPI_Cancel(&request);
    MPI_Wait(&request, &status);
    MPI_Test_cancelled(&status, &cancelled);
    CHECK(cancelled);
    send_int(0, peer, 0, comm);
    MPI_Start(&request);
    MPI_Wait(&request, &status);
    CHECK(status.MPI_SOURCE == peer && status.MPI_TAG == 5 && heard == peer);
    MPI_Request_free(&request);
    send_int(0, peer, 0, comm);
}

static void send_and_free_at_once(void) {
    MPI_Request request;
    receive_int(0, 0, comm);
    MPI_Ssend_init(&rank, 1, MPI_INT, 0, 5, comm, &request);
    MPI_Start(&request);
    MPI_Request_free(&request);
    receive_int(0, 0, comm);
}

static void cancelled_and_freed_runs(void) {
    with_each_peer(cancel_then_receive, send_and_free_at_once);
}

static void starting_twice_is_an_error(void) {
    MPI_Comm quiet;
    MPI_Request request;
    int heard;
    MPI_Comm_dup(comm, &quiet);
    MPI_Comm_set_errhandler(quiet, MPI_ERRORS_RETURN);
    CHECK_CLASS(MPI_Recv_init(&heard, 1, MPI_INT, size, 0, quiet, &request), MPI_ERR_RANK);
    MPI_Recv_init(&heard, 1, MPI_INT, far - rank, 0, quiet, &request);
    MPI_Start(&request);
    CHECK_CLASS(MPI_Start(&request), MPI_ERR_REQUEST);
    send_int(rank, far - rank, 0, quiet);
    MPI_Wait(&request, NO_STATUS);
    CHECK_EQ(heard, far - rank);
    MPI_Request_free(&request);
    MPI_Comm_free(&quiet);
}

/* Those that copy their input must do so at each start. Ranks start them in different orders. */
static void collectives_read_their_buffers_at_each_start(void) {
    enum { SUM, BROADCAST, TRANSPOSE, GATHER, SHARES, PREFIX, BARRIER, ALL };
    int sum, spread[3], swapped[MAX_RANKS], mine, gathered[MAX_RANKS], shares[MAX_RANKS], prefix;
    MPI_Request requests[ALL];
    MPI_Datatype strided;
    MPI_Info none = MPI_INFO_NULL;
    MPI_Comm mixed = interleaved();
    int me = rank_in(mixed), total = size * (size - 1) / 2;
    MPI_Type_vector(2, 1, 2, MPI_INT, &strided);
    MPI_Type_commit(&strided);
    PERSISTENT(Allreduce)(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, mixed, none, &requests[SUM]);
    PERSISTENT(Bcast)(spread, 1, strided, 1, mixed, none, &requests[BROADCAST]);
    PERSISTENT(Alltoall)
    (MPI_IN_PLACE, 1, MPI_INT, swapped, 1, MPI_INT, mixed, none, &requests[TRANSPOSE]);
    PERSISTENT(Allgather)(&mine, 1, MPI_INT, gathered, 1, MPI_INT, mixed, none, &requests[GATHER]);
    PERSISTENT(Reduce_scatter_block)
    (MPI_IN_PLACE, shares, 1, MPI_INT, MPI_SUM, mixed, none, &requests[SHARES]);
    PERSISTENT(Scan)(&mine, &prefix, 1, MPI_INT, MPI_SUM, mixed, none, &requests[PREFIX]);
    PERSISTENT(Barrier)(mixed, none, &requests[BARRIER]);
    MPI_Type_free(&strided);
    for (int run = 0; run < RUNS; run++) {
        sum = mine = spread[0] = spread[2] = me + run;
        for (int i = 0; i < size; i++) {
            swapped[i] = 100 * me + i + run, shares[i] = me + i * run;
        }
        for (int i = 0; i < ALL; i++) {
            MPI_Start(&requests[(i + me) % ALL]);
        }
        CHECK_EQ(sum_over(mixed, 1), size);
        complete_in_turn(ALL, requests, run);
        CHECK(sum == total + size * run && spread[0] == 1 + run && spread[2] == 1 + run);
        CHECK(shares[0] == total + size * me * run && prefix == (me + 1) * (me + 2 * run) / 2);
        for (int i = 0; i < size; i++) {
            CHECK(swapped[i] == 100 * i + me + run && gathered[i] == i + run);
        }
    }
    for (int i = 0; i < ALL; i++) {
        MPI_Request_free(&requests[i]);
    }
    MPI_Comm_free(&mixed);
}

static int copies;

static int count_copy(MPI_Comm old, int key, void *state, void *value, void *copy, int *keep) {
    (void)old, (void)key, (void)state;
    *(void **)copy = value;
    *keep = 1;
    copies++;
    return MPI_SUCCESS;
}

/* Rank 0 starts its duplicates only after a message that the last rank sends after its own. */
static void duplicates_do_not_block(void) {
    MPI_Comm ring, made[2];
    MPI_Request requests[2];
    int key, kind;
    MPI_Cart_create(comm, 1, &size, (int[]){1}, 0, &ring);
    MPI_Comm_create_keyval(count_copy, MPI_COMM_NULL_DELETE_FN, &key, NULL);
    MPI_Comm_set_attr(ring, key, NULL);
    copies = 0;
    if (rank == 0) {
        receive_int(far, 0, comm);
    }
    MPI_Comm_idup(ring, &made[0], &requests[0]);
    MPI_Comm_idup(ring, &made[1], &requests[1]);
    if (rank == far) {
        MPI_Ssend(&rank, 1, MPI_INT, 0, 0, comm);
    }
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    CHECK_EQ(copies, 2);
    for (int i = 0; i < 2; i++) {
        MPI_Isend(&rank, 1, MPI_INT, far - rank, i, made[i], &requests[i]);
    }
    for (int i = 1; i >= 0; i--) {
        MPI_Status status;
        MPI_Recv(&kind, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, made[i], &status);
        CHECK(status.MPI_TAG == i && kind == far - rank);
    }
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    for (int i = 0; i < 2; i++) {
        MPI_Topo_test(made[i], &kind);
        CHECK_EQ(kind, MPI_CART);
        MPI_Comm_free(&made[i]);
    }
    MPI_Comm_free(&ring);
    MPI_Comm_free_keyval(&key);
}

/* Open MPI's duplicate goes on by nonblocking collectives of its own on the parent. */
static void blocking_calls_beside_a_duplicate(void) {
    MPI_Comm parents[] = {comm, site_comm}, made[2];
    for (int round = 0; round < 40; round++) {
        MPI_Comm parent = parents[round % 2];
        MPI_Request request;
        int value = rank_in(parent) ? -1 : round;
        MPI_Comm_idup(parent, &made[0], &request);
        usleep((unsigned)(scramble((uint64_t)(round * size + rank)) % 500));
        MPI_Bcast(&value, 1, MPI_INT, 0, parent);
        /* On a communicator of its own, Open MPI 4.1 can hang in this. */
        MPI_Comm_dup(comm, &made[1]);
        MPI_Wait(&request, NO_STATUS);
        for (int i = 0; i < 2; i++) {
            CHECK_EQ(sum_over(made[i], value), round * size_of(made[i]));
            MPI_Comm_free(&made[i]);
        }
    }
}

/* Where the site's MPI lacks the nonblocking call, the blocking one is its partner. */
static void sending_and_receiving_in_one_request(void) {
    int next = (rank + 1) % size, before = (rank + far) % size, value = rank, heard;
    MPI_Status statuses[2];
#ifdef HAS_ISENDRECV
    MPI_Request requests[2];
    MPI_Isendrecv(&rank, 1, MPI_INT, next, 1, &heard, 1, MPI_INT, MPI_ANY_SOURCE, 1, comm,
                  requests);
    MPI_Isendrecv_replace(&value, 1, MPI_INT, before, 2, next, 2, comm, &requests[1]);
    MPI_Waitall(2, requests, statuses);
#else
    MPI_Sendrecv(&rank, 1, MPI_INT, next, 1, &heard, 1, MPI_INT, MPI_ANY_SOURCE, 1, comm, statuses);
    MPI_Sendrecv_replace(&value, 1, MPI_INT, before, 2, next, 2, comm, &statuses[1]);
#endif
    CHECK(heard == before && statuses[0].MPI_SOURCE == before && statuses[0].MPI_TAG == 1);
    CHECK(value == next && statuses[1].MPI_SOURCE == next && count_of(&statuses[1], MPI_INT) == 1);
}

CONFORMANCE_MAIN("persistent", CASE(everyone_to_everyone_in_every_mode),
                 CASE(cancelled_and_freed_runs), GRIDSPAN_CASE(starting_twice_is_an_error),
                 GRIDSPAN_CASE(collectives_read_their_buffers_at_each_start),
                 CASE(duplicates_do_not_block), GRIDSPAN_CASE(blocking_calls_beside_a_duplicate),
                 GRIDSPAN_CASE(sending_and_receiving_in_one_request))
