/* What collectives do to their data on the way: gridspan's own arithmetic between different MPIs,
 * packing by segments, and the two ways that a block can take. */
#include "conformance.h"

#include <math.h>

/* Enough values for vector code, in which Open MPI would saturate where MPICH wraps. */
static void narrow_sums_agree_and_unsigned_values_have_no_sign(void) {
    enum { COUNT = 1000 };
    uint8_t bytes[COUNT];
    int16_t shorts[COUNT];
    unsigned long longs[COUNT];
    for (int i = 0; i < COUNT; i++) {
        bytes[i] = (uint8_t)i, shorts[i] = (int16_t)(30 * i);
        longs[i] = i % size == rank ? ULONG_MAX - i : 1;
    }
    MPI_Allreduce(MPI_IN_PLACE, bytes, COUNT, MPI_UINT8_T, MPI_SUM, comm);
    MPI_Allreduce(MPI_IN_PLACE, shorts, COUNT, MPI_INT16_T, MPI_SUM, comm);
    MPI_Allreduce(MPI_IN_PLACE, longs, COUNT, MPI_UNSIGNED_LONG, MPI_MAX, comm);
    for (int i = 0; i < COUNT; i++) {
        CHECK_EQ(bytes[i], (uint8_t)(size * i));
        CHECK_EQ(shorts[i], (int16_t)(size * 30 * i));
        CHECK(longs[i] == ULONG_MAX - i);
    }
}

static void check_equals_rank_0s(void *mine, int bytes) {
    void *theirs = rank == 0 ? mine : allocate((size_t)bytes);
    MPI_Bcast(theirs, bytes, MPI_BYTE, 0, comm);
    CHECK_EQ(memcmp(mine, theirs, (size_t)bytes), 0);
    if (rank != 0) free(theirs);
}

/* Two places in four have zeros of either sign, or NaNs that differ from rank to rank. */
static double drawn(int place) {
    int64_t bits = (int64_t)scramble((uint64_t)(place * size + rank));
    if (place % 4 == 0) return bits < 0 ? -0.0 : 0.0;
    if (place % 4 == 1 && bits & 1) return bits < 0 ? -nan("5") : nan("6");
    return (double)bits / 3e15;
}

static void bits_of_complex_long_and_paired_values_agree(void) {
    enum { COUNT = 30001 };
    static double numbers[COUNT][2];
    static long double longs[COUNT];
    static struct {
        double value;
        int index;
    } pairs[COUNT];
    for (int i = 0; i < COUNT; i++) {
        longs[i] = pairs[i].value = numbers[i][0] = drawn(i);
        numbers[i][1] = drawn(i / 4);
        pairs[i].index = rank;
    }
    MPI_Allreduce(MPI_IN_PLACE, numbers, COUNT, MPI_C_DOUBLE_COMPLEX, MPI_PROD, comm);
    MPI_Allreduce(MPI_IN_PLACE, longs, COUNT, MPI_LONG_DOUBLE, MPI_SUM, comm);
    MPI_Allreduce(MPI_IN_PLACE, pairs, COUNT, MPI_DOUBLE_INT, MPI_MINLOC, comm);
    check_equals_rank_0s(numbers, sizeof numbers);
    check_equals_rank_0s(longs, sizeof longs);
    check_equals_rank_0s(pairs, sizeof pairs);
    for (int i = 3; i < COUNT; i += 4) {
        CHECK(pairs[i].index == rank ? pairs[i].value == drawn(i) : pairs[i].value <= drawn(i));
    }
}

enum { UNTOUCHED = -1, PACKED_INTS = 210021 };

/* `length` ints with a gap after each. */
static MPI_Datatype spaced(int length) {
    MPI_Datatype one, all;
    MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), &one);
    MPI_Type_contiguous(length, one, &all);
    MPI_Type_commit(&all);
    MPI_Type_free(&one);
    return all;
}

static int *untouched(int count) {
    return memset(allocate((size_t)count * sizeof(int)), UNTOUCHED, (size_t)count * sizeof(int));
}

static void check_spaced(const int *found, int count) {
    for (int i = 0; i < 2 * count; i++) CHECK_EQ(found[i], i % 2 ? UNTOUCHED : i / 2);
}

static void spread_spaced(MPI_Comm on, int sent_length, int length) {
    MPI_Datatype sent = spaced(sent_length), type = spaced(length);
    int me = rank_in(on), count = PACKED_INTS / length, all = size * PACKED_INTS;
    int *mine = untouched(2 * PACKED_INTS), *whole = untouched(2 * all);
    for (int i = 0; i < PACKED_INTS; i++) mine[2 * i] = me * PACKED_INTS + i;
    MPI_Allgather(mine, PACKED_INTS / sent_length, sent, whole, count, type, on);
    check_spaced(whole, all);
    for (int i = 0; i < all; i++) whole[2 * i] = i / PACKED_INTS == me ? i : UNTOUCHED;
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, whole, count, type, on);
    check_spaced(whole, all);
    MPI_Bcast(mine, me == 0 ? PACKED_INTS / sent_length : count, me == 0 ? sent : type, 0, on);
    check_spaced(mine, PACKED_INTS);
    free(mine);
    free(whole);
    MPI_Type_free(&sent);
    MPI_Type_free(&type);
}

/* Segments end between elements, in some of them, and more than once in one. */
static void elements_lie_across_segments(void) {
    const int lengths[] = {1, 3, PACKED_INTS / 21, PACKED_INTS};
    MPI_Comm mixed = interleaved();
    for (int i = 0; i < COUNT_OF(lengths); i++) {
        spread_spaced(comm, lengths[i], lengths[(i + 1) % COUNT_OF(lengths)]);
        spread_spaced(mixed, lengths[i], lengths[i]);
    }
    MPI_Comm_free(&mixed);
}

enum { BUNDLED = 5, DIRECT = 5000 };

/* `far` gives `given` ints where rank 0 has room for `room`, and all others just as many. */
static int gather_with_room(MPI_Comm on, int given, int room) {
    int *mine = untouched(DIRECT), *all = untouched(size * room);
    for (int i = 0; i < DIRECT; i++) mine[i] = i;
    int code = MPI_Gather(mine, rank == far ? given : room, MPI_INT, all, room, MPI_INT, 0, on);
    for (int i = 0; rank == 0 && i < size * room; i++)
        CHECK_EQ(all[i], i >= far * room + given ? UNTOUCHED : i % room);
    free(mine);
    free(all);
    return code;
}

static void sender_and_receiver_disagree_on_a_blocks_way(void) {
    MPI_Comm quiet;
    MPI_Comm_dup(comm, &quiet);
    MPI_Comm_set_errhandler(quiet, MPI_ERRORS_RETURN);
    CHECK_EQ(gather_with_room(quiet, BUNDLED, DIRECT), MPI_SUCCESS);
    CHECK_EQ(gather_with_room(quiet, 0, DIRECT), MPI_SUCCESS);
    CHECK_CLASS(gather_with_room(quiet, DIRECT, BUNDLED),
                rank == 0 ? MPI_ERR_TRUNCATE : MPI_SUCCESS);
    CHECK_EQ(gather_with_room(quiet, DIRECT, DIRECT), MPI_SUCCESS);
    MPI_Comm_free(&quiet);
}

CONFORMANCE_MAIN("collective_data",
                 GRIDSPAN_CASE(narrow_sums_agree_and_unsigned_values_have_no_sign),
                 GRIDSPAN_CASE(bits_of_complex_long_and_paired_values_agree),
                 CASE(elements_lie_across_segments),
                 GRIDSPAN_CASE(sender_and_receiver_disagree_on_a_blocks_way))
