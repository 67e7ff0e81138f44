/* file_calls SITE: what each call of MPI-IO does on a file of all ranks, in each mode. Sites a and
 * b have two ranks each, and a folder each. At a, `inside/out` and `leak` are links that lead out
 * of that folder, and ../exported is exported. */
#include <sys/stat.h>
#include <unistd.h>

#include "file_support.h"

#define SCRATCH (NEW_FILE | MPI_MODE_DELETE_ON_CLOSE)
#define IGNORED MPI_STATUS_IGNORE

static const char *site, *mode;

static int is_here(const char *name) { return access(name, F_OK) == 0; }
static int is_at(const char *name) { return strcmp(site, name) == 0; }

static int read_int(MPI_File file, MPI_Offset at) {
    int value = -1;
    OK(MPI_File_read_at(file, at * 4, &value, 1, MPI_INT, IGNORED));
    return value;
}

static void write_int(MPI_File file, MPI_Offset at, int value) {
    OK(MPI_File_write_at(file, at * 4, &value, 1, MPI_INT, IGNORED));
}

static void shared_pointer(void) {
    enum { EACH = 20 };
    MPI_File file = open_file("shared", SCRATCH, mode);
    OK(MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "native", MPI_INFO_NULL));
    for (int i = 0; i < EACH; i++)
        OK(MPI_File_write_shared(file, (int[]){rank * EACH + i}, 1, MPI_INT, IGNORED));
    OK(MPI_File_write_ordered(file, (int[]){-rank, -rank, -rank}, rank, MPI_INT, IGNORED));
    sync_barrier_sync(file);
    MPI_Offset position;
    OK(MPI_File_get_position_shared(file, &position));
    CHECK_EQ(position, 4 * EACH + 6);
    int all[4 * EACH + 6], next[4] = {0}, own[3] = {0};
    OK(MPI_File_read_at(file, 0, all, COUNT_OF(all), MPI_INT, IGNORED));
    for (int i = 0; i < 4 * EACH; i++) CHECK_EQ(all[i] % EACH, next[all[i] / EACH]++);
    CHECK(memcmp(all + 4 * EACH, (int[]){-1, -2, -2, -3, -3, -3}, 6 * sizeof(int)) == 0);
    OK(MPI_File_seek_shared(file, -6, MPI_SEEK_END));
    OK(MPI_File_read_ordered_begin(file, own, rank, MPI_INT));
    OK(MPI_File_read_ordered_end(file, own, IGNORED));
    CHECK_EQ(own[0], -rank);
    OK(MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "native", MPI_INFO_NULL));
    OK(MPI_File_get_position_shared(file, &position));
    CHECK_EQ(position, 0);
    OK(MPI_File_close(&file));
}

static void sizes_and_appending(void) {
    MPI_File file = open_file("sized", NEW_FILE | MPI_MODE_EXCL, mode);
    write_int(file, 100 + rank, 7);
    sync_barrier_sync(file);
    CHECK_EQ(read_int(file, 103), 7);
    OK(MPI_File_set_size(file, 402));
    CHECK_EQ(size_of_file(file), 402);
    MPI_Status status;
    OK(MPI_File_read_at(file, 396, (char[16]){0}, 16, MPI_BYTE, &status));
    CHECK_EQ(count_of(&status, MPI_BYTE), 6);
    OK(MPI_File_preallocate(file, 8));
    OK(MPI_File_preallocate(file, 1000));
    CHECK_EQ(read_int(file, 103), 0);
    OK(MPI_File_close(&file));

    file = open_file("sized", MPI_MODE_WRONLY | MPI_MODE_APPEND | MPI_MODE_DELETE_ON_CLOSE, mode);
    MPI_Offset position;
    OK(MPI_File_get_position(file, &position));
    CHECK_EQ(position, 1000);
    OK(MPI_File_write_ordered(file, &rank, 1, MPI_INT, IGNORED));
    sync_barrier_sync(file);
    CHECK_EQ(size_of_file(file), 1016);
    CHECK_EQ(is_here("sized"), is_at("a"));
    OK(MPI_File_close(&file));
    CHECK(!is_here("sized"));
}

/* The ranks write the same bytes, through a view with gaps and over several frames. */
static void atomic_mode(void) {
    enum { COUNT = 100000 };
    MPI_File file = open_file("atomic", SCRATCH, mode);
    MPI_Datatype pieces;
    MPI_Type_vector(COUNT / 500, 500, 501, MPI_INT, &pieces);
    MPI_Type_commit(&pieces);
    OK(MPI_File_set_view(file, 0, MPI_INT, pieces, "native", MPI_INFO_NULL));
    OK(MPI_File_set_atomicity(file, 1));
    int *values = allocate(COUNT * sizeof(int));
    for (int round = 0; round < 5; round++) {
        for (int i = 0; i < COUNT; i++) values[i] = round * size + rank;
        OK(MPI_File_write_at(file, 0, values, COUNT, MPI_INT, IGNORED));
        OK(MPI_File_read_at(file, 0, values, COUNT, MPI_INT, IGNORED));
        for (int i = 0; i < COUNT; i++) CHECK_EQ(values[i], values[0]);
    }
    free(values);
    MPI_Type_free(&pieces);
    OK(MPI_File_close(&file));
}

static void a_barrier_alone_orders_accesses(void) {
    MPI_File file = open_file("barrier", SCRATCH, mode);
    for (int round = 1; round <= 4; round++) {
        write_int(file, rank, round * 10 + rank);
        MPI_Barrier(WORLD);
        CHECK_EQ(size_of_file(file), 4 * size);
        for (int other = 0; other < size; other++)
            CHECK_EQ(read_int(file, other), round * 10 + other);
        MPI_Barrier(WORLD);
    }
    int far = -1;
    OK(MPI_File_write_at_all(file, 4 * rank, &rank, 1, MPI_INT, IGNORED));
    OK(MPI_File_read_at_all(file, 4 * (3 - rank), &far, 1, MPI_INT, IGNORED));
    CHECK_EQ(far, 3 - rank);
    OK(MPI_File_close(&file));
}

/* Also where the rank writes into what it has read ahead, and reads over the file's end. */
static void reading_ahead(void) {
    enum { COUNT = 40000 };
    MPI_File file = open_file("ahead", SCRATCH, mode);
    for (int i = rank; i < COUNT; i += size) write_int(file, i, i);
    sync_barrier_sync(file);
    for (int i = 0; i < COUNT; i++) CHECK_EQ(read_int(file, i), i);
    MPI_Barrier(WORLD);
    for (int i = rank; i < COUNT; i += size) {
        int was_changed = i / size % 1000 == 999;
        CHECK_EQ(read_int(file, i), was_changed ? -i : i);
        if (i / size % 1000 == 900) write_int(file, i + 99 * size, -i - 99 * size);
    }
    CHECK_EQ(read_int(file, COUNT + rank), -1);
    OK(MPI_File_close(&file));
}

static void two_openings_of_one_file(void) {
    MPI_File writing = open_file("twice", MPI_MODE_CREATE | MPI_MODE_WRONLY, mode);
    MPI_File reading = open_file("twice", MPI_MODE_RDONLY | MPI_MODE_DELETE_ON_CLOSE, mode);
    for (int round = 0; round < 2; round++) {
        write_int(writing, rank, round);
        OK(MPI_File_sync(writing));
        OK(MPI_File_sync(reading));
        CHECK_EQ(read_int(reading, (rank + 1) % size), round);
        MPI_Barrier(WORLD);
    }
    OK(MPI_File_close(&writing));
    OK(MPI_File_close(&reading));
}

static void external32(void) {
    MPI_File file = open_file("external", SCRATCH, mode);
    OK(MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "external32", MPI_INFO_NULL));
    int value = 0x01020300 + rank, back = 0;
    OK(MPI_File_write_at_all(file, rank, &value, 1, MPI_INT, IGNORED));
    OK(MPI_File_read_at_all(file, 3, &back, 1, MPI_INT, IGNORED));
    CHECK_EQ(back, 0x01020303);
    OK(MPI_File_set_view(file, 0, MPI_BYTE, MPI_BYTE, "native", MPI_INFO_NULL));
    CHECK_EQ(read_int(file, 2), 0x02030201);
    OK(MPI_File_close(&file));
}

static void homes(void) {
    MPI_File file;
    OK(try_to_open(WORLD, "at b", NEW_FILE, "Compact", "b", &file));
    write_int(file, rank, rank);
    MPI_Info info;
    char value[32];
    int found;
    OK(MPI_File_get_info(file, &info));
    MPI_Info_get(info, "gridspan_io", sizeof value - 1, value, &found);
    CHECK(found && strcmp(value, "compact") == 0);
    MPI_Info_free(&info);
    OK(MPI_File_close(&file));
    CHECK_EQ(is_here("at b"), is_at("b"));
    MPI_Barrier(WORLD);
    if (rank == 0) OK(MPI_File_delete("at b", MPI_INFO_NULL));
    MPI_Barrier(WORLD);
    CHECK(!is_here("at b"));

    /* A file of one site is its own, unless it is given a home. */
    if (rank == 3) OK(try_to_open(MPI_COMM_SELF, "own", NEW_FILE, NULL, NULL, &file));
    if (rank == 2) OK(try_to_open(MPI_COMM_SELF, "sent", NEW_FILE, NULL, "a", &file));
    if (rank >= 2) write_int(file, 0, rank);
    if (rank >= 2) OK(MPI_File_close(&file));
    MPI_Barrier(WORLD);
    CHECK_EQ(is_here("own"), is_at("b"));
    CHECK_EQ(is_here("sent"), is_at("a"));
    MPI_Barrier(WORLD);
    if (rank == 3) OK(MPI_File_delete("own", MPI_INFO_NULL));
    if (rank == 3) OK(MPI_File_delete("sent", MPI_INFO_NULL));
    MPI_Barrier(WORLD);
    CHECK(!is_here("own") && !is_here("sent"));
}

static int handled;

static void note_error(MPI_File *file, int *code, ...) {
    (void)file;
    handled = error_class(*code);
}

static void errors(MPI_Comm comm) {
    MPI_File file;
#define OPENING(name, amode) try_to_open(comm, name, amode, NULL, NULL, &file)
    CHECK_CLASS(OPENING("absent", MPI_MODE_RDONLY), MPI_ERR_NO_SUCH_FILE);
    CHECK_CLASS(OPENING("absent/file", NEW_FILE), MPI_ERR_NO_SUCH_FILE);
    CHECK_CLASS(OPENING("inside", MPI_MODE_RDONLY), MPI_ERR_BAD_FILE);
    CHECK_CLASS(OPENING("file", MPI_MODE_RDONLY | MPI_MODE_CREATE), MPI_ERR_AMODE);
    CHECK_CLASS(OPENING("file", rank ? NEW_FILE : MPI_MODE_RDONLY), MPI_ERR_NOT_SAME);
    CHECK_CLASS(try_to_open(comm, "file", NEW_FILE, "fast", NULL, &file), MPI_ERR_INFO_VALUE);
    CHECK_CLASS(try_to_open(comm, "file", NEW_FILE, NULL, "z", &file), MPI_ERR_INFO_VALUE);
    const char *outside[] = {"../secret", "inside/../../secret", "inside/out/secret", "leak"};
    for (int i = 0; i < COUNT_OF(outside); i++)
        CHECK_CLASS(OPENING(outside[i], NEW_FILE), MPI_ERR_ACCESS);
    OK(OPENING("../exported/file", SCRATCH));
    OK(MPI_File_close(&file));

    MPI_File other;
    OK(try_to_open(comm, "inside/../file",
                   MPI_MODE_CREATE | MPI_MODE_WRONLY | MPI_MODE_DELETE_ON_CLOSE, NULL, NULL,
                   &other));
    CHECK_CLASS(OPENING("file", NEW_FILE | MPI_MODE_EXCL), MPI_ERR_FILE_EXISTS);
    CHECK_CLASS(MPI_File_read(other, &handled, 1, MPI_INT, IGNORED), MPI_ERR_ACCESS);
    CHECK_CLASS(MPI_File_write(other, &rank, -1, MPI_INT, IGNORED), MPI_ERR_COUNT);
    CHECK_CLASS(MPI_File_write_at(other, -1, &rank, 1, MPI_INT, IGNORED), MPI_ERR_ARG);
    CHECK_CLASS(MPI_File_set_view(other, rank - 1, MPI_INT, MPI_INT, "native", MPI_INFO_NULL),
                MPI_ERR_ARG);
    OK(OPENING("file", MPI_MODE_RDONLY));
    MPI_Errhandler handler;
    MPI_File_create_errhandler(note_error, &handler);
    MPI_File_set_errhandler(file, handler);
    handled = 0;
    CHECK_CLASS(MPI_File_write(file, &rank, 1, MPI_INT, IGNORED), MPI_ERR_READ_ONLY);
    CHECK_EQ(handled, MPI_ERR_READ_ONLY);
    MPI_Errhandler_free(&handler);
    OK(MPI_File_close(&file));
    OK(MPI_File_close(&other));
    CHECK_CLASS(MPI_File_delete("absent", MPI_INFO_NULL), MPI_ERR_NO_SUCH_FILE);
}

static void own_program(const char *name) {
    MPI_File file = open_file(name, MPI_MODE_RDONLY, NULL);
    char letter;
    OK(MPI_File_read_at_all(file, rank, &letter, 1, MPI_CHAR, IGNORED));
    CHECK_EQ(letter, "\177ELF"[rank]);
    CHECK(size_of_file(file) > 4);
    CHECK_CLASS(MPI_File_read_shared(file, &letter, 1, MPI_CHAR, IGNORED),
                MPI_ERR_UNSUPPORTED_OPERATION);
    OK(MPI_File_close(&file));
    CHECK_CLASS(try_to_open(WORLD, name, MPI_MODE_RDWR, NULL, NULL, &file), MPI_ERR_ACCESS);
    CHECK_CLASS(try_to_open(WORLD, "../secret", MPI_MODE_RDONLY, NULL, NULL, &file),
                MPI_ERR_ACCESS);
}

#define RUN(call) (snprintf(activity, sizeof activity, "%s %s, rank %d", mode, #call, rank), call)

/* The site's own MPI finishes these at different times. */
static void many_requests_on_own_files(void) {
    enum { REQUESTS = 10, BYTES = 1 << 16 };
    static char data[BYTES];
    char name[32];
    snprintf(name, sizeof name, "many.%d", rank);
    MPI_File file;
    OK(try_to_open(MPI_COMM_SELF, name, NEW_FILE | MPI_MODE_DELETE_ON_CLOSE, NULL, NULL, &file));
    for (int round = 0; round < 20; round++) {
        MPI_Request requests[REQUESTS];
        MPI_Status statuses[REQUESTS];
        for (int i = 0; i < REQUESTS; i++)
            OK(MPI_File_iwrite_at(file, i * BYTES, data, BYTES, MPI_CHAR, &requests[i]));
        OK(MPI_Waitall(REQUESTS, requests, statuses));
        for (int i = 0; i < REQUESTS; i++) {
            int written;
            MPI_Get_count(&statuses[i], MPI_CHAR, &written);
            CHECK(requests[i] == MPI_REQUEST_NULL && written == BYTES);
        }
    }
    OK(MPI_File_close(&file));
}

int main(int count, char **arguments) {
    start(&count, &arguments);
    CHECK(count == 2 && size == 4);
    site = arguments[1];
    const char *modes[] = {"proxy", "copy", "sparse", "compact"};
    for (int i = 0; i < COUNT_OF(modes); i++) {
        mode = modes[i];
        RUN(shared_pointer());
        RUN(sizes_and_appending());
        RUN(atomic_mode());
        RUN(a_barrier_alone_orders_accesses());
        RUN(reading_ahead());
        RUN(two_openings_of_one_file());
        RUN(external32());
    }
    RUN(homes());
    RUN(many_requests_on_own_files());
    RUN(own_program(arguments[0]));
    MPI_Comm from_far;
    MPI_Comm_split(WORLD, 0, -rank, &from_far);
    RUN(errors(WORLD));
    RUN(errors(from_far));

    /* A name starts where the rank is, and MPI_Finalize saves a file that was left open. */
    mkdir("inside", 0700);
    CHECK_EQ(chdir("inside"), 0);
    MPI_File file;
    OK(try_to_open(from_far, "left open", NEW_FILE, NULL, NULL, &file));
    OK(MPI_File_write_at(file, rank, &"0123"[rank], 1, MPI_CHAR, IGNORED));
    return finish("file_calls");
}
