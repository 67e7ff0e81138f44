/* Invariant 4: communicators and internal traffic have contexts of their own, never reused. */
#include "conformance.h"

static void wildcard_sees_no_internal_traffic(void) {
    int value, all[MAX_RANKS];
    MPI_Request wildcard;
    MPI_Irecv(&value, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &wildcard);
    MPI_Comm made;
    MPI_Comm_dup(comm, &made);
    MPI_Comm_free(&made);
    MPI_Comm_split(comm, rank % 2, 0, &made);
    MPI_Comm_free(&made);
    MPI_Allgather(&rank, 1, MPI_INT, all, 1, MPI_INT, comm);
    MPI_Scan(&rank, all, 1, MPI_INT, MPI_SUM, comm);
    CHECK_EQ(all[0], rank * (rank + 1) / 2);
    CHECK(!is_complete(&wildcard));
    MPI_Barrier(comm);
    send_int(rank, far - rank, 0, comm);
    MPI_Wait(&wildcard, NO_STATUS);
    CHECK_EQ(value, far - rank);
}

static void collectives_leave_waiting_messages_alone(void) {
    enum { TAGS = 16 };
    for (int i = 0; i < TAGS * size; i++) {
        send_int(i / size, i % size == rank ? MPI_PROC_NULL : i % size, i / size, comm);
    }
    MPI_Group group;
    MPI_Comm made;
    MPI_Comm_group(comm, &group);
    MPI_Comm_create_group(comm, group, TAGS, &made);
    CHECK_EQ(sum_over(comm, 1) + sum_over(made, 1), 2 * size);
    for (int i = 0; i < TAGS * size; i++) {
        CHECK(i % size == rank || receive_int(i % size, MPI_ANY_TAG, comm) == i / size);
    }
    MPI_Comm_free(&made);
    MPI_Group_free(&group);
}

/* Ranks that have made different numbers of communicators must still agree on a fresh context. */
static void uneven_histories_do_not_collide(void) {
    enum { MADE = 12 };
    MPI_Comm half, made[MADE];
    MPI_Request sends[MADE * MAX_RANKS];
    int numbers[MADE * MAX_RANKS], started = 0;
    MPI_Comm_split(comm, rank % 2, 0, &half);
    for (int i = 0; i < MADE; i++) {
        MPI_Comm parents[] = {comm, half, rank % 2 ? half : MPI_COMM_SELF, site_comm};
        MPI_Comm_dup(parents[i % COUNT_OF(parents)], &made[i]);
        for (int to = 0; to < size_of(made[i]); to++) {
            numbers[started] = i;
            MPI_Isend(&numbers[started], 1, MPI_INT, to, 0, made[i], &sends[started]);
            started++;
        }
    }
    for (int i = MADE - 1; i >= 0; i--) {
        for (int from = 0; from < size_of(made[i]); from++) {
            CHECK_EQ(receive_int(MPI_ANY_SOURCE, MPI_ANY_TAG, made[i]), i);
        }
        MPI_Comm_free(&made[i]);
    }
    MPI_Waitall(started, sends, MPI_STATUSES_IGNORE);
    MPI_Comm_free(&half);
}

static void unreceived_message_dies_with_its_communicator(void) {
    for (int round = 0; round < 10; round++) {
        MPI_Comm made;
        MPI_Comm_dup(comm, &made);
        if (rank == 0) {
            send_int(round, far, 0, made);
            send_int(-1, far, 0, made);
        } else if (rank == far) {
            CHECK_EQ(receive_int(MPI_ANY_SOURCE, MPI_ANY_TAG, made), round);
        }
        MPI_Comm_free(&made);
    }
}

/* More than MPICH's 2,046 contexts, so a leak of one per cycle shows. */
static void thousands_of_cycles(void) {
    for (int cycle = 0; cycle < 1200; cycle++) {
        MPI_Comm made;
        if (cycle % 2) {
            MPI_Comm_dup(comm, &made);
        } else {
            MPI_Comm_split(comm, 0, -rank, &made);
        }
        int value = cycle * size + rank, peer = far - rank_in(made);
        MPI_Sendrecv_replace(&value, 1, MPI_INT, peer, 0, MPI_ANY_SOURCE, 0, made, NO_STATUS);
        CHECK_EQ(value, cycle * size + far - rank);
        MPI_Comm_free(&made);
    }
}

/* Two native contexts per communicator would exhaust MPICH. */
static void over_a_thousand_at_once(void) {
    enum { MADE = 1100 };
    static MPI_Comm made[MADE];
    for (int i = 0; i < MADE && comm == MPI_COMM_WORLD; i++) {
        MPI_Comm_dup(comm, &made[i]);
    }
    for (int i = 0; i < MADE && comm == MPI_COMM_WORLD; i++) {
        if (i % 100 == 0) {
            CHECK_EQ(sum_over(made[i], i), i * size);
        }
        MPI_Comm_free(&made[i]);
    }
}

/* Collectives on different communicators may start in a different order at each rank. */
static void crossed_collectives_stay_apart(void) {
    enum { MADE = 4 };
    MPI_Comm made[MADE];
    MPI_Request requests[MADE];
    int sums[MADE];
    for (int i = 0; i < MADE; i++) {
        MPI_Comm_dup(comm, &made[i]);
        sums[i] = i + 1;
    }
    for (int turn = 0; turn < MADE; turn++) {
        int i = (turn + rank) % MADE;
        MPI_Iallreduce(MPI_IN_PLACE, &sums[i], 1, MPI_INT, MPI_SUM, made[i], &requests[i]);
    }
    MPI_Waitall(MADE, requests, MPI_STATUSES_IGNORE);
    for (int i = 0; i < MADE; i++) {
        CHECK_EQ(sums[i], (i + 1) * size);
        MPI_Comm_free(&made[i]);
    }
}

CONFORMANCE_MAIN("contexts", CASE(wildcard_sees_no_internal_traffic),
                 CASE(collectives_leave_waiting_messages_alone),
                 CASE(uneven_histories_do_not_collide),
                 GRIDSPAN_CASE(unreceived_message_dies_with_its_communicator),
                 CASE(thousands_of_cycles), CASE(over_a_thousand_at_once),
                 CASE(crossed_collectives_stay_apart))
