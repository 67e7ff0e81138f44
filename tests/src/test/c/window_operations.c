/* Windows that span sites: atomics, operations, datatypes and requests. */
#include "window_support.h"

#include <complex.h>

static void atomics_have_one_arbiter(void) {
    enum { DRAWS = 3000 };
    int *tickets = allocate(DRAWS * sizeof(int)), one = 1, zero = 0, mine = rank + 1, before;
    open_window();
    MPI_Win_lock_all(0, window);
    for (int i = 0; i < DRAWS; i++)
        MPI_Fetch_and_op(&one, &tickets[i], MPI_INT, far, 0, MPI_SUM, window);
    MPI_Compare_and_swap(&mine, &zero, &before, MPI_INT, 0, 0, window);
    MPI_Win_flush_local_all(window);
    for (int i = 0; i < DRAWS; i++) {
        CHECK(i == 0 || tickets[i] > tickets[i - 1]);
        MPI_Accumulate(&one, 1, MPI_INT, near, tickets[i], 1, MPI_INT, MPI_SUM, window);
    }
    MPI_Win_unlock_all(window);
    CHECK_EQ(sum_over(comm, before == 0), 1);
    for (int i = 0; rank == near && i <= DRAWS * size; i++) CHECK_EQ(cells[i], i < DRAWS * size);
    free(tickets);
    close_window();
}

static void small_accumulate_follows_a_large_one(void) {
    int *large = allocate(CELLS * sizeof(int)), small = 5, seen;
    for (int i = 0; i < CELLS; i++) large[i] = i;
    open_window();
    const int targets[] = {0, near, far};
    for (int i = 0; rank == 0 && i < COUNT_OF(targets); i++) {
        int to = targets[i];
        MPI_Win_lock(MPI_LOCK_SHARED, to, 0, window);
        for (int again = 0; again < 6; again++)
            MPI_Accumulate(large, CELLS, MPI_INT, to, 0, CELLS, MPI_INT, MPI_REPLACE, window);
        MPI_Fetch_and_op(&small, &seen, MPI_INT, to, CELLS - 1, MPI_REPLACE, window);
        MPI_Win_flush_local(to, window);
        CHECK_EQ(seen, CELLS - 1);
        CHECK_EQ(get_int(to, CELLS - 1), small);
        MPI_Win_unlock(to, window);
    }
    free(large);
    close_window();
}

/* The value lies at an odd address of the target. */
static void combine_at_far(MPI_Datatype type, MPI_Op op, const void *first, const void *second,
                           void *result) {
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, far, 0, window);
    MPI_Accumulate(first, 1, type, far, 1, 1, type, MPI_REPLACE, window);
    MPI_Accumulate(second, 1, type, far, 1, 1, type, op, window);
    MPI_Get_accumulate(NULL, 0, MPI_DATATYPE_NULL, result, 1, type, far, 1, 1, type, MPI_NO_OP,
                       window);
    MPI_Win_unlock(far, window);
}

#define CHECK_COMBINES(c_type, type, op, first, second, expected)                                  \
    do {                                                                                           \
        c_type values[3] = {first, second, 0};                                                     \
        combine_at_far(type, op, &values[0], &values[1], &values[2]);                              \
        CHECK(values[2] == (c_type)(expected));                                                    \
    } while (0)

#define CHECK_LOCATES(value_type, index_type, type)                                                \
    do {                                                                                           \
        struct {                                                                                   \
            value_type value;                                                                      \
            index_type index;                                                                      \
        } low = {-3, 9}, high = {4, 8}, tie = {4, 2}, found;                                       \
        combine_at_far(type, MPI_MINLOC, &high, &low, &found);                                     \
        CHECK(found.value == -3 && found.index == 9);                                              \
        combine_at_far(type, MPI_MAXLOC, &high, &tie, &found);                                     \
        CHECK(found.value == 4 && found.index == 2);                                               \
        combine_at_far(type, MPI_MAXLOC, &high, &low, &found);                                     \
        CHECK(found.value == 4 && found.index == 8);                                               \
    } while (0)

static void operations_on_each_kind_of_type(void) {
    char memory[64];
    MPI_Win_create(memory, sizeof memory, 1, MPI_INFO_NULL, comm, &window);
    if (rank == 0) {
        MPI_Datatype selected;
        MPI_Type_create_f90_real(12, MPI_UNDEFINED, &selected);
        CHECK_COMBINES(uint8_t, MPI_UINT8_T, MPI_SUM, 200, 100, 44);
        CHECK_COMBINES(short, MPI_SHORT, MPI_MIN, 3, -4, -4);
        CHECK_COMBINES(unsigned long, MPI_UNSIGNED_LONG, MPI_MAX, 1, ULONG_MAX, ULONG_MAX);
        CHECK_COMBINES(long, MPI_LONG, MPI_PROD, 1L << 40, -3, -3 * (1L << 40));
        CHECK_COMBINES(int, MPI_INT, MPI_LAND, 2, 4, 1);
        CHECK_COMBINES(int, MPI_INT, MPI_LXOR, 2, 4, 0);
        CHECK_COMBINES(_Bool, MPI_C_BOOL, MPI_LOR, 0, 1, 1);
        CHECK_COMBINES(uint8_t, MPI_BYTE, MPI_BXOR, 6, 3, 5);
        CHECK_COMBINES(unsigned, MPI_UNSIGNED, MPI_BAND, 6, 3, 2);
        CHECK_COMBINES(MPI_Aint, MPI_AINT, MPI_BOR, 6, 3, 7);
        CHECK_COMBINES(float, MPI_FLOAT, MPI_MAX, -1.5f, 2.5f, 2.5f);
        CHECK_COMBINES(long double, MPI_LONG_DOUBLE, MPI_SUM, 1, 0x1p-60L, 1 + 0x1p-60L);
        CHECK_COMBINES(double complex, MPI_C_DOUBLE_COMPLEX, MPI_PROD, 1 + 2 * I, 3 + I, 1 + 7 * I);
        CHECK_COMBINES(float complex, MPI_COMPLEX, MPI_SUM, 1 + 2 * I, 3 + I, 4 + 3 * I);
        CHECK_COMBINES(MPI_Fint, MPI_INTEGER, MPI_SUM, 5, -7, -2);
        CHECK_COMBINES(double, MPI_DOUBLE_PRECISION, MPI_PROD, 1.5, 4, 6);
        CHECK_COMBINES(double, selected, MPI_SUM, 1.5, 4, 5.5);
        CHECK_COMBINES(wchar_t, MPI_WCHAR, MPI_REPLACE, L'a', L'b', L'b');
        CHECK_LOCATES(short, int, MPI_SHORT_INT);
        CHECK_LOCATES(int, int, MPI_2INT);
        CHECK_LOCATES(long, int, MPI_LONG_INT);
        CHECK_LOCATES(float, int, MPI_FLOAT_INT);
        CHECK_LOCATES(double, int, MPI_DOUBLE_INT);
        CHECK_LOCATES(long double, int, MPI_LONG_DOUBLE_INT);
        CHECK_LOCATES(double, double, MPI_2DOUBLE_PRECISION);
    }
    close_window();
}

/* Twelve packed bytes do not divide a batch. */
static void many_pairs_are_cut_between_values(void) {
    enum { PAIRS = 30000 };
    struct {
        double value;
        int index;
    } *mine = allocate(PAIRS * sizeof *mine), *best;
    open_window();
    for (int i = 0; i < PAIRS; i++)
        mine[i].value = i % size == rank ? i + 1 : 0.5, mine[i].index = rank;
    MPI_Win_fence(0, window);
    MPI_Accumulate(mine, PAIRS, MPI_DOUBLE_INT, 0, 0, PAIRS, MPI_DOUBLE_INT, MPI_MAXLOC, window);
    MPI_Win_fence(0, window);
    best = (void *)cells;
    for (int i = 0; rank == 0 && i < PAIRS; i++)
        CHECK(best[i].value == i + 1 && best[i].index == i % size);
    free(mine);
    close_window();
}

/* More types than a target keeps, each freed at once, so that handles are reused. */
static void types_come_and_go(void) {
    enum { TYPES = 200 };
    int values[TYPES][2];
    open_window();
    MPI_Win_fence(0, window);
    for (int i = 0; rank == 0 && i < TYPES; i++) {
        MPI_Datatype apart;
        MPI_Type_vector(2, 1, 2 * (TYPES - i) - 1, MPI_INT, &apart);
        MPI_Type_commit(&apart);
        values[i][0] = i;
        values[i][1] = 2 * TYPES - 1 - i;
        MPI_Put(values[i], 2, MPI_INT, far, i, 1, apart, window);
        MPI_Type_free(&apart);
    }
    MPI_Win_fence(0, window);
    for (int i = 0; rank == far && i < 2 * TYPES; i++) CHECK_EQ(cells[i], i);
    close_window();
}

static void requests_complete_singly(void) {
    enum { LARGE = 100 * KIB };
    int *data = filled(LARGE * sizeof(int), 3), *back = allocate(LARGE * sizeof(int));
    int to = (rank + 2) % size, one = 1, before = UNTOUCHED;
    MPI_Request requests[3];
    open_window();
    MPI_Win_lock_all(0, window);
    MPI_Rput(data, LARGE, MPI_INT, to, 1, LARGE, MPI_INT, window, &requests[0]);
    MPI_Raccumulate(&one, 1, MPI_INT, to, 0, 1, MPI_INT, MPI_SUM, window, &requests[1]);
    MPI_Rget(back, 1, MPI_INT, MPI_PROC_NULL, 0, 1, MPI_INT, window, &requests[2]);
    MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
    memset(data, 0, LARGE * sizeof(int));
    MPI_Win_flush(to, window);
    MPI_Rget_accumulate(&one, 1, MPI_INT, &before, 1, MPI_INT, to, 0, 1, MPI_INT, MPI_SUM, window,
                        &requests[0]);
    while (!is_complete(&requests[0])) {
    }
    CHECK_EQ(before, 1);
    MPI_Rget(back, LARGE, MPI_INT, to, 1, LARGE, MPI_INT, window, &requests[0]);
    MPI_Win_unlock_all(window);
    close_window();
    CHECK_EQ(MPI_Wait(&requests[0], NO_STATUS), MPI_SUCCESS);
    CHECK(is_filled(back, LARGE * sizeof(int), 3));
    free(data);
    free(back);
}

static void bottom_reaches_separate_attachments(void) {
    int memory[3] = {0}, first = 11, second = 22;
    MPI_Win_create_dynamic(MPI_INFO_NULL, comm, &window);
    MPI_Win_attach(window, &memory[0], sizeof(int));
    MPI_Win_attach(window, &memory[2], sizeof(int));
    MPI_Aint there[] = {address_at(far, &memory[2]), address_at(far, &memory[0])};
    MPI_Aint here[] = {address_at(0, &first), address_at(0, &second)};
    MPI_Datatype remote, local;
    MPI_Type_create_hindexed_block(2, 1, there, MPI_INT, &remote);
    MPI_Type_create_hindexed_block(2, 1, here, MPI_INT, &local);
    MPI_Type_commit(&remote);
    MPI_Type_commit(&local);
    MPI_Win_fence(0, window);
    if (rank == 0) MPI_Put(MPI_BOTTOM, 1, local, far, 0, 1, remote, window);
    MPI_Win_fence(0, window);
    CHECK(rank != far || (memory[0] == 22 && memory[1] == 0 && memory[2] == 11));
    MPI_Type_free(&remote);
    MPI_Type_free(&local);
    close_window();
}

CONFORMANCE_MAIN("window_operations", CASE(atomics_have_one_arbiter),
                 CASE(small_accumulate_follows_a_large_one),
                 GRIDSPAN_CASE(operations_on_each_kind_of_type),
                 CASE(many_pairs_are_cut_between_values), CASE(types_come_and_go),
                 CASE(requests_complete_singly), CASE(bottom_reaches_separate_attachments))
