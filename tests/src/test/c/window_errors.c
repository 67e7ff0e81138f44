/* Windows that span sites: errors, their handlers, and attributes. */
#include "window_support.h"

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

CONFORMANCE_MAIN("window_errors", GRIDSPAN_CASE(dynamic_windows_guard_their_memory),
                 GRIDSPAN_CASE(ranges_follow_the_targets_size_and_unit),
                 GRIDSPAN_CASE(wrong_synchronisation), GRIDSPAN_CASE(wrong_arguments),
                 GRIDSPAN_CASE(windows_that_cannot_be_made),
                 GRIDSPAN_CASE(attributes_name_and_hints), CASE(error_handlers))
