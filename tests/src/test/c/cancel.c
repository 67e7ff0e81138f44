/* MPI_Cancel: either the cancel succeeds or the transfer does, never both and never neither. */
#include "conformance.h"

enum { GO = 100 };

static int cancel_and_wait(MPI_Request *request) {
    MPI_Status status;
    int cancelled;
    MPI_Cancel(request);
    MPI_Wait(request, &status);
    MPI_Test_cancelled(&status, &cancelled);
    CHECK(*request == MPI_REQUEST_NULL);
    return cancelled;
}

static void cancel_first_of_two(int peer) {
    for (int wildcards = 0; wildcards < 4; wildcards++) {
        int values[2] = {-1, -1};
        MPI_Request requests[2];
        for (int i = 0; i < 2; i++) {
            MPI_Irecv(&values[i], 1, MPI_INT, wildcards >> i & 1 ? MPI_ANY_SOURCE : peer, 1, comm,
                      &requests[i]);
        }
        CHECK(cancel_and_wait(&requests[0]));
        send_int(wildcards, peer, GO, comm);
        MPI_Wait(&requests[1], NO_STATUS);
        CHECK(values[0] == -1 && values[1] == wildcards);
    }
}

static void echo_four(void) {
    for (int i = 0; i < 4; i++) {
        send_int(receive_int(0, GO, comm), 0, 1, comm);
    }
}

static void cancelled_receive_takes_nothing(void) {
    with_each_peer(cancel_first_of_two, echo_four);
}

static void cancel_after_match(int peer) {
    char *data = allocate(MIB);
    MPI_Request request;
    MPI_Irecv(data, MIB, MPI_BYTE, MPI_ANY_SOURCE, 1, comm, &request);
    receive_int(peer, GO, comm);
    CHECK(!cancel_and_wait(&request));
    CHECK(is_filled(data, MIB, 1));
    free(data);
}

static void send_and_tell(void) {
    char *data = filled(MIB, 1);
    MPI_Ssend(data, MIB, MPI_BYTE, 0, 1, comm);
    send_int(0, 0, GO, comm);
    free(data);
}

static void matched_receive_is_not_cancelled(void) {
    with_each_peer(cancel_after_match, send_and_tell);
}

enum { RACES = 300 };

static void cancel_in_a_race(int peer) {
    for (int round = 0; round < RACES; round++) {
        int value = -1;
        MPI_Request request;
        MPI_Irecv(&value, 1, MPI_INT, round % 2 ? MPI_ANY_SOURCE : peer, 1, comm, &request);
        send_int(round, peer, GO, comm);
        for (int polls = 0, done; polls < round % 20; polls++) {
            MPI_Request_get_status(request, &done, NO_STATUS);
        }
        if (cancel_and_wait(&request)) {
            CHECK_EQ(value, -1);
            value = receive_int(peer, 1, comm);
        }
        CHECK_EQ(value, round);
    }
}

static void echo_races(void) {
    for (int round = 0; round < RACES; round++) {
        send_int(receive_int(0, GO, comm), 0, 1, comm);
    }
}

static void racing_cancel_loses_no_message(void) { with_each_peer(cancel_in_a_race, echo_races); }

/* Remote only: neither native MPI can cancel a send. A standard send may be too late to cancel. */
static void unmatched_send_is_cancelled(void) {
    const int sizes[] = {0, 8, 100 * KIB, 40 * MIB};
    for (int i = 0; i < 2 * COUNT_OF(sizes); i++) {
        int bytes = sizes[i / 2], synchronous = i % 2;
        if (rank == 0) {
            char *data = filled((size_t)bytes, 1);
            MPI_Request request;
            (synchronous ? MPI_Issend : MPI_Isend)(data, bytes, MPI_BYTE, far, 1, comm, &request);
            int cancelled = cancel_and_wait(&request);
            CHECK(cancelled || !synchronous);
            free(data);
            send_int(cancelled, far, GO, comm);
            receive_int(far, GO, comm);
        } else if (rank == far) {
            if (!receive_int(0, GO, comm)) {
                receive_filled(bytes, 1, 0, 1, comm);
            }
            CHECK(!is_waiting(0, 1, comm));
            send_int(0, 0, GO, comm);
        }
    }
}

static void send_held_by_a_matched_probe_is_not_cancelled(void) {
    int value = 7;
    if (rank == 0) {
        MPI_Request request;
        MPI_Issend(&value, 1, MPI_INT, far, 1, comm, &request);
        receive_int(far, GO, comm);
        MPI_Cancel(&request);
        send_int(0, far, GO, comm);
        MPI_Status status;
        MPI_Wait(&request, &status);
        MPI_Test_cancelled(&status, &value);
        CHECK(!value);
    } else if (rank == far) {
        MPI_Message message;
        MPI_Mprobe(0, 1, comm, &message, NO_STATUS);
        send_int(0, 0, GO, comm);
        value = receive_int(0, GO, comm);
        MPI_Mrecv(&value, 1, MPI_INT, &message, NO_STATUS);
        CHECK_EQ(value, 7);
    }
}

CONFORMANCE_MAIN("cancel", CASE(cancelled_receive_takes_nothing),
                 CASE(matched_receive_is_not_cancelled), CASE(racing_cancel_loses_no_message),
                 GRIDSPAN_CASE(unmatched_send_is_cancelled),
                 CASE(send_held_by_a_matched_probe_is_not_cancelled))
