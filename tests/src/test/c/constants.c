/* Invariant 6: no native constant, handle or local rank goes on the wire or reaches the program. */
#include "conformance.h"

static int world_attribute(int key) {
    int *value, found;
    MPI_Comm_get_attr(MPI_COMM_WORLD, key, &value, &found);
    CHECK(found);
    return *value;
}

static void check_agreed(int value) {
    int bounds[2] = {value, -value};
    MPI_Allreduce(MPI_IN_PLACE, bounds, 2, MPI_INT, MPI_MAX, comm);
    CHECK_EQ(bounds[0], -bounds[1]);
}

static void largest_tag_is_agreed_and_works(void) {
    int limit = world_attribute(MPI_TAG_UB);
    CHECK(limit >= 32767);
    check_agreed(limit);
    for (int distance = 0; distance < size; distance++) {
        int value = rank, from = (rank + size - distance) % size;
        MPI_Status status;
        MPI_Sendrecv_replace(&value, 1, MPI_INT, (rank + distance) % size, limit, from, MPI_ANY_TAG,
                             comm, &status);
        CHECK_EQ(value, from);
        CHECK_EQ(status.MPI_TAG, limit);
    }
}

static void clocks_are_not_called_global(void) {
    CHECK_EQ(world_attribute(MPI_WTIME_IS_GLOBAL), 0);
}

static void learn_source(int how, int from, MPI_Comm on) {
    int value, found = 0, source = how % 2 ? from : MPI_ANY_SOURCE;
    MPI_Status status, probed = {.MPI_SOURCE = from};
    MPI_Request request;
    MPI_Message message;
    switch (how / 2) {
    case 0:
        MPI_Probe(source, how, on, &probed);
        MPI_Recv(&value, 1, MPI_INT, source, how, on, &status);
        break;
    case 1:
        MPI_Irecv(&value, 1, MPI_INT, source, how, on, &request);
        while (!found) {
            MPI_Request_get_status(request, &found, &probed);
        }
        MPI_Waitany(1, &request, &found, &status);
        break;
    case 2:
        MPI_Mprobe(source, how, on, &message, &probed);
        MPI_Mrecv(&value, 1, MPI_INT, &message, &status);
        break;
    default:
        while (!found) {
            MPI_Improbe(source, how, on, &found, &message, &probed);
        }
        MPI_Imrecv(&value, 1, MPI_INT, &message, &request);
        MPI_Waitall(1, &request, &status);
    }
    CHECK_EQ(value, from);
    CHECK_EQ(status.MPI_SOURCE, from);
    CHECK_EQ(probed.MPI_SOURCE, from);
}

static void status_names_the_rank_in_the_communicator(void) {
    MPI_Comm mixed = interleaved();
    int me = rank_in(mixed);
    for (int distance = 0; distance < size; distance++) {
        for (int how = 0; how < 8; how++) {
            MPI_Request request;
            MPI_Isend(&me, 1, MPI_INT, (me + distance) % size, how, mixed, &request);
            learn_source(how, (me + size - distance) % size, mixed);
            MPI_Wait(&request, NO_STATUS);
        }
        MPI_Barrier(mixed);
    }
    MPI_Comm_free(&mixed);
}

static void check_null_status(const MPI_Status *status) {
    CHECK_EQ(status->MPI_SOURCE, MPI_PROC_NULL);
    CHECK_EQ(status->MPI_TAG, MPI_ANY_TAG);
    CHECK_EQ(count_of(status, MPI_INT), 0);
}

static void null_process(void) {
    int value = 3, found;
    MPI_Status status;
    MPI_Request requests[2];
    MPI_Message message;
    MPI_Ssend(&value, 1, MPI_INT, MPI_PROC_NULL, 0, comm);
    MPI_Bsend(&value, 1, MPI_INT, MPI_PROC_NULL, 0, comm);
    MPI_Recv(&value, 1, MPI_INT, MPI_PROC_NULL, 0, comm, &status);
    check_null_status(&status);
    MPI_Isend(&rank, 1, MPI_INT, MPI_PROC_NULL, 0, comm, &requests[0]);
    MPI_Irecv(&value, 1, MPI_INT, MPI_PROC_NULL, 0, comm, &requests[1]);
    MPI_Testall(2, requests, &found, MPI_STATUSES_IGNORE);
    CHECK(found);
    MPI_Probe(MPI_PROC_NULL, 0, comm, &status);
    check_null_status(&status);
    CHECK(is_waiting(MPI_PROC_NULL, 0, comm));
    MPI_Mprobe(MPI_PROC_NULL, 0, comm, &message, &status);
    CHECK(message == MPI_MESSAGE_NO_PROC);
    MPI_Mrecv(&value, 1, MPI_INT, &message, &status);
    check_null_status(&status);
    CHECK(message == MPI_MESSAGE_NULL && value == 3);
}

/* Open MPI and MPICH factor differently on their own: 72 is 12 x 6 in one and 9 x 8 in the other.
 */
static void dimensions_are_agreed(void) {
    uint64_t all = 0;
    for (int nodes = 1; nodes <= 600; nodes++) {
        for (int count = 1; count <= 4; count++) {
            int dimensions[4] = {0}, product = 1;
            MPI_Dims_create(nodes, count, dimensions);
            for (int i = 0; i < count; i++) {
                CHECK(i == 0 || dimensions[i] <= dimensions[i - 1]);
                product *= dimensions[i];
                all = scramble(all + (uint64_t)dimensions[i]);
            }
            CHECK_EQ(product, nodes);
        }
    }
    check_agreed((int)(all >> 40));
    int square[2] = {0}, fixed[3] = {0, 3, 0};
    MPI_Dims_create(72, 2, square);
    CHECK(square[0] == 9 && square[1] == 8);
    MPI_Dims_create(24, 3, fixed);
    CHECK(fixed[0] == 4 && fixed[1] == 3 && fixed[2] == 2);
}

static void handles_survive_fortran_and_back(void) {
    MPI_Group group;
    MPI_Request request;
    MPI_Message message;
    MPI_Status status;
    int value;
    MPI_Comm again = MPI_Comm_f2c(MPI_Comm_c2f(comm));
    CHECK_EQ(size_of(again), size);
    MPI_Comm_group(again, &group);
    group = MPI_Group_f2c(MPI_Group_c2f(group));
    MPI_Group_size(group, &value);
    CHECK_EQ(value, size);
    MPI_Group_free(&group);
    MPI_Issend(&rank, 1, MPI_INT, far - rank, 0, comm, &request);
    request = MPI_Request_f2c(MPI_Request_c2f(request));
    MPI_Mprobe(far - rank, 0, comm, &message, NO_STATUS);
    message = MPI_Message_f2c(MPI_Message_c2f(message));
    MPI_Mrecv(&value, 1, MPI_INT, &message, &status);
    MPI_Wait(&request, NO_STATUS);
    CHECK_EQ(value, far - rank);
    MPI_Fint fortran_status[32];
    MPI_Status_c2f(&status, fortran_status);
    memset(&status, 0, sizeof status);
    MPI_Status_f2c(fortran_status, &status);
    CHECK(status.MPI_SOURCE == far - rank && count_of(&status, MPI_INT) == 1);
}

/* A profiling layer, like the Fortran bindings, reaches MPI by these names. */
static void profiling_names_see_the_same_world(void) {
    int value;
    PMPI_Comm_size(comm, &value);
    CHECK_EQ(value, size);
    PMPI_Allreduce(&rank, &value, 1, MPI_INT, MPI_MAX, comm);
    CHECK_EQ(value, far);
}

CONFORMANCE_MAIN("constants", CASE(largest_tag_is_agreed_and_works),
                 GRIDSPAN_CASE(clocks_are_not_called_global),
                 CASE(status_names_the_rank_in_the_communicator), CASE(null_process),
                 GRIDSPAN_CASE(dimensions_are_agreed), CASE(handles_survive_fortran_and_back),
                 CASE(profiling_names_see_the_same_world))
