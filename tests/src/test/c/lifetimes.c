/* Invariant 7: types, operations and communicators outlive the requests that use them. */
#include "conformance.h"

enum { GO = 100, ITEMS = 300 * KIB };

static MPI_Datatype every_other_int(int count) {
    MPI_Datatype type;
    MPI_Type_vector(count, 1, 2, MPI_INT, &type);
    MPI_Type_commit(&type);
    return type;
}

/* Makes the MPI hand a freed handle and its memory out again, for something different. */
static void free_and_recycle(MPI_Datatype *type) {
    MPI_Datatype others[8];
    MPI_Type_free(type);
    for (int i = 0; i < COUNT_OF(others); i++) {
        MPI_Type_contiguous(i + 1, MPI_CHAR, &others[i]);
        MPI_Type_commit(&others[i]);
    }
    for (int i = 0; i < COUNT_OF(others); i++) {
        MPI_Type_free(&others[i]);
    }
}

static int *numbered(void) {
    int *data = allocate(2 * ITEMS * sizeof(int));
    for (int i = 0; i < 2 * ITEMS; i++) {
        data[i] = i;
    }
    return data;
}

static void check_every_other(const int *data) {
    for (int i = 0; i < 2 * ITEMS; i++) {
        CHECK_EQ(data[i], i % 2 ? 0 : i);
    }
}

static void receive_with_freed_type(int peer) {
    for (int wildcard = 0; wildcard < 2; wildcard++) {
        int *data = allocate(2 * ITEMS * sizeof(int));
        MPI_Datatype type = every_other_int(ITEMS);
        MPI_Request request;
        MPI_Irecv(data, 1, type, wildcard ? MPI_ANY_SOURCE : peer, 0, comm, &request);
        free_and_recycle(&type);
        send_int(0, peer, GO, comm);
        MPI_Wait(&request, NO_STATUS);
        check_every_other(data);
        free(data);
    }
}

static void send_with_freed_type(void) {
    for (int round = 0; round < 2; round++) {
        int *data = numbered();
        MPI_Datatype type = every_other_int(ITEMS);
        MPI_Request request;
        receive_int(0, GO, comm);
        MPI_Issend(data, 1, type, 0, 0, comm, &request);
        free_and_recycle(&type);
        MPI_Wait(&request, NO_STATUS);
        free(data);
    }
}

static void datatype_freed_under_a_message(void) {
    with_each_peer(receive_with_freed_type, send_with_freed_type);
}

static void add_every_other(void *in, void *inout, int *count, MPI_Datatype *type) {
    (void)type;
    for (int i = 0; i < *count * 3; i += 3) {
        ((int *)inout)[i] += ((int *)in)[i];
        ((int *)inout)[i + 2] += ((int *)in)[i + 2];
    }
}

static void never_called(void *in, void *inout, int *count, MPI_Datatype *type) {
    (void)in, (void)inout, (void)count, (void)type;
    CHECK(!"a recycled operation ran");
}

/* The last rank starts late, so no other rank's collective can end before it frees everything. */
static void everything_freed_under_a_collective(void) {
    MPI_Comm made, other_comm;
    MPI_Op op, other_op;
    MPI_Request request;
    MPI_Datatype type = every_other_int(2);
    int in[6] = {1, 2, 3, 4, 5, 6}, out[6] = {0};
    MPI_Comm_dup(comm, &made);
    MPI_Op_create(add_every_other, 0, &op);
    for (int i = 0; rank == far && i < far; i++) {
        receive_int(i, GO, comm);
    }
    MPI_Iallreduce(in, out, 2, type, op, made, &request);
    MPI_Op_free(&op);
    MPI_Comm_free(&made);
    CHECK(op == MPI_OP_NULL && made == MPI_COMM_NULL);
    free_and_recycle(&type);
    MPI_Op_create(never_called, 1, &other_op);
    MPI_Comm_dup(MPI_COMM_SELF, &other_comm);
    if (rank != far) {
        send_int(0, far, GO, comm);
    }
    MPI_Wait(&request, NO_STATUS);
    for (int i = 0; i < 6; i++) {
        CHECK_EQ(out[i], i % 3 == 1 ? 0 : in[i] * size);
    }
    MPI_Op_free(&other_op);
    MPI_Comm_free(&other_comm);
}

static void communicator_freed_under_messages(void) {
    MPI_Comm made = interleaved(), other;
    int me = rank_in(made), heard[MAX_RANKS];
    MPI_Request requests[2 * MAX_RANKS];
    MPI_Status statuses[2 * MAX_RANKS];
    if (rank != 0) {
        await_signal(0);
    }
    for (int peer = 0; peer < size; peer++) {
        MPI_Irecv(&heard[peer], 1, MPI_INT, rank % 2 ? peer : MPI_ANY_SOURCE, peer, made,
                  &requests[peer]);
        MPI_Issend(&me, 1, MPI_INT, peer, me, made, &requests[size + peer]);
    }
    MPI_Comm_free(&made);
    if (rank == 0) {
        raise_signal(0);
    }
    MPI_Comm_dup(comm, &other);
    MPI_Waitall(2 * size, requests, statuses);
    for (int peer = 0; peer < size; peer++) {
        CHECK_EQ(heard[peer], peer);
        CHECK_EQ(statuses[peer].MPI_SOURCE, peer);
    }
    MPI_Comm_free(&other);
}

static void receive_by_freed_request(int peer) {
    int small = 0;
    MPI_Request request;
    MPI_Irecv(&small, 1, MPI_INT, MPI_ANY_SOURCE, 1, comm, &request);
    MPI_Request_free(&request);
    send_int(0, peer, GO, comm);
    receive_filled(2 * MIB, 1, peer, 0, comm);
    CHECK_EQ(receive_int(peer, 1, comm), 8);
    CHECK_EQ(small, 7);
    send_int(0, peer, GO, comm);
}

static void send_by_freed_request(void) {
    char *data = filled(2 * MIB, 1);
    MPI_Request request;
    MPI_Issend(data, 2 * MIB, MPI_BYTE, 0, 0, comm, &request);
    MPI_Request_free(&request);
    CHECK(request == MPI_REQUEST_NULL);
    receive_int(0, GO, comm);
    MPI_Ssend(&(int){7}, 1, MPI_INT, 0, 1, comm);
    send_int(8, 0, 1, comm);
    receive_int(0, GO, comm);
    free(data);
}

static void request_freed_while_active(void) {
    with_each_peer(receive_by_freed_request, send_by_freed_request);
}

static void group_and_child_outlive_their_communicator(void) {
    MPI_Comm parent = interleaved(), child, again;
    MPI_Group group;
    int me = rank_in(parent);
    MPI_Comm_group(parent, &group);
    MPI_Comm_dup(parent, &child);
    MPI_Comm_free(&parent);
    MPI_Comm_create(comm, group, &again);
    MPI_Group_free(&group);
    CHECK(rank_in(child) == me && rank_in(again) == me);
    CHECK_EQ(sum_over(child, 1) + sum_over(again, 1), 2 * size);
    MPI_Comm_free(&child);
    MPI_Comm_free(&again);
}

/* Nothing but MPI_Finalize is left to deliver this send, which is too large to leave at once. */
static void finalize_with_a_freed_send(void) {
    enum { BYTES = 40 * MIB };
    char *data = NULL;
    if (rank_in(MPI_COMM_WORLD) == 0) {
        MPI_Request request;
        data = filled(BYTES, 1);
        MPI_Isend(data, BYTES, MPI_BYTE, far, 0, MPI_COMM_WORLD, &request);
        MPI_Request_free(&request);
    } else if (rank_in(MPI_COMM_WORLD) == far) {
        usleep(100 * 1000);
        receive_filled(BYTES, 1, 0, 0, MPI_COMM_WORLD);
    }
    MPI_Finalize();
    free(data);
}

static int sum_while_deleted(MPI_Comm dying, int key, void *sum, void *state) {
    (void)key, (void)state;
    *(int *)sum = sum_over(dying, 1);
    return MPI_SUCCESS;
}

static MPI_Comm summing_copy(MPI_Comm of, int *sum) {
    MPI_Comm copy;
    int key;
    MPI_Comm_dup(of, &copy);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, sum_while_deleted, &key, NULL);
    MPI_Comm_set_attr(copy, key, sum);
    MPI_Comm_free_keyval(&key);
    return copy;
}

static void reused_handle_has_new_members(void) {
    int sum = 0;
    MPI_Comm copy = summing_copy(site_comm, &sum), alone;
    MPI_Comm_free(&copy);
    CHECK_EQ(sum, size_of(site_comm));
    MPI_Comm_split(comm, rank, 0, &alone);
    CHECK_EQ(sum_over(alone, 1), 1);
    MPI_Comm_free(&alone);
}

/* The freed receive holds rank 0's communicator, so the callback runs during some later call. */
static void postponed_delete_callback_may_wait(void) {
    int sum = 0, value = 0;
    MPI_Comm copy = summing_copy(comm, &sum);
    if (rank == 0) {
        MPI_Request request;
        MPI_Irecv(&value, 1, MPI_INT, far, 0, copy, &request);
        MPI_Request_free(&request);
        MPI_Comm_free(&copy);
        raise_signal(0);
        while (!sum) {
            is_waiting(far, 0, comm);
        }
        CHECK_EQ(value, 7);
    } else {
        await_signal(0);
        if (rank == far) {
            send_int(7, 0, 0, copy);
        }
        MPI_Comm_free(&copy);
    }
    CHECK_EQ(sum, size);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        CASE(datatype_freed_under_a_message),
        GRIDSPAN_CASE(everything_freed_under_a_collective),
        CASE(communicator_freed_under_messages),
        CASE(request_freed_while_active),
        CASE(reused_handle_has_new_members),
        GRIDSPAN_CASE(postponed_delete_callback_may_wait),
        CASE(group_and_child_outlive_their_communicator),
    };
    MPI_Init(&argc, &argv);
    run_cases(argc, argv, "lifetimes", cases, COUNT_OF(cases));
    finalize_with_a_freed_send();
    return 0;
}
