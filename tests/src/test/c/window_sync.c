/* Windows that span sites: fences, posts, locks and progress. */
#include "window_support.h"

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

CONFORMANCE_MAIN("window_sync", CASE(fences_move_every_size),
                 GRIDSPAN_CASE(put_waits_for_the_targets_fence),
                 GRIDSPAN_CASE(put_waits_for_the_targets_post),
                 GRIDSPAN_CASE(exclusive_locks_exclude),
                 GRIDSPAN_CASE(reader_waits_behind_a_writer),
                 GRIDSPAN_CASE(lock_all_passes_a_writer_once), CASE(nested_locks_keep_their_order),
                 GRIDSPAN_CASE(polling_makes_progress), CASE(window_outlives_its_communicator))
