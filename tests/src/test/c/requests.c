/* The Wait and Test calls on null, inactive, native and remote requests in one array. */
#include "conformance.h"

enum { GO = 100 };

static void check_empty(const MPI_Status *status) {
    CHECK_EQ(status->MPI_SOURCE, MPI_ANY_SOURCE);
    CHECK_EQ(status->MPI_TAG, MPI_ANY_TAG);
    CHECK_EQ(count_of(status, MPI_INT), 0);
}

static void null_and_inactive_requests(void) {
    MPI_Request requests[2] = {MPI_REQUEST_NULL};
    MPI_Status statuses[2];
    int value, index, done;
    MPI_Recv_init(&value, 1, MPI_INT, 0, 0, site_comm, &requests[1]);
    /* A pending remote receive rules out a short cut to the site's own MPI. */
    MPI_Request pending;
    MPI_Irecv(&value, 1, MPI_INT, MPI_ANY_SOURCE, 1, comm, &pending);
    MPI_Waitall(2, requests, statuses);
    check_empty(&statuses[0]);
    check_empty(&statuses[1]);
    MPI_Waitany(2, requests, &index, statuses);
    CHECK_EQ(index, MPI_UNDEFINED);
    MPI_Testany(2, requests, &index, &done, statuses);
    CHECK(done && index == MPI_UNDEFINED);
    MPI_Waitsome(2, requests, &done, &index, statuses);
    CHECK_EQ(done, MPI_UNDEFINED);
    MPI_Testsome(2, requests, &done, &index, statuses);
    CHECK_EQ(done, MPI_UNDEFINED);
    MPI_Testall(0, requests, &done, statuses);
    CHECK(done && requests[1] != MPI_REQUEST_NULL);
    MPI_Request_free(&requests[1]);
    send_int(rank, far - rank, 1, comm);
    MPI_Wait(&pending, NO_STATUS);
    CHECK_EQ(value, far - rank);
}

static void testall_completes_all_or_none(void) {
    for (int turn = 0; turn < 2; turn++) {
        int early = turn ? near : far, late = turn ? far : near;
        if (rank == 0) {
            int values[2], done;
            MPI_Request requests[2];
            MPI_Status statuses[2];
            MPI_Irecv(&values[0], 1, MPI_INT, early, 1, comm, &requests[0]);
            MPI_Irecv(&values[1], 1, MPI_INT, late, 1, comm, &requests[1]);
            receive_int(early, GO, comm);
            MPI_Testall(2, requests, &done, statuses);
            CHECK(!done && requests[0] != MPI_REQUEST_NULL && requests[1] != MPI_REQUEST_NULL);
            send_int(0, late, GO, comm);
            while (!done) {
                MPI_Testall(2, requests, &done, statuses);
            }
            CHECK(statuses[0].MPI_SOURCE == early && statuses[1].MPI_SOURCE == late);
            CHECK(values[0] == early && values[1] == late);
        } else if (rank == early) {
            MPI_Ssend(&rank, 1, MPI_INT, 0, 1, comm);
            send_int(0, 0, GO, comm);
        } else if (rank == late) {
            receive_int(0, GO, comm);
            send_int(rank, 0, 1, comm);
        }
    }
}

static int queries, frees;

static int query_own(void *state, MPI_Status *status) {
    queries++;
    MPI_Status_set_cancelled(status, 0);
    MPI_Status_set_elements(status, MPI_INT, *(int *)state);
    /* A callback sees the whole communicator, although the site's MPI calls it. */
    CHECK_EQ(size_of(comm), size);
    return MPI_SUCCESS;
}

static int free_own(void *state) {
    (void)state;
    frees++;
    return MPI_SUCCESS;
}

static int cancel_own(void *state, int complete) {
    (void)state, (void)complete;
    return MPI_SUCCESS;
}

static void every_kind_in_one_array(void) {
    enum { REMOTE, PERSISTENT, OWN, COLLECTIVE, SITE_COLLECTIVE, INACTIVE, KINDS };
    MPI_Request requests[KINDS];
    int remote, local, elements = 3, sum, unused, me = rank_in(site_comm), seen[KINDS] = {0};
    int before = (me + size_of(site_comm) - 1) % size_of(site_comm);
    queries = frees = 0;
    MPI_Irecv(&remote, 1, MPI_INT, far - rank, 1, comm, &requests[REMOTE]);
    MPI_Recv_init(&local, 1, MPI_INT, before, 1, site_comm, &requests[PERSISTENT]);
    MPI_Recv_init(&unused, 1, MPI_INT, before, 2, site_comm, &requests[INACTIVE]);
    MPI_Start(&requests[PERSISTENT]);
    MPI_Grequest_start(query_own, free_own, cancel_own, &elements, &requests[OWN]);
    MPI_Iallreduce(&elements, &sum, 1, MPI_INT, MPI_SUM, comm, &requests[COLLECTIVE]);
    MPI_Ibarrier(site_comm, &requests[SITE_COLLECTIVE]);
    send_int(rank, far - rank, 1, comm);
    send_int(me, (me + 1) % size_of(site_comm), 1, site_comm);
    for (int turn = 0; turn < KINDS; turn++) {
        int index;
        MPI_Status status;
        if (turn == KINDS - 2) {
            MPI_Grequest_complete(requests[OWN]);
        }
        MPI_Waitany(KINDS, requests, &index, &status);
        CHECK_EQ(index == OWN, turn == KINDS - 2);
        CHECK_EQ(index == MPI_UNDEFINED, turn == KINDS - 1);
        CHECK(index != OWN || count_of(&status, MPI_INT) == elements);
        CHECK(index == MPI_UNDEFINED || seen[index]++ == 0);
    }
    CHECK(remote == far - rank && local == before && sum == 3 * size);
    CHECK(queries >= 1 && frees == 1 && !seen[INACTIVE]);
    MPI_Request_free(&requests[PERSISTENT]);
    MPI_Request_free(&requests[INACTIVE]);
}

static void thousands_in_one_array(void) {
    enum { EACH = 1000 };
    int total = EACH * size, left = 2 * total;
    int *in = allocate((size_t)total * sizeof(int)), *out = allocate((size_t)total * sizeof(int));
    int *indices = allocate((size_t)left * sizeof(int));
    MPI_Request *requests = allocate((size_t)left * sizeof(MPI_Request));
    for (int i = 0; i < total; i++) {
        out[i] = i / size * size + rank;
        MPI_Irecv(&in[i], 1, MPI_INT, i % size, i / size, comm, &requests[i]);
        MPI_Isend(&out[i], 1, MPI_INT, i % size, i / size, comm, &requests[total + i]);
    }
    for (int done; left > 0; left -= done) {
        MPI_Waitsome(2 * total, requests, &done, indices, MPI_STATUSES_IGNORE);
        CHECK(done > 0);
    }
    for (int i = 0; i < total; i++) {
        CHECK_EQ(in[i], i);
    }
    free(in);
    free(out);
    free(indices);
    free(requests);
}

CONFORMANCE_MAIN("requests", CASE(null_and_inactive_requests), CASE(testall_completes_all_or_none),
                 CASE(every_kind_in_one_array), CASE(thousands_in_one_array))
