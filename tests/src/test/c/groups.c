/* Every group call, on groups inside a site, across sites and wholly at another site. */
#include "group_support.h"

#define LIST(...)                                                                                  \
    COUNT_OF(((int[]){__VA_ARGS__})), (int[]) { __VA_ARGS__ }

/* Checks that the group holds these ranks of `comm` in this order, and frees it. */
static void consume(MPI_Group group, int count, const int *members) {
    MPI_Group whole = group_of(comm);
    int found, mine = MPI_UNDEFINED;
    for (int i = 0; i < count; i++) mine = members[i] == rank ? i : mine;
    MPI_Group_rank(group, &found);
    CHECK_EQ(found, mine);
    MPI_Group_translate_ranks(whole, 1, &rank, group, &found);
    CHECK_EQ(found, mine);
    MPI_Group_free(&whole);
    check_group(group, count, members);
}

static int compared(MPI_Group first, MPI_Group second) {
    int result;
    MPI_Group_compare(first, second, &result);
    MPI_Group_free(&first);
    MPI_Group_free(&second);
    return result;
}

static void include_and_exclude(void) {
    consume(including(LIST(far, 0, far - 1)), LIST(far, 0, far - 1));
    consume(including(LIST(near, 0)), LIST(near, 0));
    consume(including(LIST(far)), LIST(far));
    MPI_Group four = including(LIST(far, near, far - 1, 0)), made;
    MPI_Group_excl(four, LIST(2, 1), &made);
    consume(made, LIST(far, 0));
    MPI_Group_excl(four, 0, (int[]){0}, &made);
    consume(made, LIST(far, near, far - 1, 0));
    MPI_Group_range_incl(four, 2, (int[][3]){{3, 0, -2}, {0, 0, 1}}, &made);
    consume(made, LIST(0, near, far));
    MPI_Group_range_excl(four, 1, (int[][3]){{0, 3, 2}}, &made);
    consume(made, LIST(near, 0));
    MPI_Group_free(&four);
}

static void set_operations_keep_the_first_order(void) {
    MPI_Group first = including(LIST(far, 0, far - 1)),
              second = including(LIST(near, far - 1, far));
    MPI_Group made;
    MPI_Group_union(first, second, &made);
    consume(made, LIST(far, 0, far - 1, near));
    MPI_Group_intersection(second, first, &made);
    consume(made, LIST(far - 1, far));
    MPI_Group_difference(first, second, &made);
    consume(made, LIST(0));
    MPI_Group_free(&first);
    MPI_Group_free(&second);
}

static void empty_groups(void) {
    MPI_Group some = including(LIST(far, 0)), made;
    int found;
    CHECK(including(0, &rank) == MPI_GROUP_EMPTY);
    MPI_Group_difference(some, some, &made);
    MPI_Group_compare(made, MPI_GROUP_EMPTY, &found);
    CHECK_EQ(found, MPI_IDENT);
    consume(made, 0, NULL);
    MPI_Group_union(MPI_GROUP_EMPTY, some, &made);
    consume(made, LIST(far, 0));
    MPI_Group_translate_ranks(some, 1, &(int){1}, MPI_GROUP_EMPTY, &found);
    CHECK_EQ(found, MPI_UNDEFINED);
    MPI_Group_translate_ranks(some, 1, &(int){MPI_PROC_NULL}, some, &found);
    CHECK_EQ(found, MPI_PROC_NULL);
    MPI_Group_free(&some);
}

static void comparison(void) {
    CHECK_EQ(compared(group_of(comm), group_of(comm)), MPI_IDENT);
    CHECK_EQ(compared(including(LIST(0, far)), including(LIST(far, 0))), MPI_SIMILAR);
    CHECK_EQ(compared(including(LIST(0, far)), including(LIST(0, far - 1))), MPI_UNEQUAL);
    CHECK_EQ(compared(including(LIST(0)), including(LIST(far))), MPI_UNEQUAL);
    CHECK_EQ(compared(including(LIST(rank)), group_of(MPI_COMM_SELF)), MPI_IDENT);
    CHECK_EQ(compared(group_of(site_comm), group_of(comm)), MPI_UNEQUAL);
}

static void one_site_groups_mix_with_spanning_ones(void) {
    int here[MAX_RANKS], elsewhere[MAX_RANKS], locals = 0, remotes = 0;
    for (int i = 0; i < size; i++) {
        *(site_of[i] == site_of[rank] ? &here[locals++] : &elsewhere[remotes++]) = i;
    }
    MPI_Group whole = group_of(comm), site = group_of(site_comm), rest, made;
    MPI_Group_difference(whole, site, &rest);
    MPI_Group_union(rest, site, &made);
    memcpy(&elsewhere[remotes], here, (size_t)locals * sizeof(int));
    consume(made, size, elsewhere);
    CHECK_EQ(compared(including(locals, here), group_of(site_comm)), MPI_IDENT);
    consume(rest, remotes, elsewhere);
    consume(site, locals, here);
    MPI_Group_free(&whole);
}

/* A group cut from the world must serve in calls that the site's MPI carries out. */
static void local_part_serves_a_one_site_communicator(void) {
    if (size_of(site_comm) < 2) {
        return;
    }
    int neighbours[MAX_RANKS];
    WINDOW_ALIGNED int exposed = 0;
    MPI_Allgather(&rank, 1, MPI_INT, neighbours, 1, MPI_INT, site_comm);
    int first = neighbours[0], second = neighbours[1];
    MPI_Group pair = including(LIST(second, first));
    MPI_Comm made;
    MPI_Comm_create(site_comm, pair, &made);
    CHECK_EQ(made != MPI_COMM_NULL, rank <= second);
    if (made != MPI_COMM_NULL) {
        check_members(made, LIST(second, first));
        MPI_Win window;
        MPI_Group of_window, other = including(LIST(first + second - rank));
        MPI_Win_create(&exposed, sizeof exposed, 1, MPI_INFO_NULL, made, &window);
        MPI_Win_get_group(window, &of_window);
        consume(of_window, LIST(second, first));
        MPI_Win_post(other, 0, window);
        MPI_Win_start(other, 0, window);
        MPI_Put(&rank, 1, MPI_INT, 1 - rank_in(made), 0, 1, MPI_INT, window);
        MPI_Win_complete(window);
        MPI_Win_wait(window);
        CHECK_EQ(exposed, first + second - rank);
        MPI_Win_free(&window);
        MPI_Group_free(&other);
        MPI_Comm_free(&made);
    }
    MPI_Group_free(&pair);
}

CONFORMANCE_MAIN("groups", CASE(include_and_exclude), CASE(set_operations_keep_the_first_order),
                 CASE(empty_groups), CASE(comparison), CASE(one_site_groups_mix_with_spanning_ones),
                 CASE(local_part_serves_a_one_site_communicator))
