/* Invariant 3: standard sends are eager, synchronous ones end on the match, and what nobody
 * receives holds up nothing else. */
#include "conformance.h"

/* More than the largest allowance, so most of it has to wait at the sender. */
#define BEYOND_CREDIT (40 * MIB)

static void standard_send_ends_while_the_receiver_sleeps(void) {
    const int sizes[] = {0, 8, 2 * KIB, 16 * KIB + 1, 300 * KIB};
    if (rank == far) {
        raise_signal(0);
        await_signal(1);
    } else if (rank == 0) {
        await_signal(0);
    }
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        if (rank == 0) {
            send_filled(sizes[i], 1, far, i, comm);
        } else if (rank == far) {
            receive_filled(sizes[i], 1, 0, i, comm);
        }
    }
    if (rank == 0) {
        raise_signal(1);
    }
}

/* A send that has returned must not depend on its sender calling MPI again. */
static void finished_send_arrives_while_the_sender_sleeps(void) {
    const int sizes[] = {8, 20 * KIB, MIB};
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        if (rank == 0) {
            send_filled(sizes[i], 1, far, 0, comm);
            await_signal(i);
        } else if (rank == far) {
            receive_filled(sizes[i], 1, 0, 0, comm);
            raise_signal(i);
        }
    }
}

static const int synchronous_sizes[] = {0, 4, 100 * KIB};

static void send_synchronously(int peer) {
    for (int i = 0; i < COUNT_OF(synchronous_sizes); i++) {
        char *data = filled((size_t)synchronous_sizes[i], 1);
        MPI_Request request;
        MPI_Issend(data, synchronous_sizes[i], MPI_BYTE, peer, 1, comm, &request);
        for (int round = 0; round < 5; round++) {
            send_int(receive_int(peer, 2, comm), peer, 2, comm);
            CHECK(!is_complete(&request));
        }
        send_int(0, peer, 4, comm);
        MPI_Wait(&request, NO_STATUS);
        MPI_Ssend(data, synchronous_sizes[i], MPI_BYTE, peer, 1, comm);
        CHECK(is_raised(i));
        free(data);
    }
    send_int(9, peer, 3, comm);
}

/* Looks at the message in every way short of matching it, with an unrelated wildcard posted. */
static void delay_the_match(void) {
    int unrelated;
    MPI_Request wildcard;
    MPI_Irecv(&unrelated, 1, MPI_INT, MPI_ANY_SOURCE, 3, comm, &wildcard);
    for (int i = 0; i < COUNT_OF(synchronous_sizes); i++) {
        MPI_Probe(MPI_ANY_SOURCE, 1, comm, NO_STATUS);
        for (int round = 0; round < 5; round++) {
            send_int(round, 0, 2, comm);
            CHECK_EQ(receive_int(MPI_ANY_SOURCE, 2, comm), round);
        }
        receive_int(0, 4, comm);
        receive_filled(synchronous_sizes[i], 1, 0, 1, comm);
        MPI_Probe(0, 1, comm, NO_STATUS);
        for (double start = MPI_Wtime(); MPI_Wtime() - start < 0.02;) {
            CHECK(!is_complete(&wildcard));
        }
        raise_signal(i);
        receive_filled(synchronous_sizes[i], 1, MPI_ANY_SOURCE, 1, comm);
    }
    MPI_Wait(&wildcard, NO_STATUS);
    CHECK_EQ(unrelated, 9);
}

static void synchronous_send_waits_for_the_match(void) {
    with_each_peer(send_synchronously, delay_the_match);
}

static void small_message_passes_a_huge_one(void) {
    if (rank == 0) {
        char *data = filled(BEYOND_CREDIT, 1);
        MPI_Request request;
        MPI_Isend(data, BEYOND_CREDIT, MPI_BYTE, far, 1, comm, &request);
        send_int(7, far, 2, comm);
        send_filled(MIB, 2, far, 2, comm);
        CHECK_EQ(receive_int(far, 2, comm), 8);
        CHECK(!is_complete(&request));
        send_int(0, far, 3, comm);
        MPI_Wait(&request, NO_STATUS);
        free(data);
    } else if (rank == far) {
        CHECK_EQ(receive_int(0, 2, comm), 7);
        receive_filled(MIB, 2, 0, 2, comm);
        send_int(8, 0, 2, comm);
        receive_int(0, 3, comm);
        receive_filled(BEYOND_CREDIT, 1, 0, 1, comm);
    }
}

enum { BURST = 5000, BURST_BYTES = 8 * KIB };

static MPI_Request *start_burst(const char *data, int to) {
    MPI_Request *requests = allocate(BURST * sizeof(MPI_Request));
    for (int i = 0; i < BURST; i++) {
        MPI_Isend(data, BURST_BYTES, MPI_BYTE, to, 1, comm, &requests[i]);
    }
    return requests;
}

static void receive_burst(int from) {
    for (int i = 0; i < BURST; i++) {
        receive_filled(BURST_BYTES, 1, from, 1, comm);
    }
}

static void envelopes_travel_when_credit_is_spent(void) {
    if (rank == 0) {
        char *data = filled(BURST_BYTES, 1);
        MPI_Request *requests = start_burst(data, far);
        send_int(7, far, 2, comm);
        MPI_Barrier(comm);
        MPI_Waitall(BURST, requests, MPI_STATUSES_IGNORE);
        free(requests);
        free(data);
    } else if (rank == far) {
        CHECK_EQ(receive_int(0, 2, comm), 7);
        MPI_Barrier(comm);
        receive_burst(0);
    } else {
        MPI_Barrier(comm);
    }
}

/* The burst's tail had no credit when it was sent. It must arrive without a word from its sender.
 */
static void returned_credit_pushes_waiting_messages(void) {
    enum { TAIL = 20 };
    if (rank == 0) {
        char *data = filled(BURST_BYTES, 1);
        MPI_Request *requests = start_burst(data, far);
        send_int(0, far, 2, comm);
        receive_int(far, 2, comm);
        raise_signal(0);
        await_signal(1);
        MPI_Waitall(BURST, requests, MPI_STATUSES_IGNORE);
        free(requests);
        free(data);
    } else if (rank == far) {
        receive_int(0, 2, comm);
        for (int i = 0; i < BURST; i++) {
            if (i == BURST - TAIL) {
                send_int(0, 0, 2, comm);
                await_signal(0);
            }
            receive_filled(BURST_BYTES, 1, 0, 1, comm);
        }
        raise_signal(1);
    }
}

/* Some of these sizes would use up the credit exactly; room must remain for an int. */
static void small_sends_stay_eager_behind_a_large_one(void) {
    for (int bytes = 2 * MIB - 64; (rank == 0 || rank == far) && bytes < 24 * MIB;
         bytes += 2 * MIB) {
        char *data = filled((size_t)bytes, 1);
        MPI_Request request;
        MPI_Isend(data, bytes, MPI_BYTE, far - rank, 1, comm, &request);
        send_int(rank, far - rank, 2, comm);
        CHECK_EQ(receive_int(far - rank, 2, comm), far - rank);
        receive_filled(bytes, 1, far - rank, 1, comm);
        MPI_Wait(&request, NO_STATUS);
        free(data);
    }
}

/* While `far` sleeps under a flood, the flooder and its neighbour both use the same link. */
static void sleeper_stalls_only_its_senders(void) {
    if (rank == far) {
        raise_signal(0);
        await_signal(2);
        receive_burst(0);
    } else if (rank == far - 1) {
        await_signal(1);
        for (int peer = 0; peer <= near; peer++) {
            receive_filled(8 * MIB, 2, peer, 2, comm);
            send_filled(8 * MIB, 3, peer, 2, comm);
        }
        raise_signal(2);
    } else if (rank <= near) {
        char *data = filled(BURST_BYTES, 1);
        MPI_Request *requests = NULL;
        if (rank == 0) {
            await_signal(0);
            requests = start_burst(data, far);
            raise_signal(1);
        }
        send_filled(8 * MIB, 2, far - 1, 2, comm);
        receive_filled(8 * MIB, 3, far - 1, 2, comm);
        MPI_Waitall(rank == 0 ? BURST : 0, requests, MPI_STATUSES_IGNORE);
        free(requests);
        free(data);
    }
}

static void huge_messages_cross_head_on(void) {
    if (rank == 0 || rank == far) {
        char *data = filled(BEYOND_CREDIT, (uint64_t)rank);
        MPI_Sendrecv_replace(data, BEYOND_CREDIT, MPI_BYTE, far - rank, 1, far - rank, 1, comm,
                             NO_STATUS);
        CHECK(is_filled(data, BEYOND_CREDIT, (uint64_t)(far - rank)));
        free(data);
    }
}

/* The same eagerness as at the start shows that the cases before have leaked no credit. */
static void credit_has_returned(void) { standard_send_ends_while_the_receiver_sleeps(); }

CONFORMANCE_MAIN("flow", GRIDSPAN_CASE(standard_send_ends_while_the_receiver_sleeps),
                 CASE(finished_send_arrives_while_the_sender_sleeps),
                 CASE(synchronous_send_waits_for_the_match), CASE(small_message_passes_a_huge_one),
                 CASE(envelopes_travel_when_credit_is_spent),
                 GRIDSPAN_CASE(returned_credit_pushes_waiting_messages),
                 GRIDSPAN_CASE(sleeper_stalls_only_its_senders), CASE(huge_messages_cross_head_on),
                 GRIDSPAN_CASE(small_sends_stay_eager_behind_a_large_one),
                 GRIDSPAN_CASE(credit_has_returned))
