/* Invariant 2: one arbiter matches wildcards, receives match in posting order, and the messages of
 * one sender never overtake. */
#include "conformance.h"

enum { GO = 100 };

static void post_wildcards_among_exact(int peer) {
    const int sources[] = {MPI_ANY_SOURCE, peer, MPI_ANY_SOURCE, peer, peer, MPI_ANY_SOURCE};
    const int tags[] = {1, 1, MPI_ANY_TAG, MPI_ANY_TAG, 1, 1};
    enum { POSTED = COUNT_OF(sources) };
    for (int first = 0; first < POSTED; first++) {
        int values[POSTED];
        MPI_Request requests[POSTED];
        MPI_Status statuses[POSTED];
        for (int i = 0; i < POSTED; i++) {
            int kind = (first + i) % POSTED;
            MPI_Irecv(&values[i], 1, MPI_INT, sources[kind], tags[kind], comm, &requests[i]);
        }
        send_int(POSTED + 1, peer, GO, comm);
        CHECK_EQ(receive_int(peer, 1, comm), POSTED);
        MPI_Waitall(POSTED, requests, statuses);
        for (int i = 0; i < POSTED; i++) {
            CHECK_EQ(values[i], i);
            CHECK_EQ(statuses[i].MPI_SOURCE, peer);
        }
    }
    send_int(0, peer, GO, comm);
}

/* Sends 0, 1, 2 ... as often as rank 0 asks, until it asks for none. */
static void count_on_demand(void) {
    for (int wanted; (wanted = receive_int(0, GO, comm));) {
        for (int i = 0; i < wanted; i++) {
            send_int(i, 0, 1, comm);
        }
    }
}

static void receives_match_in_posting_order(void) {
    with_each_peer(post_wildcards_among_exact, count_on_demand);
}

static void probe_behind_wildcard(int peer) {
    for (int matched = 0; matched < 2; matched++) {
        int first, second;
        MPI_Request request;
        MPI_Irecv(&first, 1, MPI_INT, MPI_ANY_SOURCE, 1, comm, &request);
        send_int(2, peer, GO, comm);
        if (matched) {
            MPI_Message message;
            MPI_Mprobe(peer, 1, comm, &message, NO_STATUS);
            MPI_Mrecv(&second, 1, MPI_INT, &message, NO_STATUS);
        } else {
            MPI_Probe(peer, 1, comm, NO_STATUS);
            CHECK(is_waiting(peer, 1, comm));
            second = receive_int(peer, 1, comm);
        }
        MPI_Wait(&request, NO_STATUS);
        CHECK_EQ(first, 0);
        CHECK_EQ(second, 1);
    }
    send_int(0, peer, GO, comm);
}

static void probes_skip_what_a_posted_receive_takes(void) {
    with_each_peer(probe_behind_wildcard, count_on_demand);
}

static void hold_matched_messages(int peer) {
    MPI_Message first, second;
    int value;
    send_int(3, peer, GO, comm);
    MPI_Mprobe(MPI_ANY_SOURCE, 1, comm, &first, NO_STATUS);
    MPI_Mprobe(peer, MPI_ANY_TAG, comm, &second, NO_STATUS);
    CHECK_EQ(receive_int(MPI_ANY_SOURCE, MPI_ANY_TAG, comm), 2);
    CHECK(!is_waiting(peer, 1, comm));
    MPI_Mrecv(&value, 1, MPI_INT, &second, NO_STATUS);
    CHECK_EQ(value, 1);
    MPI_Mrecv(&value, 1, MPI_INT, &first, NO_STATUS);
    CHECK_EQ(value, 0);
    send_int(0, peer, GO, comm);
}

static void matched_probe_removes_the_message(void) {
    with_each_peer(hold_matched_messages, count_on_demand);
}

/* A wildcard that a remote message took must leave a local message to the receive behind it. */
static void exact_receive_moves_up(void) {
    if (rank == 0) {
        int any, exact;
        MPI_Request requests[2];
        MPI_Irecv(&any, 1, MPI_INT, MPI_ANY_SOURCE, 1, comm, &requests[0]);
        MPI_Irecv(&exact, 1, MPI_INT, near, 1, comm, &requests[1]);
        send_int(0, far, GO, comm);
        MPI_Wait(&requests[0], NO_STATUS);
        send_int(0, near, GO, comm);
        CHECK_EQ(receive_int(near, 1, comm), -near);
        MPI_Wait(&requests[1], NO_STATUS);
        CHECK_EQ(any, far);
        CHECK_EQ(exact, near);
    } else if (rank == near || rank == far) {
        receive_int(0, GO, comm);
        send_int(rank, 0, 1, comm);
        if (rank == near) {
            send_int(-rank, 0, 1, comm);
        }
    }
}

static const int mixed_sizes[] = {3 * MIB,       4, 300 * KIB, 0,  16 * KIB + 1, 16 * KIB, 1,
                                  256 * KIB + 1, 8, 2 * KIB,   MIB};
enum { MIXED = 2 * COUNT_OF(mixed_sizes) };

/* Every other payload is zeros, which the link compresses. */
static char *mixed_payload(int sender, int number, int *bytes) {
    *bytes = mixed_sizes[number % COUNT_OF(mixed_sizes)];
    return number % 2 ? allocate((size_t)*bytes)
                      : filled((size_t)*bytes, (uint64_t)(sender * MIXED + number));
}

static void check_next_of_sender(int *next, const char *data, const MPI_Status *status) {
    int bytes, number = next[status->MPI_SOURCE]++;
    char *expected = mixed_payload(status->MPI_SOURCE, number, &bytes);
    CHECK_EQ(status->MPI_TAG, number);
    CHECK_EQ(count_of(status, MPI_BYTE), bytes);
    CHECK(memcmp(data, expected, (size_t)bytes) == 0);
    free(expected);
}

static void mixed_sizes_never_overtake(void) {
    char *payloads[MIXED];
    MPI_Request sends[MIXED];
    for (int number = 0, bytes; number < MIXED; number++) {
        payloads[number] = mixed_payload(rank, number, &bytes);
        (number % 3 ? MPI_Isend : MPI_Issend)(payloads[number], bytes, MPI_BYTE, 0, number, comm,
                                              &sends[number]);
    }
    if (rank == 0) {
        int next[MAX_RANKS] = {0};
        char *rooms = allocate((size_t)size * 3 * MIB);
        for (int round = 0; round < MIXED; round++) {
            MPI_Request requests[MAX_RANKS];
            MPI_Status statuses[MAX_RANKS];
            for (int i = 0; i < size; i++) {
                MPI_Irecv(rooms + i * 3 * MIB, 3 * MIB, MPI_BYTE, MPI_ANY_SOURCE, MPI_ANY_TAG, comm,
                          &requests[i]);
            }
            MPI_Waitall(size, requests, statuses);
            for (int i = 0; i < size; i++) {
                check_next_of_sender(next, rooms + i * 3 * MIB, &statuses[i]);
            }
        }
        free(rooms);
    }
    MPI_Waitall(MIXED, sends, MPI_STATUSES_IGNORE);
    for (int number = 0; number < MIXED; number++) {
        free(payloads[number]);
    }
}

static void racing_senders_fill_each_wildcard_once(void) {
    enum { EACH = 400 };
    int total = EACH * size, next[MAX_RANKS] = {0};
    int *values = allocate((size_t)total * sizeof *values);
    MPI_Request *requests = allocate((size_t)total * sizeof(MPI_Request));
    for (int i = 0; i < total; i++) {
        MPI_Irecv(&values[i], 1, MPI_INT, MPI_ANY_SOURCE, 1, comm, &requests[i]);
    }
    for (int i = 0; i < total; i++) {
        send_int(i / size, (rank + i) % size, 1, comm);
    }
    for (int i = 0; i < total; i++) {
        MPI_Status status;
        MPI_Wait(&requests[i], &status);
        CHECK_EQ(values[i], next[status.MPI_SOURCE]++);
    }
    free(values);
    free(requests);
}

static void wildcard_takes_a_message_to_self(void) {
    int value;
    MPI_Request request;
    MPI_Status status;
    MPI_Irecv(&value, 1, MPI_INT, MPI_ANY_SOURCE, 1, comm, &request);
    MPI_Ssend(&rank, 1, MPI_INT, rank, 1, comm);
    MPI_Wait(&request, &status);
    CHECK_EQ(value, rank);
    CHECK_EQ(status.MPI_SOURCE, rank);
}

/* One side keeps a wildcard busy; the other side's only message must still get its turn. */
static void neither_side_starves(void) {
    for (int turn = 0; turn < 2; turn++) {
        int busy = turn ? far : near, quiet = turn ? near : far;
        if (rank == 0) {
            int heard = 0;
            while (receive_int(MPI_ANY_SOURCE, 1, comm) != quiet) {
                if (heard++ == 0) {
                    send_int(0, quiet, GO, comm);
                }
            }
            send_int(0, busy, GO, comm);
            while (receive_int(busy, 1, comm) == busy) {
            }
        } else if (rank == busy) {
            while (!is_waiting(0, GO, comm)) {
                MPI_Ssend(&rank, 1, MPI_INT, 0, 1, comm);
            }
            send_int(receive_int(0, GO, comm), 0, 1, comm);
        } else if (rank == quiet) {
            receive_int(0, GO, comm);
            send_int(rank, 0, 1, comm);
        }
        MPI_Barrier(comm);
    }
}

CONFORMANCE_MAIN("matching", CASE(receives_match_in_posting_order),
                 CASE(probes_skip_what_a_posted_receive_takes),
                 CASE(matched_probe_removes_the_message), CASE(exact_receive_moves_up),
                 CASE(mixed_sizes_never_overtake), CASE(racing_senders_fill_each_wildcard_once),
                 CASE(wildcard_takes_a_message_to_self), CASE(neither_side_starves))
