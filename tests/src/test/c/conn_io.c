/* Global files. The first argument names the case. ConnIoTest publishes files whose 64-bit word i
 * is word(i), and checks what they hold afterwards. */
#include <signal.h>
#include <stdbool.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "file_support.h"
#include "gridspan.h"

static uint64_t word(int64_t index) { return (uint64_t)(index + 1) * 0x9E3779B97F4A7C15; }

static void put(const char *name, int64_t offset, const char *text) {
    FILE *file = fopen(name, "r+");
    CHECK(file && !fseek(file, offset, SEEK_SET) && fputs(text, file) >= 0 && !fclose(file));
}

static bool exists(const char *name) { return access(name, F_OK) == 0; }

static void await_file(const char *name) {
    while (!exists(name)) usleep(20000);
}

static void say(const char *line) {
    if (rank == 0) printf("%s\n", line);
    fflush(stdout);
}

static MPI_Comm application(int color) {
    MPI_Comm comm;
    MPI_Comm_split(WORLD, color, rank, &comm);
    return comm;
}

/* Application 0 has three ranks and application 1 has one. Each rank checks its own element of
 * every round with MPI-IO, and inverts it in every 50th. */
static void work_on_stripes(int app, MPI_Comm comm, const char *local) {
    int ranks = size_of(comm), own = rank_in(comm);
    MPI_Offset bytes;
    OK(MPI_Conn_getfile_view("field", local, app, 2, MPI_DOUBLE, &bytes, comm));
    if (own == 0) printf("application %d has %lld bytes\n", app, (long long)bytes);
    MPI_File file;
    OK(MPI_File_open(comm, local, MPI_MODE_RDWR, MPI_INFO_NULL, &file));
    CHECK_EQ(size_of_file(file), bytes);
    uint64_t *all = allocate((size_t)bytes);
    OK(MPI_File_read_at(file, 0, all, (int)(bytes / 8), MPI_UINT64_T, MPI_STATUS_IGNORE));
    MPI_Barrier(comm);
    for (int64_t round = 0, at = own; at < bytes / 8; round++, at += ranks) {
        CHECK(all[at] == word(4 * round + 3 * app + own));
        uint64_t inverse = ~all[at];
        if (round % 50 == 0)
            OK(MPI_File_write_at(file, 8 * at, &inverse, 8, MPI_BYTE, MPI_STATUS_IGNORE));
    }
    free(all);
    OK(MPI_File_close(&file));
}

static void release(const char *local, MPI_Comm comm) {
    OK(MPI_Conn_releasefile(local, comm));
    CHECK(!exists(local));
}

static void stripes(void) {
    int app = rank / 3;
    MPI_Comm comm = application(app);
    work_on_stripes(app, comm, app ? "second" : "first");
    release(app ? "second" : "first", comm);
    MPI_Comm_free(&comm);
}

/* Every rank is an application of its own. */
static void whole_files(void) {
    char local[32], mark[] = {(char)('A' + rank), 0};
    sprintf(local, "copy of %d", rank);
    MPI_Offset bytes;
    OK(MPI_Conn_getfile("shared", local, &bytes, MPI_COMM_SELF));
    CHECK_EQ(bytes, 800);
    MPI_Barrier(WORLD);
    put(local, 10 + rank, mark);
    put(local, 30 + rank, mark);
    if (rank == 1) put(local, 900, "grown");
    release(local, MPI_COMM_SELF);

    OK(MPI_Conn_getfile("contested", local, NULL, MPI_COMM_SELF));
    put(local, 100 + rank, mark);
    put(local, 200, mark);
    MPI_Barrier(WORLD);
    if (rank == size - 1) release(local, MPI_COMM_SELF);
    MPI_Barrier(WORLD);
    if (rank == size - 1) return;
    CHECK_CLASS(MPI_Conn_releasefile(local, MPI_COMM_SELF), MPI_ERR_FILE_IN_USE);
    CHECK(exists(local));
    if (rank == 0)
        put(local, 200, (char[]){(char)('A' + size - 1), 0});
    else
        unlink(local);
    release(local, MPI_COMM_SELF);
}

/* Each folder has a copy, and the changes of all of them count. */
static void one_application(void) {
    MPI_Offset bytes = -1;
    OK(MPI_Conn_getfile("new", "local", &bytes, WORLD));
    CHECK_EQ(bytes, 0);
    put("local", rank, (char[]){(char)('a' + rank), 0});
    release("local", WORLD);

    OK(MPI_Conn_getfile("cut", "local", &bytes, WORLD));
    if (rank == size - 1) CHECK(!truncate("local", 16));
    release("local", WORLD);

    OK(MPI_Conn_getfile("input", "local", &bytes, WORLD));
    release("local", WORLD);
    OK(MPI_Conn_getfile("input", "local", &bytes, WORLD));
    if (rank == size - 1) put("local", 5, "changed");
    CHECK_CLASS(MPI_Conn_releasefile("local", WORLD), MPI_ERR_READ_ONLY);
    CHECK(exists("local"));
    CHECK_CLASS(MPI_Conn_releasefile("local", MPI_COMM_SELF), MPI_ERR_NOT_SAME);
    MPI_Barrier(WORLD);
    unlink("local");
    release("local", WORLD);
}

static int view(int app, int apps, MPI_Datatype type, MPI_Comm comm) {
    return MPI_Conn_getfile_view("input", app ? "second" : "first", app, apps, type, NULL, comm);
}

static void mistakes(void) {
    CHECK_CLASS(MPI_Conn_getfile("unknown", "local", NULL, WORLD), MPI_ERR_NO_SUCH_FILE);
    CHECK_CLASS(MPI_Conn_getfile("data/input", "local", NULL, WORLD), MPI_ERR_NO_SUCH_FILE);
    CHECK_CLASS(MPI_Conn_getfile("input", "absent/local", NULL, WORLD), MPI_ERR_NO_SUCH_FILE);
    CHECK_CLASS(MPI_Conn_getfile("input", "taken", NULL, WORLD), MPI_ERR_FILE_EXISTS);
    CHECK_CLASS(MPI_Conn_getfile("input", "data/input", NULL, WORLD), MPI_ERR_FILE_EXISTS);
    CHECK_CLASS(MPI_Conn_getfile("never", "data/never", NULL, WORLD), MPI_ERR_FILE_EXISTS);
    CHECK_CLASS(MPI_Conn_getfile(NULL, "local", NULL, WORLD), MPI_ERR_ARG);
    CHECK_CLASS(MPI_Conn_getfile(rank ? "input" : "cut", "local", NULL, WORLD), MPI_ERR_NOT_SAME);
    CHECK_CLASS(MPI_Conn_releasefile("taken", WORLD), MPI_ERR_BAD_FILE);
    CHECK_CLASS(view(2, 2, MPI_INT, WORLD), MPI_ERR_ARG);
    CHECK_CLASS(view(0, 2, MPI_DATATYPE_NULL, WORLD), MPI_ERR_TYPE);

    int app = rank % 2;
    MPI_Comm comm = application(app);
    CHECK_CLASS(view(app, 2 + app, MPI_INT, comm), MPI_ERR_NOT_SAME);
    MPI_Barrier(WORLD);
    CHECK_CLASS(view(app, 2, app ? MPI_INT : MPI_DOUBLE, comm), MPI_ERR_NOT_SAME);
    MPI_Barrier(WORLD);
    CHECK_CLASS(view(0, 2, MPI_INT, comm), MPI_ERR_NOT_SAME);
    MPI_Comm_free(&comm);
}

static void lonely(void) { CHECK_CLASS(view(0, 2, MPI_INT, WORLD), MPI_ERR_IO); }

static void write_megabytes(const char *name, int count) {
    FILE *file = fopen(name, "r+");
    char *data = filled(MIB, 1);
    for (int i = 0; i < count; i++) CHECK_EQ(fwrite(data, 1, MIB, file), MIB);
    CHECK(!fclose(file));
    free(data);
}

/* The folder `small` has room for 3 MiB. The file `tight` lies there, and has 1 MiB. */
static void full_disks(void) {
    CHECK_CLASS(MPI_Conn_getfile("large", "small/local", NULL, WORLD), MPI_ERR_NO_SPACE);
    CHECK(!exists("small/local"));
    OK(MPI_Conn_getfile("tight", "local", NULL, WORLD));
    /* The first fails while the changes arrive, and the second while they are merged. */
    for (int megabytes = 4; megabytes > 0; megabytes -= 3) {
        if (rank == 0) write_megabytes("local", megabytes);
        if (rank == 0) CHECK(!truncate("local", megabytes * MIB + MIB / 2));
        CHECK_CLASS(MPI_Conn_releasefile("local", WORLD), MPI_ERR_NO_SPACE);
        CHECK_EQ(system("cmp -s small/tight original"), 0);
        MPI_Barrier(WORLD);
    }
    if (rank == 0) CHECK_EQ(system("cp original local"), 0);
    if (rank == 0) put("local", 0, "fits");
    release("local", WORLD);
    CHECK_EQ(system("cmp -s -i 4 small/tight original && head -c 4 small/tight | grep -q fits"), 0);
    CHECK_EQ(system("test \"$(ls -A small)\" = tight"), 0);
}

static void huge_file(void) {
    MPI_Offset bytes;
    if (rank != size - 1) return;
    OK(MPI_Conn_getfile("huge", "local", &bytes, MPI_COMM_SELF));
    write_megabytes("local", 300);
    put("local", bytes - 3, "end");
    release("local", MPI_COMM_SELF);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    CHECK(usage.ru_maxrss < 150 * KIB);
}

/* In separate worlds. Application 1 releases only when the test lets it. */
static void coupled(int app) {
    say("asking");
    work_on_stripes(app, WORLD, "local");
    say("holding");
    if (app == 1) await_file("go");
    release("local", WORLD);
}

static void bereaved(void) {
    OK(MPI_Conn_getfile("field", "changed", NULL, WORLD));
    OK(MPI_Conn_getfile("field", "unchanged", NULL, WORLD));
    put("changed", 0, "mine");
    say("holding");
    await_file("go");
    CHECK_CLASS(MPI_Conn_releasefile("changed", WORLD), MPI_ERR_IO);
    release("unchanged", WORLD);
    CHECK_CLASS(MPI_Conn_getfile("field", "again", NULL, WORLD), MPI_ERR_NO_SUCH_FILE);
}

/* The first get waits until the other site is linked. */
static void ambiguous(void) {
    OK(MPI_Conn_getfile("only", "local", NULL, WORLD));
    release("local", WORLD);
    CHECK_CLASS(MPI_Conn_getfile("both", "local", NULL, WORLD), MPI_ERR_BAD_FILE);
}

/* The link breaks before "go", and is back some time after it. */
static void outage(void) {
    OK(MPI_Conn_getfile("field", "local", NULL, WORLD));
    put("local", 0, "mine");
    say("holding");
    await_file("go");
    for (int tries = 0; MPI_Conn_releasefile("local", WORLD); usleep(200000)) CHECK(++tries < 150);
}

/* The get waits until the other site is linked. */
static void tidy(void) {
    OK(MPI_Conn_getfile("field", "local", NULL, WORLD));
    OK(MPI_File_delete("result", MPI_INFO_NULL));
    CHECK(MPI_File_delete("result", MPI_INFO_NULL));
}

/* The limit's signal kills the rank in the middle of the get. */
static void interrupted(void) {
    signal(SIGXFSZ, SIG_DFL);
    CHECK(!setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}));
    CHECK(!setrlimit(RLIMIT_FSIZE, &(struct rlimit){MIB, MIB}));
    MPI_Conn_getfile("field", "local", NULL, WORLD);
}

int main(int count, char **arguments) {
    start(&count, &arguments);
    for (char **name = arguments + 1; *name; name++) {
        snprintf(activity, sizeof activity, "%s", *name);
        if (!strcmp(*name, "fatal")) MPI_Conn_getfile("unknown", "local", NULL, WORLD);
        MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
        MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
        if (!strcmp(*name, "stripes")) stripes();
        if (!strcmp(*name, "whole")) whole_files();
        if (!strcmp(*name, "one")) one_application();
        if (!strcmp(*name, "mistakes")) mistakes();
        if (!strcmp(*name, "lonely")) lonely();
        if (!strcmp(*name, "full")) full_disks();
        if (!strcmp(*name, "huge")) huge_file();
        if (!strcmp(*name, "first")) coupled(0);
        if (!strcmp(*name, "second")) coupled(1);
        if (!strcmp(*name, "bereaved")) bereaved();
        if (!strcmp(*name, "ambiguous")) ambiguous();
        if (!strcmp(*name, "outage")) outage();
        if (!strcmp(*name, "tidy")) tidy();
        if (!strcmp(*name, "interrupted")) interrupted();
        if (!strcmp(*name, "failing")) return finish("conn_io") + 3;
        if (!strcmp(*name, "idle")) await_file("go");
        MPI_Barrier(WORLD);
    }
    return finish("conn_io");
}
