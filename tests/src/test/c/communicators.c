/* Making, comparing and naming communicators. */
#include "group_support.h"

static void consume(MPI_Comm made, int count, const int *members) {
    int belongs = 0;
    for (int i = 0; i < count; i++) {
        belongs |= members[i] == rank;
    }
    CHECK_EQ(made != MPI_COMM_NULL, belongs);
    if (belongs) {
        check_members(made, count, members);
        MPI_Comm_free(&made);
        CHECK(made == MPI_COMM_NULL);
    }
}

static void split_orders_by_key_then_rank(void) {
    const int keys[] = {INT_MAX, 0, INT_MIN};
    int members[MAX_RANKS], count = 0;
    for (int key = COUNT_OF(keys) - 1; key >= 0; key--) {
        for (int i = key; i < size; i += COUNT_OF(keys)) {
            members[count++] = i;
        }
    }
    MPI_Comm made;
    MPI_Comm_split(comm, INT_MAX, keys[rank % COUNT_OF(keys)], &made);
    consume(made, count, members);
}

static void split_leaves_out_ranks_and_whole_sites(void) {
    MPI_Comm made;
    MPI_Comm_split(comm, rank == near || rank == far ? 3 : MPI_UNDEFINED, -rank, &made);
    consume(made, 2, (int[]){far, near});
    MPI_Comm_split(comm, rank <= near ? 0 : MPI_UNDEFINED, -rank, &made);
    consume(made, 2, (int[]){near, 0});
    MPI_Comm_split(comm, rank, 0, &made);
    consume(made, 1, &rank);
    MPI_Comm_split(comm, MPI_UNDEFINED, 0, &made);
    consume(made, 0, NULL);
}

/* The sites of this test share a machine, but no memory. */
static void shared_memory_ends_at_the_site(void) {
    int members[MAX_RANKS], count = 0;
    for (int i = far; i >= 0; i--) {
        if (site_of[i] == site_of[rank] && i != near) {
            members[count++] = i;
        }
    }
    MPI_Comm made;
    MPI_Comm_split_type(comm, rank == near ? MPI_UNDEFINED : MPI_COMM_TYPE_SHARED, -rank,
                        MPI_INFO_NULL, &made);
    consume(made, count, members);
}

static void create_from_one_group(void) {
    const int lists[][3] = {{far, 0, far - 1}, {near, 0}, {far}, {0}};
    for (int i = 0; i < COUNT_OF(lists); i++) {
        MPI_Group group = including(3 - i, lists[i]);
        MPI_Comm made;
        MPI_Comm_create(comm, group, &made);
        MPI_Group_free(&group);
        consume(made, 3 - i, lists[i]);
    }
}

static void create_from_disjoint_groups(void) {
    const int lists[][2] = {{far, 0}, {near, far - 1}};
    int count = rank <= near || rank >= far - 1 ? 2 : 0;
    const int *mine = lists[rank != 0 && rank != far];
    MPI_Group group = including(count, mine);
    MPI_Comm made;
    MPI_Comm_create(comm, group, &made);
    MPI_Group_free(&group);
    consume(made, count, mine);
}

/* Overlapping groups with one tag, while `near`, a member of none, stays out of MPI. */
static void create_group_needs_only_its_members(void) {
    const int lists[][3] = {{far, 0, -1}, {0, far - 1, far}, {far - 1, far, -1}, {0, far, -1}};
    if (rank == near) {
        raise_signal(0);
        await_signal(1);
        return;
    }
    await_signal(0);
    for (int i = 0; i < COUNT_OF(lists); i++) {
        const int *members = lists[i], count = members[2] < 0 ? 2 : 3;
        if (rank == members[0] || rank == members[1] || rank == members[2]) {
            MPI_Group group = including(count, members);
            MPI_Comm made;
            MPI_Comm_create_group(comm, group, 9, &made);
            MPI_Group_free(&group);
            consume(made, count, members);
        }
    }
    if (rank == 0) {
        raise_signal(1);
    }
}

static int compared(MPI_Comm first, MPI_Comm second) {
    int result;
    MPI_Comm_compare(first, second, &result);
    return result;
}

/* The local parts are congruent in several of these, where the communicators are not. */
static void comparison(void) {
    MPI_Comm copy, informed, mixed = interleaved(), without_far, site_copy;
    MPI_Comm_dup(comm, &copy);
    MPI_Comm_dup_with_info(comm, MPI_INFO_NULL, &informed);
    MPI_Comm_dup(site_comm, &site_copy);
    MPI_Comm_split(comm, rank == far, 0, &without_far);
    CHECK_EQ(compared(comm, comm), MPI_IDENT);
    CHECK_EQ(compared(comm, copy), MPI_CONGRUENT);
    CHECK_EQ(compared(informed, copy), MPI_CONGRUENT);
    CHECK_EQ(compared(comm, mixed), MPI_SIMILAR);
    CHECK_EQ(compared(comm, without_far), MPI_UNEQUAL);
    CHECK_EQ(compared(site_comm, comm), MPI_UNEQUAL);
    CHECK_EQ(compared(site_comm, site_copy), MPI_CONGRUENT);
    CHECK_EQ(compared(without_far, MPI_COMM_SELF), rank == far ? MPI_CONGRUENT : MPI_UNEQUAL);
    MPI_Comm *all[] = {&copy, &informed, &mixed, &without_far, &site_copy};
    for (int i = 0; i < COUNT_OF(all); i++) {
        MPI_Comm_free(all[i]);
    }
}

/* With one member per site, the local part is congruent to MPI_COMM_SELF. */
static void one_rank_at_each_site(void) {
    MPI_Comm ends, copy;
    MPI_Comm_split(comm, rank == 0 || rank == far ? 0 : MPI_UNDEFINED, 0, &ends);
    if (ends != MPI_COMM_NULL) {
        CHECK_EQ(compared(ends, MPI_COMM_SELF), MPI_UNEQUAL);
        MPI_Comm_dup(ends, &copy);
        consume(copy, 2, (int[]){0, far});
    }
    consume(ends, 2, (int[]){0, far});
}

static void names_hints_and_kind(void) {
    char name[MPI_MAX_OBJECT_NAME];
    int length, inter, topology;
    MPI_Comm made;
    MPI_Info hints;
    MPI_Comm_get_name(MPI_COMM_WORLD, name, &length);
    CHECK(strcmp(name, "MPI_COMM_WORLD") == 0);
    MPI_Comm_dup(comm, &made);
    MPI_Comm_set_name(made, "solver");
    MPI_Comm_get_name(made, name, &length);
    CHECK(strcmp(name, "solver") == 0 && length == 6);
    MPI_Comm_get_info(made, &hints);
    MPI_Info_free(&hints);
    MPI_Comm_test_inter(made, &inter);
    MPI_Topo_test(made, &topology);
    CHECK(!inter && topology == MPI_UNDEFINED);
    MPI_Comm_free(&made);
}

/* Open MPI makes a group's communicator by messages on the parent, which nobody must intercept. */
static void group_beside_a_wildcard_receive(void) {
    MPI_Group everyone;
    MPI_Request request;
    int heard;
    MPI_Comm_group(comm, &everyone);
    MPI_Irecv(&heard, 1, MPI_INT, MPI_ANY_SOURCE, 99, comm, &request);
    for (int round = 0; round < 100; round++) {
        MPI_Comm made;
        MPI_Comm_create_group(comm, everyone, 1, &made);
        CHECK_EQ(sum_over(made, 1), size);
        MPI_Comm_free(&made);
    }
    send_int(rank, far - rank, 99, comm);
    MPI_Wait(&request, NO_STATUS);
    CHECK_EQ(heard, far - rank);
    MPI_Group_free(&everyone);
}

CONFORMANCE_MAIN("communicators", CASE(group_beside_a_wildcard_receive),
                 CASE(split_orders_by_key_then_rank), CASE(split_leaves_out_ranks_and_whole_sites),
                 GRIDSPAN_CASE(shared_memory_ends_at_the_site), CASE(create_from_one_group),
                 CASE(create_from_disjoint_groups), CASE(create_group_needs_only_its_members),
                 CASE(comparison), CASE(one_rank_at_each_site), CASE(names_hints_and_kind))
