/* Intercommunicators. Each case runs with the sides at a site each, and with both spread over the
 * sites, in either case of unequal size. */
#include "group_support.h"

/* The sides of `inter`, as ranks of `comm`. */
static MPI_Comm side, inter;
static int own[MAX_RANKS], other[MAX_RANKS], own_size, other_size, me, is_second;

static int by_site(int member) { return site_of[member] != site_of[0]; }
static int by_parity(int member) { return member % 2; }
static int against_the_last(int member) { return member == far; }

static void with_each_division(void (*check)(void)) {
    int (*const divisions[])(int) = {by_site, by_parity, against_the_last};
    for (int i = 0; i < COUNT_OF(divisions); i++) {
        is_second = divisions[i](rank);
        own_size = other_size = 0;
        /* Descending, so that no order holds by chance. */
        for (int member = far; member >= 0; member--) {
            if (divisions[i](member) == is_second) {
                own[own_size++] = member;
            } else {
                other[other_size++] = member;
            }
        }
        MPI_Comm_split(comm, is_second, -rank, &side);
        MPI_Intercomm_create(side, own_size - 1, comm, other[other_size - 1], 7, &inter);
        me = rank_in(inter);
        check();
        MPI_Comm_free(&inter);
        MPI_Comm_free(&side);
    }
}

#define INTER_CASE(name)                                                                           \
    static void name##_once(void);                                                                 \
    static void name(void) { with_each_division(name##_once); }                                    \
    static void name##_once(void)

static int sum_of(int count, const int *values) {
    int sum = 0;
    for (int i = 0; i < count; i++) {
        sum += values[i];
    }
    return sum;
}

INTER_CASE(sides_and_comparisons) {
    int found;
    MPI_Group group;
    MPI_Comm copy;
    MPI_Comm_test_inter(inter, &found);
    CHECK(found && own[me] == rank && size_of(inter) == own_size);
    MPI_Comm_remote_size(inter, &found);
    CHECK_EQ(found, other_size);
    MPI_Comm_group(inter, &group);
    check_group(group, own_size, own);
    MPI_Comm_dup(inter, &copy);
    MPI_Comm_remote_group(copy, &group);
    check_group(group, other_size, other);
    MPI_Comm_compare(inter, copy, &found);
    CHECK_EQ(found, MPI_CONGRUENT);
    MPI_Comm_compare(inter, side, &found);
    CHECK_EQ(found, MPI_UNEQUAL);
    MPI_Comm_disconnect(&copy);
    CHECK(copy == MPI_COMM_NULL);
}

INTER_CASE(messages_name_the_other_side) {
    MPI_Request sends[2 * MAX_RANKS], receive;
    MPI_Status status;
    for (int i = 0; i < 2 * other_size; i++) {
        MPI_Isend(&rank, 1, MPI_INT, i / 2, i % 2, inter, &sends[i]);
    }
    for (int i = 0, heard; i < other_size; i++) {
        MPI_Irecv(&heard, 1, MPI_INT, i, 0, inter, &receive);
        MPI_Wait(&receive, &status);
        CHECK(status.MPI_SOURCE == i && heard == other[i]);
    }
    for (int i = 0, heard; i < other_size; i++) {
        MPI_Probe(MPI_ANY_SOURCE, 1, inter, &status);
        int probed = status.MPI_SOURCE;
        MPI_Recv(&heard, 1, MPI_INT, i % 2 ? MPI_ANY_SOURCE : probed, 1, inter, &status);
        CHECK_EQ(heard, other[status.MPI_SOURCE]);
    }
    MPI_Waitall(2 * other_size, sends, MPI_STATUSES_IGNORE);
}

/* Every rank of either side is the root once. */
static void with_each_root(void (*check)(int root, int root_in_comm)) {
    for (int turn = 0; turn < 2; turn++) {
        for (int i = 0; i < (turn == is_second ? own_size : other_size); i++) {
            if (turn == is_second) {
                check(i == me ? MPI_ROOT : MPI_PROC_NULL, own[i]);
            } else {
                check(i, other[i]);
            }
        }
    }
}

static void broadcast_from(int root, int root_in_comm) {
    enum { BYTES = 600 * KIB };
    char *data = filled(BYTES, root == MPI_ROOT ? (uint64_t)rank : 99);
    MPI_Bcast(data, BYTES, MPI_BYTE, root, inter);
    CHECK(is_filled(data, BYTES, root == MPI_PROC_NULL ? 99 : (uint64_t)root_in_comm));
    free(data);
}

static void gather_and_scatter_at(int root, int root_in_comm) {
    int all[MAX_RANKS], counts[MAX_RANKS], starts[MAX_RANKS], back = -1;
    for (int i = 0; i < other_size; i++) {
        counts[i] = 1, starts[i] = other_size - 1 - i;
    }
    MPI_Gatherv(&rank, 1, MPI_INT, all, counts, starts, MPI_INT, root, inter);
    for (int i = 0; root == MPI_ROOT && i < other_size; i++) {
        CHECK_EQ(all[starts[i]], other[i]);
        all[starts[i]] += 100 * rank;
    }
    MPI_Scatter(all, 1, MPI_INT, &back, 1, MPI_INT, root, inter);
    CHECK_EQ(back, root < 0 ? -1 : own[own_size - 1 - me] + 100 * root_in_comm);
}

/* Appends decimal digits, which shows the order. */
static void append(void *left, void *right, int *count, MPI_Datatype *type) {
    (void)type;
    for (int i = 0; i < *count; i++) {
        long *digits = (long *)right + i, scale = 1;
        while (scale <= *digits) {
            scale *= 10;
        }
        *digits += ((long *)left)[i] * scale;
    }
}

static MPI_Op appending;

static long digits_of_other_side(void) {
    long digits = 0;
    for (int i = 0; i < other_size; i++) {
        digits = 10 * digits + other[i] + 1;
    }
    return digits;
}

static void reduce_to(int root, int root_in_comm) {
    (void)root_in_comm;
    long result = -1;
    MPI_Reduce(&(long){rank + 1}, &result, 1, MPI_LONG, appending, root, inter);
    CHECK_EQ(result, root == MPI_ROOT ? digits_of_other_side() : -1);
}

INTER_CASE(rooted_collectives) {
    MPI_Op_create(append, 0, &appending);
    with_each_root(broadcast_from);
    with_each_root(gather_and_scatter_at);
    with_each_root(reduce_to);
    long result;
    MPI_Allreduce(&(long){rank + 1}, &result, 1, MPI_LONG, appending, inter);
    CHECK_EQ(result, digits_of_other_side());
    MPI_Op_free(&appending);
}

INTER_CASE(long_reductions) {
    int total = own_size * other_size * 30011, share = total / own_size;
    int *input = allocate((size_t)total * sizeof(int)),
        *output = allocate((size_t)total * sizeof(int));
    for (int i = 0; i < total; i++) {
        input[i] = i + rank;
    }
    MPI_Request request;
    MPI_Iallreduce(input, output, total, MPI_INT, MPI_SUM, inter, &request);
    MPI_Barrier(inter);
    MPI_Wait(&request, NO_STATUS);
    for (int i = 0; i < total; i++) {
        CHECK_EQ(output[i], i * other_size + sum_of(other_size, other));
    }
    MPI_Reduce_scatter_block(input, output, share, MPI_INT, MPI_SUM, inter);
    for (int i = 0; i < share; i++) {
        CHECK_EQ(output[i], (me * share + i) * other_size + sum_of(other_size, other));
    }
    free(input);
    free(output);
}

/* A rank's block has as many elements as its rank says, so one is empty and some are long. */
INTER_CASE(everyone_to_the_other_side) {
    enum { UNIT = 5000 };
    int counts[MAX_RANKS], starts[MAX_RANKS], total = 0, out[MAX_RANKS], in[MAX_RANKS];
    for (int i = 0; i < other_size; total += counts[i++]) {
        counts[i] = other[i] * UNIT, starts[i] = total;
        out[i] = 100 * rank + other[i];
    }
    char *mine = filled((size_t)rank * UNIT, (uint64_t)rank), *all = allocate((size_t)total);
    MPI_Allgatherv(mine, rank * UNIT, MPI_BYTE, all, counts, starts, MPI_BYTE, inter);
    MPI_Alltoall(out, 1, MPI_INT, in, 1, MPI_INT, inter);
    for (int i = 0; i < other_size; i++) {
        CHECK(is_filled(all + starts[i], (size_t)counts[i], (uint64_t)other[i]));
        CHECK_EQ(in[i], 100 * other[i] + rank);
    }
    free(mine);
    free(all);
}

INTER_CASE(merging_puts_the_high_side_last) {
    for (int high_side = 0; high_side < 2; high_side++) {
        int members[MAX_RANKS], high = is_second == high_side;
        memcpy(members + (high ? other_size : 0), own, (size_t)own_size * sizeof(int));
        memcpy(members + (high ? 0 : own_size), other, (size_t)other_size * sizeof(int));
        MPI_Comm merged;
        MPI_Intercomm_merge(inter, high, &merged);
        check_members(merged, size, members);
        MPI_Comm_free(&merged);
    }
}

INTER_CASE(splitting_pairs_the_sides_off) {
    MPI_Comm pair, firsts;
    MPI_Comm_split(inter, me, 0, &pair);
    CHECK_EQ(pair == MPI_COMM_NULL, me >= other_size);
    if (pair != MPI_COMM_NULL) {
        CHECK_EQ(sum_over(pair, rank), other[me]);
        MPI_Comm_free(&pair);
    }
    MPI_Group group, last;
    MPI_Comm_group(inter, &group);
    MPI_Group_incl(group, 1, &(int){own_size - 1}, &last);
    MPI_Comm_create(inter, last, &firsts);
    CHECK_EQ(firsts != MPI_COMM_NULL, me == own_size - 1);
    if (firsts != MPI_COMM_NULL) {
        CHECK_EQ(sum_over(firsts, rank), other[other_size - 1]);
        MPI_Comm_free(&firsts);
    }
    MPI_Group_free(&last);
    MPI_Group_free(&group);
}

/* The site's MPI would take the remote leader's number for one of its own ranks. */
static void one_site_over_a_spanning_bridge(void) {
    if (rank < far - 1) {
        return;
    }
    MPI_Comm made;
    MPI_Intercomm_create(MPI_COMM_SELF, 0, comm, 2 * far - 1 - rank, 0, &made);
    CHECK_EQ(sum_over(made, rank), 2 * far - 1 - rank);
    MPI_Comm_free(&made);
}

INTER_CASE(bad_arguments) {
    MPI_Comm made;
    int value = 0;
    MPI_Comm_set_errhandler(inter, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(side, MPI_ERRORS_RETURN);
    CHECK_CLASS(MPI_Send(&value, 1, MPI_INT, other_size, 0, inter), MPI_ERR_RANK);
    CHECK_CLASS(MPI_Bcast(&value, 1, MPI_INT, other_size, inter), MPI_ERR_ROOT);
    CHECK_CLASS(MPI_Scan(&rank, &value, 1, MPI_INT, MPI_SUM, inter), MPI_ERR_COMM);
    CHECK_CLASS(MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, inter), MPI_ERR_BUFFER);
    CHECK_CLASS(MPI_Cart_create(inter, 1, (int[]){1}, (int[]){0}, 0, &made), MPI_ERR_COMM);
    CHECK_CLASS(MPI_Intercomm_create(side, own_size, comm, 0, 0, &made), MPI_ERR_RANK);
    CHECK_EQ(sum_over(inter, 1), other_size);
}

CONFORMANCE_MAIN("intercomms", CASE(sides_and_comparisons), CASE(messages_name_the_other_side),
                 CASE(rooted_collectives), CASE(long_reductions), CASE(everyone_to_the_other_side),
                 CASE(merging_puts_the_high_side_last), CASE(splitting_pairs_the_sides_off),
                 CASE(one_site_over_a_spanning_bridge), GRIDSPAN_CASE(bad_arguments))
