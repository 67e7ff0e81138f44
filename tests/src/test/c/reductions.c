/* Invariant 5: non-commutative operations keep rank order when sites interleave, and every rank of
 * an allreduce gets the same bits. */
#include "conformance.h"

#include <complex.h>
#include <math.h>

/* A run of consecutive ranks. Joining is associative and spoils runs that are not adjacent. */
typedef struct {
    int first, last;
} run;

static void join(void *left_runs, void *right_runs, int *count, MPI_Datatype *type) {
    CHECK(*type == MPI_2INT);
    const run *left = left_runs;
    run *right = right_runs;
    for (int i = 0; i < *count; i++) {
        right[i].first = left[i].last + 1 == right[i].first ? left[i].first : -1;
    }
}

/* Element i counts from i, so that a piece that lands in the wrong place shows. */
static void check_runs(const run *found, int count, int offset, int last_rank) {
    for (int i = 0; i < count; i++) {
        CHECK_EQ(found[i].first, offset + i);
        CHECK_EQ(found[i].last, offset + i + last_rank);
    }
}

static void join_in_every_reduction(MPI_Comm on, int share) {
    MPI_Op op;
    MPI_Op_create(join, 0, &op);
    int me = rank_in(on), count = share * size;
    run *mine = allocate((size_t)count * sizeof(run)), *out = allocate((size_t)count * sizeof(run));
    for (int i = 0; i < count; i++) {
        mine[i] = (run){i + me, i + me};
    }
    for (int root = 0; root < size; root++) {
        MPI_Reduce(mine, out, count, MPI_2INT, op, root, on);
        check_runs(out, me == root ? count : 0, 0, far);
    }
    MPI_Scan(mine, out, count, MPI_2INT, op, on);
    check_runs(out, count, 0, me);
    MPI_Allreduce(mine, out, count, MPI_2INT, op, on);
    check_runs(out, count, 0, far);
    MPI_Exscan(mine, out, count, MPI_2INT, op, on);
    check_runs(out, me > 0 ? count : 0, 0, me - 1);
    MPI_Reduce_scatter_block(mine, out, share, MPI_2INT, op, on);
    check_runs(out, share, me * share, far);
    free(mine);
    free(out);
    MPI_Op_free(&op);
}

static void rank_order_holds(void) {
    MPI_Comm orders[3] = {comm, interleaved()};
    MPI_Comm_split(comm, 0, (rank + 1) % size, &orders[2]); /* one site at both ends */
    for (int i = 0; i < COUNT_OF(orders); i++) {
        join_in_every_reduction(orders[i], 1);
        join_in_every_reduction(orders[i], 20011);
    }
    MPI_Comm_free(&orders[1]);
    MPI_Comm_free(&orders[2]);
}

static void check_same_everywhere(const void *mine, int bytes, MPI_Comm on) {
    void *first = memcpy(allocate((size_t)bytes), mine, (size_t)bytes);
    MPI_Bcast(first, bytes, MPI_BYTE, 0, on);
    CHECK(memcmp(first, mine, (size_t)bytes) == 0);
    free(first);
}

/* Values whose sum depends on the bracketing, and whose maximum on the order of the operands. */
static double awkward(int i) {
    uint64_t bits = scramble((uint64_t)i * MAX_RANKS + (uint64_t)rank);
    double sign = bits & 1 ? -1 : 1;
    switch (i % 4) {
    case 0:
        return sign * 0.0;
    case 1:
        return bits & 6 ? sign : copysign(nan(rank % 2 ? "1" : "2"), sign);
    default:
        return sign * ldexp(1 + (double)(bits >> 12) / 0x1p52, (int)(bits >> 1 & 31));
    }
}

static void allreduce_bits_agree_on(MPI_Comm on, int count) {
    const MPI_Op ops[] = {MPI_SUM, MPI_PROD, MPI_MAX, MPI_MIN};
    double *doubles = allocate((size_t)count * sizeof(double));
    float *floats = allocate((size_t)count * sizeof(float));
    for (int op = 0; op < COUNT_OF(ops); op++) {
        for (int i = 0; i < count; i++) {
            floats[i] = (float)(doubles[i] = awkward(i));
        }
        MPI_Allreduce(MPI_IN_PLACE, doubles, count, MPI_DOUBLE, ops[op], on);
        MPI_Allreduce(MPI_IN_PLACE, floats, count, MPI_FLOAT, ops[op], on);
        check_same_everywhere(doubles, count * (int)sizeof(double), on);
        check_same_everywhere(floats, count * (int)sizeof(float), on);
        CHECK(doubles[0] == 0);
    }
    free(doubles);
    free(floats);
}

static void allreduce_bits_agree(void) {
    MPI_Comm mixed = interleaved();
    const int counts[] = {1, 3, 64, 5000, 150001};
    for (int i = 0; i < COUNT_OF(counts); i++) {
        allreduce_bits_agree_on(comm, counts[i]);
        allreduce_bits_agree_on(mixed, counts[i]);
    }
    MPI_Comm_free(&mixed);
}

#define CHECK_REDUCTION(c_type, type, op, mine, expected)                                          \
    do {                                                                                           \
        c_type in = (c_type)(mine), out;                                                           \
        MPI_Allreduce(&in, &out, 1, type, op, comm);                                               \
        CHECK(out == (c_type)(expected));                                                          \
    } while (0)

static void predefined_operations_and_types(void) {
    int sum = size * (size - 1) / 2;
    CHECK_REDUCTION(signed char, MPI_SIGNED_CHAR, MPI_MIN, -rank, -far);
    CHECK_REDUCTION(short, MPI_SHORT, MPI_SUM, -rank, -sum);
    CHECK_REDUCTION(unsigned, MPI_UNSIGNED, MPI_BOR, 1u << rank, (1ull << size) - 1);
    CHECK_REDUCTION(long long, MPI_LONG_LONG, MPI_SUM, (long long)rank << 40, (long long)sum << 40);
    CHECK_REDUCTION(MPI_Aint, MPI_AINT, MPI_MAX, rank, far);
    CHECK_REDUCTION(_Bool, MPI_C_BOOL, MPI_LAND, rank != far, 0);
    CHECK_REDUCTION(int, MPI_INT, MPI_LXOR, rank == 0 || rank == far, 0);
    CHECK_REDUCTION(long double, MPI_LONG_DOUBLE, MPI_SUM, rank + 0x1p-55L, sum + size * 0x1p-55L);
    CHECK_REDUCTION(double complex, MPI_C_DOUBLE_COMPLEX, MPI_PROD, rank % far ? 1 : I, -1);
    CHECK_REDUCTION(float complex, MPI_C_FLOAT_COMPLEX, MPI_SUM, rank *I, sum *I);
}

#define CHECK_LOCATION(c_type, type)                                                               \
    do {                                                                                           \
        struct {                                                                                   \
            c_type value;                                                                          \
            int index;                                                                             \
        } in[2] = {{1, far - rank}, {(c_type)(rank == near ? 2 : 1), rank}}, out[2];               \
        MPI_Allreduce(in, out, 2, type, MPI_MAXLOC, comm);                                         \
        CHECK(out[0].value == 1 && out[0].index == 0);                                             \
        CHECK(out[1].value == 2 && out[1].index == near);                                          \
    } while (0)

static void pairs_break_ties_by_lowest_index(void) {
    CHECK_LOCATION(short, MPI_SHORT_INT);
    CHECK_LOCATION(int, MPI_2INT);
    CHECK_LOCATION(long, MPI_LONG_INT);
    CHECK_LOCATION(float, MPI_FLOAT_INT);
    CHECK_LOCATION(double, MPI_DOUBLE_INT);
    CHECK_LOCATION(long double, MPI_LONG_DOUBLE_INT);
}

/* An operation may ask MPI about its datatype. This one's data lies before the buffer's address. */
static void add_shifted(void *in, void *inout, int *count, MPI_Datatype *type) {
    MPI_Aint lower, extent;
    MPI_Type_get_extent(*type, &lower, &extent);
    for (int i = 0; i < *count; i++) {
        *(int *)((char *)inout + lower + i * extent) += *(int *)((char *)in + lower + i * extent);
    }
}

static void datatype_with_negative_lower_bound(void) {
    MPI_Datatype shifted;
    MPI_Op op;
    MPI_Type_create_hindexed_block(1, 1, (MPI_Aint[]){-16}, MPI_INT, &shifted);
    MPI_Type_commit(&shifted);
    MPI_Op_create(add_shifted, 1, &op);
    int in[5] = {1, 2, 3}, out[5] = {0};
    MPI_Allreduce(&in[4], &out[4], 3, shifted, op, comm);
    CHECK(out[0] == size && out[2] == 3 * size && out[3] == 0);
    MPI_Scan(&in[4], &out[4], 3, shifted, op, comm);
    CHECK(out[0] == rank + 1 && out[2] == 3 * (rank + 1) && out[3] == 0);
    MPI_Op_free(&op);
    MPI_Type_free(&shifted);
}

/* Each MPI has its own name for these types, and the sites must still choose the same schedule. */
static void types_matched_by_size(void) {
    MPI_Datatype integer, pair;
    MPI_Type_match_size(MPI_TYPECLASS_INTEGER, sizeof(int), &integer);
    MPI_Type_match_size(MPI_TYPECLASS_COMPLEX, 2 * sizeof(float), &pair);
    int largest = rank;
    float sum[] = {1, 2};
    MPI_Allreduce(MPI_IN_PLACE, &largest, 1, integer, MPI_MAX, comm);
    MPI_Allreduce(MPI_IN_PLACE, sum, 1, pair, MPI_SUM, comm);
    CHECK_EQ(largest, far);
    CHECK(sum[0] == (float)size && sum[1] == (float)(2 * size));
}

enum { LOWER_BOUND = 1000 };

static void add_beyond_bound(void *left, void *right, int *count, MPI_Datatype *type) {
    (void)type;
    for (int i = LOWER_BOUND; i < LOWER_BOUND + *count; i++) {
        ((int *)right)[i] += ((int *)left)[i];
    }
}

/* Open MPI 4.1's MPI_Ireduce overruns its buffers here, so MPI_Reduce must not turn into it. */
static void own_operation_with_a_lower_bound_in_one_site(void) {
    enum { COUNT = 5000 };
    static int ones[LOWER_BOUND + COUNT], sums[LOWER_BOUND + COUNT];
    MPI_Datatype type;
    MPI_Op op;
    MPI_Type_create_indexed_block(1, 1, &(int){LOWER_BOUND}, MPI_INT, &type);
    MPI_Type_commit(&type);
    MPI_Op_create(add_beyond_bound, 1, &op);
    for (int i = 0; i < COUNT_OF(ones); i++) {
        ones[i] = 1;
    }
    MPI_Reduce(ones, sums, COUNT, type, op, 0, site_comm);
    for (int i = 0; rank_in(site_comm) == 0 && i < COUNT; i++) {
        CHECK_EQ(sums[LOWER_BOUND + i], size_of(site_comm));
    }
    MPI_Op_free(&op);
    MPI_Type_free(&type);
}

CONFORMANCE_MAIN("reductions", CASE(types_matched_by_size),
                 CASE(own_operation_with_a_lower_bound_in_one_site), CASE(rank_order_holds),
                 GRIDSPAN_CASE(allreduce_bits_agree), CASE(predefined_operations_and_types),
                 CASE(pairs_break_ties_by_lowest_index), CASE(datatype_with_negative_lower_bound))
