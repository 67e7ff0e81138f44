/* One-sided communication on windows that span sites. */
#include "conformance.h"

#include <complex.h>

enum { CELLS = MIB, UNTOUCHED = -1 };

static MPI_Win window;
static int *cells;

static void open_window(void) {
    MPI_Win_allocate(CELLS * sizeof(int), sizeof(int), MPI_INFO_NULL, comm, &cells, &window);
    memset(cells, 0, CELLS * sizeof(int));
    MPI_Barrier(comm);
}

static void close_window(void) {
    CHECK_EQ(MPI_Win_free(&window), MPI_SUCCESS);
    CHECK(window == MPI_WIN_NULL);
}

static int put_int(int value, int to, MPI_Aint at) {
    static int values[64], next;
    int *kept = &values[next++ % COUNT_OF(values)];
    *kept = value;
    return MPI_Put(kept, 1, MPI_INT, to, at, 1, MPI_INT, window);
}

static int get_int(int from, MPI_Aint at) {
    int value = UNTOUCHED;
    MPI_Get(&value, 1, MPI_INT, from, at, 1, MPI_INT, window);
    MPI_Win_flush(from, window);
    return value;
}

static MPI_Group group_of(int member) {
    MPI_Group all, one;
    MPI_Win_get_group(window, &all);
    MPI_Group_incl(all, 1, &member, &one);
    MPI_Group_free(&all);
    return one;
}

static void with_group(int (*call)(MPI_Group, int, MPI_Win), int member) {
    MPI_Group group = group_of(member);
    CHECK_EQ(call(group, 0, window), MPI_SUCCESS);
    MPI_Group_free(&group);
}

/* Between sites, a message follows what this rank has issued on the window. */
static void say_issued(int to) {
    MPI_Win_sync(window);
    send_int(0, to, 0, comm);
}

static void hear_issued(int from) {
    receive_int(from, 0, comm);
    for (int i = 0; i < 100; i++) MPI_Win_sync(window);
}

static void fences_move_every_size(void) {
    const int sizes[] = {0, 1, 2049, 32 * KIB - 1, 32 * KIB, 64 * KIB + 1, 3 * MIB};
    open_window();
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        int bytes = sizes[i], to = (rank + i) % size, from = (rank + size - i % size) % size;
        char *data = filled((size_t)bytes, (uint64_t)rank), *back = allocate((size_t)bytes);
        MPI_Win_fence(MPI_MODE_NOPRECEDE, window);
        MPI_Put(data, bytes, MPI_BYTE, to, 1, bytes, MPI_BYTE, window);
        MPI_Win_fence(0, window);
        CHECK(is_filled(cells + 1, (size_t)bytes, (uint64_t)from));
        MPI_Get(back, bytes, MPI_BYTE, to, 1, bytes, MPI_BYTE, window);
        MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
        memset(cells, 0, (size_t)bytes);
        CHECK(is_filled(back, (size_t)bytes, (uint64_t)rank));
        free(data);
        free(back);
    }
    close_window();
}

static void put_waits_for_the_targets_fence(void) {
    open_window();
    if (rank == 0) {
        hear_issued(far);
        CHECK_EQ(cells[0], 0);
    }
    MPI_Win_fence(MPI_MODE_NOPRECEDE, window);
    if (rank == far) {
        put_int(7, 0, 0);
        say_issued(0);
    }
    MPI_Win_fence(0, window);
    CHECK_EQ(cells[0], rank == 0 ? 7 : 0);
    close_window();
}

static void put_waits_for_the_targets_post(void) {
    open_window();
    for (int round = 1; round <= 3; round++) {
        if (rank == far) {
            with_group(MPI_Win_start, 0);
            put_int(round, 0, 0);
            say_issued(0);
            MPI_Win_complete(window);
        } else if (rank == 0) {
            hear_issued(far);
            CHECK_EQ(cells[0], round - 1);
            with_group(MPI_Win_post, far);
            for (int done = 0; !done;) MPI_Win_test(window, &done);
            CHECK_EQ(cells[0], round);
        }
    }
    close_window();
}

static void exclusive_locks_exclude(void) {
    enum { ROUNDS = 20 };
    open_window();
    for (int round = 0; round < ROUNDS; round++) {
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
        if (rank == 0) {
            int seen = cells[0];
            MPI_Win_sync(window);
            cells[0] = seen + 1;
        } else {
            put_int(get_int(0, 0) + 1, 0, 0);
        }
        MPI_Win_unlock(0, window);
    }
    MPI_Barrier(comm);
    MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, window);
    CHECK_EQ(get_int(0, 0), ROUNDS * size);
    MPI_Win_unlock(0, window);
    close_window();
}

/* Rank 0 holds a shared lock on itself, and `far` waits behind it to write 1. */
static void queue_a_writer(void) {
    open_window();
    if (rank == 0) MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, window);
    MPI_Barrier(comm);
    if (rank == far) {
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
        put_int(1, 0, 0);
        say_issued(0);
        MPI_Win_unlock(0, window);
    } else if (rank == 0) {
        hear_issued(far);
        send_int(0, far - 1, 0, comm);
    } else if (rank == far - 1) {
        receive_int(0, 0, comm);
    }
}

static void read_what_the_writer_wrote(void) {
    int value = UNTOUCHED;
    MPI_Get(&value, 1, MPI_INT, 0, 0, 1, MPI_INT, window);
    say_issued(0);
    MPI_Win_flush(0, window);
    CHECK_EQ(value, 1);
}

static void let_the_writer_in(void) {
    hear_issued(far - 1);
    CHECK_EQ(cells[0], 0);
    MPI_Win_unlock(0, window);
}

static void reader_waits_behind_a_writer(void) {
    queue_a_writer();
    if (rank == 0) let_the_writer_in();
    if (rank == far - 1) {
        MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, window);
        read_what_the_writer_wrote();
        MPI_Win_unlock(0, window);
    }
    close_window();
}

static void lock_all_passes_a_writer_once(void) {
    queue_a_writer();
    if (rank == 0) let_the_writer_in();
    if (rank == far - 1) {
        MPI_Win_lock_all(0, window);
        CHECK_EQ(get_int(0, 0), 0);
        MPI_Win_unlock_all(window);
        MPI_Win_lock_all(0, window);
        read_what_the_writer_wrote();
        MPI_Win_unlock_all(window);
    }
    close_window();
}

/* Each site is nearer to one of the two locks. */
static void nested_locks_keep_their_order(void) {
    open_window();
    for (int round = 0; round < 20; round++) {
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, far, 0, window);
        int debit = get_int(far, 0), credit = get_int(0, 0);
        CHECK_EQ(credit + debit, 0);
        put_int(credit + 1, 0, 0);
        put_int(debit - 1, far, 0);
        MPI_Win_unlock(far, window);
        MPI_Win_unlock(0, window);
    }
    close_window();
}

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

static void look_again(int way) {
    if (way == 0) MPI_Win_sync(window);
    if (way == 1) MPI_Win_flush(0, window);
    if (way == 2) MPI_Win_flush_local_all(window);
    if (way == 3) {
        MPI_Win_unlock(0, window);
        MPI_Win_lock(MPI_LOCK_SHARED, 0, MPI_MODE_NOCHECK, window);
    }
}

/* Neither side flushes what it has put. */
static void polling_makes_progress(void) {
    open_window();
    MPI_Win_lock(MPI_LOCK_SHARED, 0, MPI_MODE_NOCHECK, window);
    for (int way = 0; way < 4; way++) {
        if (rank == far) put_int(1, 0, way);
        while (rank == 0 && !((volatile int *)cells)[way]) look_again(way);
        MPI_Barrier(comm);
    }
    MPI_Win_unlock(0, window);
    close_window();
}

static MPI_Aint address_at(int owner, const void *memory) {
    MPI_Aint address;
    MPI_Get_address(memory, &address);
    MPI_Bcast(&address, 1, MPI_AINT, owner, comm);
    return address;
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

static void overstep_attachment(int to, MPI_Aint start, int attached, int bytes) {
    char *data = filled((size_t)bytes, 1);
    MPI_Aint at = start + attached - bytes + 1;
    MPI_Request request;
    MPI_Win_lock(MPI_LOCK_SHARED, to, 0, window);
    MPI_Put(data, bytes, MPI_BYTE, to, at, bytes, MPI_BYTE, window);
    CHECK_CLASS(MPI_Win_flush(to, window), MPI_ERR_RMA_RANGE);
    MPI_Rget(data, bytes, MPI_BYTE, to, at, bytes, MPI_BYTE, window, &request);
    CHECK_CLASS(MPI_Wait(&request, NO_STATUS), MPI_ERR_RMA_RANGE);
    CHECK_EQ(MPI_Win_flush(to, window), MPI_SUCCESS);
    MPI_Get(data, bytes, MPI_BYTE, to, start - 1, bytes, MPI_BYTE, window);
    CHECK_CLASS(MPI_Win_unlock(to, window), MPI_ERR_RMA_RANGE);
    CHECK(is_filled(data, (size_t)bytes, 1));
    free(data);
}

static void dynamic_windows_guard_their_memory(void) {
    enum { ATTACHED = 100 * KIB };
    char *memory = filled(3 * ATTACHED, 2);
    MPI_Win_create_dynamic(MPI_INFO_NULL, comm, &window);
    MPI_Win_set_errhandler(window, MPI_ERRORS_RETURN);
    MPI_Win_attach(window, memory + ATTACHED, ATTACHED);
    CHECK_CLASS(MPI_Win_attach(window, memory, ATTACHED + 1), MPI_ERR_RMA_ATTACH);
    CHECK_CLASS(MPI_Win_detach(window, memory), MPI_ERR_RMA_RANGE);
    MPI_Aint start = address_at(0, memory + ATTACHED);
    overstep_attachment(0, start, ATTACHED, 8);
    overstep_attachment(0, start, ATTACHED, ATTACHED);
    MPI_Barrier(comm);
    CHECK_EQ(MPI_Win_detach(window, memory + ATTACHED), MPI_SUCCESS);
    MPI_Win_fence(0, window);
    put_int(1, 0, start);
    CHECK_CLASS(MPI_Win_fence(0, window), MPI_ERR_RMA_RANGE);
    close_window();
    CHECK(is_filled(memory, 3 * ATTACHED, 2));
    free(memory);
}

static void ranges_follow_the_targets_size_and_unit(void) {
    int memory[MAX_RANKS + 2] = {0}, two[2] = {0};
    MPI_Datatype backwards;
    MPI_Type_vector(2, 1, -1, MPI_INT, &backwards);
    MPI_Type_commit(&backwards);
    MPI_Win_create(memory, rank * (MPI_Aint)sizeof(int), rank == far ? 1 : sizeof(int),
                   MPI_INFO_NULL, comm, &window);
    MPI_Win_set_errhandler(window, MPI_ERRORS_RETURN);
    MPI_Win_fence(0, window);
    MPI_Aint last = (far - 1) * (MPI_Aint)sizeof(int);
    CHECK_CLASS(put_int(1, 0, 0), MPI_ERR_RMA_RANGE);
    CHECK_CLASS(put_int(1, near, 1), MPI_ERR_RMA_RANGE);
    CHECK_CLASS(put_int(1, near, (MPI_Aint)1 << 62), MPI_ERR_RMA_RANGE);
    CHECK_CLASS(put_int(1, far, last + 1), MPI_ERR_RMA_RANGE);
    CHECK_CLASS(put_int(1, far, -1), MPI_ERR_DISP);
    CHECK_CLASS(MPI_Get(two, 2, MPI_INT, far, 3, 1, backwards, window), MPI_ERR_RMA_RANGE);
    CHECK_EQ(MPI_Get(two, 2, MPI_INT, far, 4, 1, backwards, window), MPI_SUCCESS);
    CHECK_EQ(MPI_Put(NULL, 0, MPI_INT, 0, 0, 0, MPI_INT, window), MPI_SUCCESS);
    if (rank == 0) CHECK_EQ(put_int(9, far, last), MPI_SUCCESS);
    CHECK_EQ(MPI_Win_fence(0, window), MPI_SUCCESS);
    for (int i = 0; i < COUNT_OF(memory); i++)
        CHECK_EQ(memory[i], rank == far && i == far - 1 ? 9 : 0);
    MPI_Type_free(&backwards);
    close_window();
}

static void wrong_synchronisation(void) {
    int flag;
    MPI_Request request;
    open_window();
    MPI_Win_set_errhandler(window, MPI_ERRORS_RETURN);
    CHECK_CLASS(put_int(1, far, 0), MPI_ERR_RMA_SYNC);
    CHECK_CLASS(MPI_Win_unlock(far, window), MPI_ERR_RMA_SYNC);
    CHECK_CLASS(MPI_Win_unlock_all(window), MPI_ERR_RMA_SYNC);
    CHECK_CLASS(MPI_Win_flush(far, window), MPI_ERR_RMA_SYNC);
    CHECK_CLASS(MPI_Win_flush_local_all(window), MPI_ERR_RMA_SYNC);
    CHECK_CLASS(MPI_Win_complete(window), MPI_ERR_RMA_SYNC);
    CHECK_CLASS(MPI_Win_wait(window), MPI_ERR_RMA_SYNC);
    CHECK_CLASS(MPI_Win_test(window, &flag), MPI_ERR_RMA_SYNC);

    MPI_Win_lock(MPI_LOCK_SHARED, far, 0, window);
    CHECK_CLASS(MPI_Win_lock(MPI_LOCK_SHARED, far, 0, window), MPI_ERR_RMA_SYNC);
    CHECK_CLASS(put_int(1, 0, 0), MPI_ERR_RMA_SYNC);
    CHECK_CLASS(MPI_Win_lock_all(0, window), MPI_ERR_RMA_SYNC);
    CHECK_CLASS(MPI_Win_fence(0, window), MPI_ERR_RMA_SYNC);
    CHECK_CLASS(MPI_Win_start(MPI_GROUP_EMPTY, 0, window), MPI_ERR_RMA_SYNC);
    CHECK_CLASS(MPI_Win_free(&window), MPI_ERR_RMA_SYNC);
    CHECK_EQ(MPI_Win_unlock(far, window), MPI_SUCCESS);

    MPI_Win_post(MPI_GROUP_EMPTY, 0, window);
    MPI_Win_start(MPI_GROUP_EMPTY, 0, window);
    CHECK_CLASS(MPI_Win_post(MPI_GROUP_EMPTY, 0, window), MPI_ERR_RMA_SYNC);
    CHECK_CLASS(put_int(1, far, 0), MPI_ERR_RMA_SYNC);
    CHECK_EQ(MPI_Win_complete(window), MPI_SUCCESS);
    CHECK_EQ(MPI_Win_wait(window), MPI_SUCCESS);

    MPI_Win_fence(0, window);
    CHECK_CLASS(MPI_Rget(&flag, 1, MPI_INT, far, 0, 1, MPI_INT, window, &request),
                MPI_ERR_RMA_SYNC);
    put_int(1, far, rank);
    CHECK_CLASS(MPI_Win_lock(MPI_LOCK_SHARED, far, 0, window), MPI_ERR_RMA_SYNC);
    CHECK_CLASS(MPI_Win_fence(MPI_MODE_NOPRECEDE, window), MPI_ERR_RMA_SYNC);
    CHECK_EQ(MPI_Win_fence(MPI_MODE_NOSUCCEED, window), MPI_SUCCESS);
    CHECK_CLASS(put_int(1, far, 0), MPI_ERR_RMA_SYNC);
    close_window();
}

static int accumulate_one(MPI_Datatype type, MPI_Op op) {
    static const double zeros[2];
    return MPI_Accumulate(zeros, 1, type, far, 0, 1, type, op, window);
}

static void keep_left(void *left, void *right, int *count, MPI_Datatype *type) {
    (void)left, (void)right, (void)count, (void)type;
}

static void wrong_arguments(void) {
    double value[2] = {0};
    MPI_Op own;
    MPI_Datatype mixed;
    MPI_Op_create(keep_left, 0, &own);
    MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 8},
                           (MPI_Datatype[]){MPI_DOUBLE, MPI_LONG}, &mixed);
    MPI_Type_commit(&mixed);
    open_window();
    MPI_Win_set_errhandler(window, MPI_ERRORS_RETURN);
    CHECK_CLASS(MPI_Win_lock(-5, far, 0, window), MPI_ERR_LOCKTYPE);
    CHECK_CLASS(MPI_Win_lock(MPI_LOCK_SHARED, size, 0, window), MPI_ERR_RANK);
    CHECK_CLASS(MPI_Win_lock_all(MPI_MODE_NOPUT, window), MPI_ERR_ASSERT);
    CHECK_CLASS(MPI_Win_fence(MPI_MODE_NOCHECK, window), MPI_ERR_ASSERT);
    CHECK_CLASS(MPI_Win_post(MPI_GROUP_NULL, 0, window), MPI_ERR_GROUP);
    CHECK_CLASS(MPI_Win_attach(window, value, 8), MPI_ERR_RMA_FLAVOR);
    MPI_Win_lock_all(0, window);
    CHECK_CLASS(put_int(1, size, 0), MPI_ERR_RANK);
    CHECK_CLASS(MPI_Put(value, -1, MPI_INT, far, 0, 1, MPI_INT, window), MPI_ERR_COUNT);
    CHECK_CLASS(MPI_Put(value, 1, MPI_INT, far, 0, 1, MPI_DATATYPE_NULL, window), MPI_ERR_TYPE);
    CHECK_CLASS(MPI_Put(value, 2, MPI_INT, far, 0, 1, MPI_INT, window), MPI_ERR_TRUNCATE);
    CHECK_CLASS(MPI_Get(value, 1, MPI_INT, far, 0, 2, MPI_INT, window), MPI_ERR_TRUNCATE);
    CHECK_CLASS(accumulate_one(MPI_INT, own), MPI_ERR_OP);
    CHECK_CLASS(accumulate_one(MPI_INT, MPI_NO_OP), MPI_ERR_OP);
    CHECK_CLASS(accumulate_one(MPI_INT, MPI_OP_NULL), MPI_ERR_OP);
    CHECK_CLASS(accumulate_one(MPI_INT, MPI_MAXLOC), MPI_ERR_OP);
    CHECK_CLASS(accumulate_one(MPI_DOUBLE, MPI_BAND), MPI_ERR_OP);
    CHECK_CLASS(accumulate_one(mixed, MPI_SUM), MPI_ERR_TYPE);
    CHECK_CLASS(MPI_Compare_and_swap(value, value, value + 1, MPI_DOUBLE, far, 0, window),
                MPI_ERR_TYPE);
    CHECK_EQ(MPI_Win_unlock_all(window), MPI_SUCCESS);
    MPI_Type_free(&mixed);
    MPI_Op_free(&own);
    close_window();
}

static void windows_that_cannot_be_made(void) {
    MPI_Comm quiet;
    MPI_Comm_dup(comm, &quiet);
    MPI_Comm_set_errhandler(quiet, MPI_ERRORS_RETURN);
    CHECK_CLASS(MPI_Win_create(cells, -1, 1, MPI_INFO_NULL, quiet, &window), MPI_ERR_SIZE);
    CHECK_CLASS(MPI_Win_create(cells, 0, 0, MPI_INFO_NULL, quiet, &window), MPI_ERR_DISP);
    CHECK_CLASS(MPI_Win_allocate_shared(8, 1, MPI_INFO_NULL, quiet, &cells, &window),
                MPI_ERR_RMA_SHARED);
#ifndef __SANITIZE_ADDRESS__
    MPI_Aint bytes = rank == far ? (MPI_Aint)1 << 62 : 8;
    CHECK_CLASS(MPI_Win_allocate(bytes, 1, MPI_INFO_NULL, quiet, &cells, &window), MPI_ERR_NO_MEM);
#endif
    MPI_Comm_free(&quiet);
}

static void *attribute(int key) {
    void *value;
    int found;
    MPI_Win_get_attr(window, key, &value, &found);
    CHECK(found);
    return value;
}

static int deletions, handled_class;

static int count_deletion(MPI_Win deleted, int key, void *value, void *state) {
    (void)key, (void)state;
    MPI_Aint *bytes;
    int found;
    MPI_Win_get_attr(deleted, MPI_WIN_SIZE, &bytes, &found);
    deletions += value == &deletions && *bytes == CELLS * sizeof(int);
    return MPI_SUCCESS;
}

static void attributes_name_and_hints(void) {
    int key, length, found, unit;
    char text[MPI_MAX_OBJECT_NAME];
    open_window();
    CHECK(attribute(MPI_WIN_BASE) == cells);
    CHECK_EQ(*(MPI_Aint *)attribute(MPI_WIN_SIZE), CELLS * sizeof(int));
    CHECK_EQ(*(int *)attribute(MPI_WIN_DISP_UNIT), sizeof(int));
    CHECK_EQ(*(int *)attribute(MPI_WIN_CREATE_FLAVOR), MPI_WIN_FLAVOR_ALLOCATE);
    CHECK_EQ(*(int *)attribute(MPI_WIN_MODEL), MPI_WIN_UNIFIED);
    MPI_Win_create_keyval(MPI_WIN_NULL_COPY_FN, count_deletion, &key, NULL);
    MPI_Win_set_attr(window, key, &deletions);
    CHECK(attribute(key) == &deletions);
    MPI_Win_set_name(window, "halo");
    MPI_Win_get_name(MPI_Win_f2c(MPI_Win_c2f(window)), text, &length);
    CHECK(strcmp(text, "halo") == 0);

    MPI_Info given, used;
    MPI_Info_create(&given);
    MPI_Info_set(given, "accumulate_ordering", "none");
    MPI_Win_set_info(window, given);
    MPI_Win_get_info(window, &used);
    MPI_Info_get(used, "accumulate_ordering", sizeof text - 1, text, &found);
    CHECK(found && strcmp(text, "none") == 0);
    MPI_Info_free(&given);
    MPI_Info_free(&used);

    MPI_Aint bytes;
    void *base;
    MPI_Win_shared_query(window, far, &bytes, &unit, &base);
    CHECK_EQ(bytes, rank == far ? CELLS * sizeof(int) : 0);
    deletions = 0;
    close_window();
    CHECK_EQ(deletions, 1);
    MPI_Win_free_keyval(&key);
}

static void note_class(MPI_Win *failed, int *code, ...) {
    handled_class = *failed == window ? *code : MPI_SUCCESS;
}

static void error_handlers(void) {
    MPI_Errhandler handler;
    open_window();
    MPI_Win_get_errhandler(window, &handler);
    CHECK(handler == MPI_ERRORS_ARE_FATAL);
    MPI_Errhandler_free(&handler);
    MPI_Win_create_errhandler(note_class, &handler);
    MPI_Win_set_errhandler(window, handler);
    MPI_Errhandler_free(&handler);
    put_int(1, size, 0);
    CHECK_CLASS(handled_class, MPI_ERR_RANK);
    MPI_Win_call_errhandler(window, MPI_ERR_OTHER);
    CHECK_CLASS(handled_class, MPI_ERR_OTHER);
    close_window();
}

static void window_outlives_its_communicator(void) {
    int memory = UNTOUCHED;
    MPI_Comm mixed = interleaved();
    int me = rank_in(mixed);
    MPI_Win_create(&memory, sizeof memory, 1, MPI_INFO_NULL, mixed, &window);
    MPI_Comm_free(&mixed);
    with_group(MPI_Win_post, (me + size - 1) % size);
    with_group(MPI_Win_start, (me + 1) % size);
    put_int(me, (me + 1) % size, 0);
    MPI_Win_complete(window);
    MPI_Win_wait(window);
    CHECK_EQ(memory, (me + size - 1) % size);
    close_window();
}

CONFORMANCE_MAIN(
    "windows", CASE(fences_move_every_size), GRIDSPAN_CASE(put_waits_for_the_targets_fence),
    GRIDSPAN_CASE(put_waits_for_the_targets_post), GRIDSPAN_CASE(exclusive_locks_exclude),
    GRIDSPAN_CASE(reader_waits_behind_a_writer), GRIDSPAN_CASE(lock_all_passes_a_writer_once),
    CASE(nested_locks_keep_their_order), CASE(atomics_have_one_arbiter),
    CASE(small_accumulate_follows_a_large_one), GRIDSPAN_CASE(operations_on_each_kind_of_type),
    CASE(many_pairs_are_cut_between_values), CASE(types_come_and_go),
    CASE(requests_complete_singly), GRIDSPAN_CASE(polling_makes_progress),
    CASE(bottom_reaches_separate_attachments), GRIDSPAN_CASE(dynamic_windows_guard_their_memory),
    GRIDSPAN_CASE(ranges_follow_the_targets_size_and_unit), GRIDSPAN_CASE(wrong_synchronisation),
    GRIDSPAN_CASE(wrong_arguments), GRIDSPAN_CASE(windows_that_cannot_be_made),
    GRIDSPAN_CASE(attributes_name_and_hints), CASE(error_handlers),
    CASE(window_outlives_its_communicator))
