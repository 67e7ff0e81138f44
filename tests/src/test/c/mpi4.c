/* MPI-4's calls that need such an MPI at every site. With an older one, no case passes. */
#include <mpi.h>
#include <stdio.h>

#if MPI_VERSION >= 4

#include "conformance.h"

static void large_counts_in_messages_and_collectives(void) {
    MPI_Count counts[MAX_RANKS];
    MPI_Aint starts[MAX_RANKS];
    int out[MAX_RANKS], in[MAX_RANKS], heard;
    for (int i = 0; i < size; i++) {
        counts[i] = 1, starts[i] = far - i, out[far - i] = 100 * rank + i;
    }
    MPI_Alltoallv_c(out, counts, starts, MPI_INT, in, counts, starts, MPI_INT, comm);
    for (int i = 0; i < size; i++) {
        CHECK_EQ(in[far - i], 100 * i + rank);
    }
    MPI_Request request;
    MPI_Ireduce_scatter_c(out, &heard, counts, MPI_INT, MPI_MAX, comm, &request);
    MPI_Wait(&request, NO_STATUS);
    CHECK_EQ(heard, 100 * far + far - rank);
    MPI_Sendrecv_c(&rank, 1, MPI_INT, far - rank, 0, &heard, 1, MPI_INT, MPI_ANY_SOURCE, 0, comm,
                   NO_STATUS);
    CHECK_EQ(heard, far - rank);
}

/* The first type is contiguous. The second has no gap either, but its halves are swapped. */
static void types_made_with_large_counts(void) {
    for (MPI_Count second = 8; second >= 0; second -= 8) {
        MPI_Datatype type;
        MPI_Type_create_struct_c(2, (MPI_Count[]){2, 2}, (MPI_Count[]){8 - second, second},
                                 (MPI_Datatype[]){MPI_INT, MPI_INT}, &type);
        MPI_Type_commit(&type);
        int in[4];
        MPI_Sendrecv((int[]){0, 1, 2, 3}, 1, type, far - rank, 0, in, 4, MPI_INT, far - rank, 0,
                     comm, NO_STATUS);
        CHECK(in[0] == (second ? 0 : 2) && in[3] == (second ? 3 : 1));
        MPI_Type_free(&type);
    }
}

/* Two transfers with one tag match in the order of their making, not of their starts. */
static void partitions(void) {
    enum { PARTS = 4, EACH = 30000, TRANSFERS = 2 };
    static int out[TRANSFERS][PARTS * EACH], in[TRANSFERS][PARTS * EACH];
    int next = (rank + 1) % size, before = (rank + far) % size;
    MPI_Request sends[TRANSFERS], receives[TRANSFERS];
    for (int i = 0; i < TRANSFERS; i++) {
        MPI_Psend_init(out[i], PARTS, EACH, MPI_INT, next, 3, comm, MPI_INFO_NULL, &sends[i]);
        MPI_Precv_init(in[i], 2, 2 * EACH, MPI_INT, before, 3, comm, MPI_INFO_NULL, &receives[i]);
    }
    for (int run = 0; run < 2; run++) {
        MPI_Startall(TRANSFERS, receives);
        for (int i = TRANSFERS - 1; i >= 0; i--) {
            MPI_Start(&sends[i]);
            fill(out[i], sizeof out[i], (uint64_t)(100 * rank + 10 * run + i));
            MPI_Pready(3, sends[i]);
            MPI_Pready_list(1, (int[]){0}, sends[i]);
            MPI_Pready_range(1, 2, sends[i]);
        }
        for (int arrived = 0; !arrived;) {
            MPI_Parrived(receives[0], 1, &arrived);
        }
        MPI_Status statuses[TRANSFERS];
        MPI_Waitall(TRANSFERS, receives, statuses);
        MPI_Waitall(TRANSFERS, sends, MPI_STATUSES_IGNORE);
        for (int i = 0; i < TRANSFERS; i++) {
            CHECK(is_filled(in[i], sizeof in[i], (uint64_t)(100 * before + 10 * run + i)));
            CHECK(statuses[i].MPI_SOURCE == before && statuses[i].MPI_TAG == 3);
        }
    }
    for (int i = 0; i < TRANSFERS; i++) {
        MPI_Request_free(&sends[i]);
        MPI_Request_free(&receives[i]);
    }
}

static void communicators_from_groups(void) {
    MPI_Group whole, halves[2];
    int members[MAX_RANKS], count = 0, own = rank % 2;
    MPI_Comm_group(comm, &whole);
    for (int i = 0; i < 2; i++) {
        MPI_Group_range_incl(whole, 1, (int[][3]){{i, far, 2}}, &halves[i]);
    }
    for (int i = own; i < size; i += 2) {
        members[count++] = i;
    }
    MPI_Comm half, inter;
    MPI_Comm_create_from_group(halves[own], "half", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &half);
    check_members(half, count, members);
    MPI_Intercomm_create_from_groups(halves[own], 1, halves[!own], 1, "both", MPI_INFO_NULL,
                                     MPI_ERRORS_ARE_FATAL, &inter);
    CHECK_EQ(sum_over(inter, 1), size - count);
    MPI_Comm_free(&inter);
    MPI_Comm_free(&half);
    MPI_Group_free(&halves[0]);
    MPI_Group_free(&halves[1]);
    MPI_Group_free(&whole);
}

#if MPI_VERSION > 4 || MPI_SUBVERSION >= 1
static void statuses_of_many(void) {
    int heard[2], done = 0, index, indices[2];
    MPI_Request requests[2];
    MPI_Status statuses[2];
    MPI_Irecv(&heard[0], 1, MPI_INT, far - rank, 0, comm, &requests[0]);
    MPI_Irecv(&heard[1], 1, MPI_INT, far - rank, 1, comm, &requests[1]);
    send_int(rank, far - rank, 1, comm);
    while (!done) {
        MPI_Request_get_status_any(2, requests, &index, &done, statuses);
    }
    CHECK(index == 1 && statuses[0].MPI_SOURCE == far - rank);
    MPI_Request_get_status_some(2, requests, &done, indices, statuses);
    CHECK(done == 1 && indices[0] == 1 && statuses[0].MPI_TAG == 1);
    MPI_Barrier(comm);
    send_int(rank, far - rank, 0, comm);
    for (done = 0; !done;) {
        MPI_Request_get_status_all(2, requests, &done, statuses);
    }
    CHECK(statuses[0].MPI_TAG == 0 && statuses[1].MPI_TAG == 1 && requests[1] != MPI_REQUEST_NULL);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}
#define NEWEST_CASES , CASE(statuses_of_many)
#else
#define NEWEST_CASES
#endif

CONFORMANCE_MAIN("mpi4", CASE(large_counts_in_messages_and_collectives),
                 CASE(types_made_with_large_counts), CASE(partitions),
                 CASE(communicators_from_groups) NEWEST_CASES)

#else

int main(void) {
    fputs("mpi4: this MPI is older\n", stderr);
    return 1;
}

#endif
