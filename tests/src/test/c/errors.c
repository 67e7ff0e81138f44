/* Truncation, bad arguments and error handlers. */
#include "conformance.h"

enum { GO = 100, GUARD = 64 };

/* `watched` counts its errors. Every other communicator keeps MPI_ERRORS_ARE_FATAL. */
static MPI_Comm watched;
static int handler_calls, handled_class;

static void count_error(MPI_Comm *on, int *code, ...) {
    CHECK(*on == watched);
    CHECK_EQ(size_of(*on), size);
    handler_calls++;
    handled_class = error_class(*code);
}

static void watch(void) {
    MPI_Errhandler handler;
    MPI_Comm_dup(comm, &watched);
    MPI_Comm_create_errhandler(count_error, &handler);
    MPI_Comm_set_errhandler(watched, handler);
    MPI_Errhandler_free(&handler);
}

static void unwatch(void) {
    CHECK_EQ(handler_calls, 0);
    CHECK_EQ(sum_over(watched, 1), size);
    MPI_Comm_free(&watched);
}

#define CHECK_RAISES(call, expected)                                                               \
    do {                                                                                           \
        CHECK_CLASS(call, expected);                                                               \
        CHECK_EQ(handler_calls, 1);                                                                \
        handler_calls = 0;                                                                         \
    } while (0)

/* Within a site, truncation is up to the site's MPI. One named to tests/conformance may be built
 * without error checking, and then cuts messages short in silence. */
static int can_truncate(int sender) { return sender == far || !getenv("CONFORMANCE_OTHER_MPI"); }

static const int long_sizes[] = {8, 20 * KIB, 3 * MIB};
enum { WAYS = 6 };

static void receive_short(int how, int peer, char *room, int bytes) {
    MPI_Status status;
    MPI_Request request;
    MPI_Message message;
    int index;
    if (how < 2) {
        int source = how ? MPI_ANY_SOURCE : peer;
        CHECK_RAISES(MPI_Recv(room, bytes, MPI_BYTE, source, 1, watched, &status),
                     MPI_ERR_TRUNCATE);
    } else if (how < 4) {
        MPI_Irecv(room, bytes, MPI_BYTE, how == 3 ? MPI_ANY_SOURCE : peer, 1, watched, &request);
        CHECK_RAISES(how == 3 ? MPI_Waitany(1, &request, &index, &status)
                              : MPI_Wait(&request, &status),
                     MPI_ERR_TRUNCATE);
    } else if (how == 4) {
        CHECK_RAISES(MPI_Sendrecv(NULL, 0, MPI_BYTE, MPI_PROC_NULL, 1, room, bytes, MPI_BYTE, peer,
                                  1, watched, &status),
                     MPI_ERR_TRUNCATE);
    } else {
        MPI_Mprobe(peer, 1, watched, &message, NO_STATUS);
        CHECK_RAISES(MPI_Mrecv(room, bytes, MPI_BYTE, &message, &status), MPI_ERR_TRUNCATE);
    }
    CHECK_EQ(handled_class, MPI_ERR_TRUNCATE);
    CHECK_EQ(status.MPI_SOURCE, peer);
}

/* Within a site only the shortest is cut: Open MPI 4.1's shared memory overruns the buffer when it
 * truncates a long message. */
static void receive_too_little(int peer) {
    for (int i = 0; i < WAYS * (peer == far ? COUNT_OF(long_sizes) : can_truncate(peer)); i++) {
        int bytes = i % 2 ? long_sizes[i / WAYS] / 2 : long_sizes[i / WAYS] - 1;
        char *room = allocate((size_t)bytes + GUARD);
        fill(room + bytes, GUARD, 2);
        receive_short(i % WAYS, peer, room, bytes);
        CHECK(is_filled(room + bytes, GUARD, 2));
        CHECK_EQ(receive_int(peer, 1, watched), i);
        free(room);
    }
}

static void send_too_much(void) {
    for (int i = 0; i < WAYS * (rank == far ? COUNT_OF(long_sizes) : can_truncate(rank)); i++) {
        send_filled(long_sizes[i / WAYS], 1, 0, 1, watched);
        send_int(i, 0, 1, watched);
    }
}

static void truncation_is_raised_once_on_its_communicator(void) {
    watch();
    with_each_peer(receive_too_little, send_too_much);
    unwatch();
}

static void wait_for_good_and_bad(int peer) {
    if (!can_truncate(peer)) {
        return;
    }
    int values[3] = {0};
    MPI_Request requests[3];
    MPI_Status statuses[3];
    for (int i = 0; i < 3; i++) {
        MPI_Irecv(&values[i], 1, MPI_INT, peer, i, watched, &requests[i]);
    }
    receive_int(peer, GO, watched);
    CHECK_RAISES(MPI_Waitall(3, requests, statuses), MPI_ERR_IN_STATUS);
    CHECK_CLASS(statuses[1].MPI_ERROR, MPI_ERR_TRUNCATE);
    for (int i = 0; i < 3; i += 2) {
        if (error_class(statuses[i].MPI_ERROR) == MPI_ERR_PENDING) {
            statuses[i].MPI_ERROR = MPI_Wait(&requests[i], NO_STATUS);
        }
        CHECK_EQ(statuses[i].MPI_ERROR, MPI_SUCCESS);
        CHECK_EQ(values[i], 7);
    }
    int done, index;
    MPI_Irecv(values, 1, MPI_INT, peer, 3, watched, requests);
    CHECK_RAISES(MPI_Waitsome(1, requests, &done, &index, statuses), MPI_ERR_IN_STATUS);
    CHECK_CLASS(statuses[0].MPI_ERROR, MPI_ERR_TRUNCATE);
}

static void send_good_and_bad(void) {
    if (!can_truncate(rank)) {
        return;
    }
    for (int tag = 0; tag < 4; tag++) {
        MPI_Send((int[]){7, 8}, 1 + tag % 2, MPI_INT, 0, tag, watched);
    }
    send_int(0, 0, GO, watched);
}

static void error_in_status(void) {
    watch();
    with_each_peer(wait_for_good_and_bad, send_good_and_bad);
    unwatch();
}

static void bad_message_arguments(void) {
    watch();
    int value = 0, found;
    MPI_Request request;
    CHECK_RAISES(MPI_Send(&value, 1, MPI_INT, size, 0, watched), MPI_ERR_RANK);
    CHECK_RAISES(MPI_Isend(&value, 1, MPI_INT, -77, 0, watched, &request), MPI_ERR_RANK);
    CHECK_RAISES(MPI_Recv(&value, 1, MPI_INT, size, 0, watched, NO_STATUS), MPI_ERR_RANK);
    CHECK_RAISES(MPI_Iprobe(size, 0, watched, &found, NO_STATUS), MPI_ERR_RANK);
    for (int peer = 0; peer < size; peer++) {
        CHECK_RAISES(MPI_Send(&value, 1, MPI_INT, peer, -5, watched), MPI_ERR_TAG);
        CHECK_RAISES(MPI_Send(&value, 1, MPI_INT, peer, MPI_ANY_TAG, watched), MPI_ERR_TAG);
        CHECK_RAISES(MPI_Irecv(&value, 1, MPI_INT, peer, -5, watched, &request), MPI_ERR_TAG);
        if (site_of[peer] == site_of[rank]) {
            continue; /* The rest is up to the site's MPI, which may be built without checks. */
        }
        CHECK_RAISES(MPI_Send(&value, -1, MPI_INT, peer, 0, watched), MPI_ERR_COUNT);
        CHECK_RAISES(MPI_Recv(&value, -1, MPI_INT, peer, 0, watched, NO_STATUS), MPI_ERR_COUNT);
        CHECK_RAISES(MPI_Send(&value, 1, MPI_DATATYPE_NULL, peer, 0, watched), MPI_ERR_TYPE);
        CHECK_RAISES(MPI_Send(NULL, 1, MPI_INT, peer, 0, watched), MPI_ERR_BUFFER);
    }
    MPI_Barrier(watched);
    CHECK(!is_waiting(MPI_ANY_SOURCE, MPI_ANY_TAG, watched));
    unwatch();
}

static void uncommitted_datatype(void) {
    watch();
    MPI_Datatype type;
    MPI_Type_vector(2, 1, 2, MPI_INT, &type);
    if (rank == 0) {
        CHECK_RAISES(MPI_Send((int[3]){0}, 1, type, far, 0, watched), MPI_ERR_TYPE);
    }
    MPI_Type_free(&type);
    unwatch();
}

static void bad_collective_arguments(void) {
    watch();
    int value = 0, result;
    double real = 1, real_result;
    CHECK_RAISES(MPI_Bcast(&value, 1, MPI_INT, size, watched), MPI_ERR_ROOT);
    CHECK_RAISES(MPI_Reduce(&value, &result, 1, MPI_INT, MPI_SUM, -77, watched), MPI_ERR_ROOT);
    CHECK_RAISES(MPI_Bcast(&value, -1, MPI_INT, 0, watched), MPI_ERR_COUNT);
    CHECK_RAISES(MPI_Bcast(&value, 1, MPI_DATATYPE_NULL, 0, watched), MPI_ERR_TYPE);
    CHECK_RAISES(MPI_Allreduce(&value, &result, 1, MPI_INT, MPI_OP_NULL, watched), MPI_ERR_OP);
    CHECK_RAISES(MPI_Allreduce(&real, &real_result, 1, MPI_DOUBLE, MPI_BXOR, watched), MPI_ERR_OP);
    unwatch();
}

/* The root learns of it, nobody hangs, and the next collective is not disturbed. */
static void truncated_collective_ends_everywhere(void) {
    watch();
    int all[MAX_RANKS + 1];
    int code = MPI_Gather((int[]){1, 2}, rank == far ? 2 : 1, MPI_INT, all, 1, MPI_INT, 0, watched);
    CHECK(rank != 0 || code != MPI_SUCCESS);
    CHECK_EQ(handler_calls, code != MPI_SUCCESS);
    handler_calls = 0;
    unwatch();
}

static void handler_is_inherited(void) {
    watch();
    MPI_Comm parent = watched, children[4];
    MPI_Group group;
    MPI_Comm_group(parent, &group);
    MPI_Comm_dup(parent, &children[0]);
    MPI_Comm_split(parent, 0, -rank, &children[1]);
    MPI_Comm_create(parent, group, &children[2]);
    MPI_Cart_create(parent, 1, &size, (int[]){0}, 0, &children[3]);
    for (int i = 0; i < COUNT_OF(children); i++) {
        watched = children[i];
        CHECK_RAISES(MPI_Send(&rank, 1, MPI_INT, size, 0, watched), MPI_ERR_RANK);
        MPI_Comm_call_errhandler(watched, MPI_ERR_OTHER);
        CHECK(handler_calls-- == 1 && handled_class == MPI_ERR_OTHER);
        MPI_Comm_free(&children[i]);
    }
    watched = parent;
    MPI_Group_free(&group);
    unwatch();
}

static void errors_return(void) {
    MPI_Comm quiet, one_site;
    MPI_Errhandler found;
    MPI_Comm_dup(comm, &quiet);
    MPI_Comm_get_errhandler(quiet, &found);
    CHECK(found == MPI_ERRORS_ARE_FATAL);
    MPI_Errhandler_free(&found);
    MPI_Comm_set_errhandler(quiet, MPI_ERRORS_RETURN);
    MPI_Comm_split(quiet, site_of[rank], 0, &one_site);
    CHECK_CLASS(MPI_Send(&rank, 1, MPI_INT, size, 0, quiet), MPI_ERR_RANK);
    MPI_Comm_get_errhandler(one_site, &found);
    CHECK(found == MPI_ERRORS_RETURN);
    MPI_Errhandler_free(&found);
    MPI_Comm_free(&one_site);
    MPI_Comm_free(&quiet);
}

CONFORMANCE_MAIN("errors", GRIDSPAN_CASE(truncation_is_raised_once_on_its_communicator),
                 GRIDSPAN_CASE(error_in_status), CASE(bad_message_arguments),
                 CASE(uncommitted_datatype), CASE(bad_collective_arguments),
                 GRIDSPAN_CASE(truncated_collective_ends_everywhere),
                 GRIDSPAN_CASE(handler_is_inherited), GRIDSPAN_CASE(errors_return))
