/* Buffered sends and the attached buffer. */
#include "conformance.h"

enum { GO = 100 };

static void attach(int bytes) { MPI_Buffer_attach(allocate((size_t)bytes), bytes); }

/* The program may reuse the memory at once, so this spoils it. */
static void detach(int expected_bytes) {
    void *attached;
    int bytes;
    MPI_Buffer_detach(&attached, &bytes);
    CHECK_EQ(bytes, expected_bytes);
    memset(attached, 0xee, (size_t)bytes);
    free(attached);
}

static void send_before_any_receive(int peer) {
    int bytes = peer == far ? 40 * MIB : MIB, room = 2 * (bytes + MPI_BSEND_OVERHEAD);
    char *data = filled((size_t)bytes, 1);
    MPI_Request request;
    attach(room);
    MPI_Bsend(data, bytes, MPI_BYTE, peer, 1, comm);
    fill(data, (size_t)bytes, 2);
    MPI_Ibsend(data, bytes, MPI_BYTE, peer, 1, comm, &request);
    MPI_Wait(&request, NO_STATUS);
    fill(data, (size_t)bytes, 3);
    send_int(bytes, peer, GO, comm);
    detach(room);
    free(data);
}

static void receive_late(void) {
    int bytes = receive_int(0, GO, comm);
    receive_filled(bytes, 1, 0, 1, comm);
    receive_filled(bytes, 2, 0, 1, comm);
}

static void buffered_send_needs_no_receiver(void) {
    with_each_peer(send_before_any_receive, receive_late);
}

enum { ROUNDS = 30, ROUND_BYTES = 100 * KIB };

static void reuse_one_slot(int peer) {
    char *data = allocate(ROUND_BYTES);
    attach(2 * (ROUND_BYTES + MPI_BSEND_OVERHEAD));
    for (int round = 0; round < ROUNDS; round++) {
        fill(data, ROUND_BYTES, (uint64_t)round);
        MPI_Bsend(data, ROUND_BYTES, MPI_BYTE, peer, 1, comm);
        receive_int(peer, GO, comm);
    }
    detach(2 * (ROUND_BYTES + MPI_BSEND_OVERHEAD));
    free(data);
}

static void acknowledge_each(void) {
    for (int round = 0; round < ROUNDS; round++) {
        receive_filled(ROUND_BYTES, (uint64_t)round, 0, 1, comm);
        send_int(0, 0, GO, comm);
    }
}

static void delivered_messages_free_their_space(void) {
    with_each_peer(reuse_one_slot, acknowledge_each);
}

static void message_larger_than_the_buffer_is_an_error(void) {
    MPI_Comm quiet;
    MPI_Comm_dup(comm, &quiet);
    MPI_Comm_set_errhandler(quiet, MPI_ERRORS_RETURN);
    if (rank == 0) {
        char *data = allocate(MIB);
        CHECK_CLASS(MPI_Bsend(data, MIB, MPI_BYTE, far, 1, quiet), MPI_ERR_BUFFER);
        attach(KIB);
        CHECK_CLASS(MPI_Bsend(data, MIB, MPI_BYTE, far, 1, quiet), MPI_ERR_BUFFER);
        detach(KIB);
        free(data);
    }
    MPI_Barrier(quiet);
    CHECK(!is_waiting(0, 1, quiet));
    MPI_Comm_free(&quiet);
}

/* One buffer serves spanning and one-site communicators alike. */
static void one_buffer_for_all_communicators(void) {
    int room = 2 * size * ((int)sizeof(int) + MPI_BSEND_OVERHEAD);
    const MPI_Comm both[] = {comm, site_comm};
    attach(room);
    for (int i = 0; i < COUNT_OF(both); i++) {
        for (int to = 0; to < size_of(both[i]); to++) {
            MPI_Bsend(&(int){rank_in(both[i]) + i}, 1, MPI_INT, to, 1, both[i]);
        }
    }
    for (int i = 0; i < COUNT_OF(both); i++) {
        for (int from = 0; from < size_of(both[i]); from++) {
            CHECK_EQ(receive_int(from, 1, both[i]), from + i);
        }
    }
    detach(room);
}

CONFORMANCE_MAIN("buffered", CASE(buffered_send_needs_no_receiver),
                 CASE(delivered_messages_free_their_space),
                 GRIDSPAN_CASE(message_larger_than_the_buffer_is_an_error),
                 CASE(one_buffer_for_all_communicators))
