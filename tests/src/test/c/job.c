/* job ACTION [RANK [CODE]] [WORD...]
 *
 * Behaves, or misbehaves, as a test of the launcher asks. Each rank first reports its process id,
 * so that the test can end it or check that it has ended. */
#include "assertions.h"

#include <limits.h>
#include <signal.h>
#include <unistd.h>

static int rank, size;

static int is(const char *action, const char *name) { return strcmp(action, name) == 0; }

static void report_process(const char *kind, pid_t id) {
    printf("%s %d has process id %d\n", kind, rank, (int)id);
    fflush(stdout);
}

static void check_world(void) {
    int sum;
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    CHECK_EQ(sum, size * (size - 1) / 2);
}

static void describe(int argc, char **argv) {
    char folder[PATH_MAX], host[HOST_NAME_MAX + 1], library[MPI_MAX_LIBRARY_VERSION_STRING];
    const char *greeting = getenv("GREETING");
    int length;
    CHECK(getcwd(folder, sizeof folder) && gethostname(host, sizeof host) == 0);
    MPI_Get_library_version(library, &length);
    printf("rank %d runs %s on %s\n", rank, strstr(library, "Open MPI") ? "openmpi" : "mpich",
           host);
    printf("rank %d is in %s with %s and", rank, folder, greeting ? greeting : "no greeting");
    for (int i = 2; i < argc; i++) {
        printf(" [%s]", argv[i]);
    }
    printf("\n");
    fprintf(stderr, "rank %d complains\n", rank);
}

static void count_input(void) {
    long bytes = 0, sum = 0;
    for (int next; (next = getchar()) != EOF; bytes++) {
        sum += next;
    }
    printf("rank %d read %ld bytes that sum to %ld\n", rank, bytes, sum);
}

static void chatter(int lines) {
    for (int line = 0; line < lines; line++) {
        printf("rank %d line %d of many that must arrive whole\n", rank, line);
        fflush(stdout);
    }
}

/* Sends 16 MiB of a smooth field, or of noise, from the first rank to the last. */
static void transfer(int noise) {
    enum { VALUES = 2 * MIB };
    double *expected = allocate(VALUES * sizeof(double)),
           *found = allocate(VALUES * sizeof(double));
    for (int i = 0; i < VALUES; i++) {
        expected[i] = 1000 + i / 1024;
    }
    if (noise) {
        fill(expected, VALUES * sizeof(double), 1);
    }
    if (rank == 0) {
        MPI_Send(expected, VALUES, MPI_DOUBLE, size - 1, 0, MPI_COMM_WORLD);
    } else if (rank == size - 1) {
        MPI_Recv(found, VALUES, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        CHECK(memcmp(found, expected, VALUES * sizeof(double)) == 0);
    }
    free(expected);
    free(found);
}

/* Keeps the link busy until the file "leave" exists. */
static void linger(void) {
    for (int leave = 0; !leave;) {
        usleep(20 * 1000);
        leave = access("leave", F_OK) == 0;
        MPI_Allreduce(MPI_IN_PLACE, &leave, 1, MPI_INT, MPI_LOR, MPI_COMM_WORLD);
    }
}

/* A rank that ignores polite signals, never calls MPI and has a child of the same kind. */
static void be_stubborn(void) {
    signal(SIGTERM, SIG_IGN);
    signal(SIGINT, SIG_IGN);
    signal(SIGHUP, SIG_IGN);
    pid_t child = fork();
    CHECK(child >= 0);
    if (child > 0) {
        report_process("child of rank", child);
    }
    sleep(300);
    _exit(1);
}

static void fail(const char *how, int code) {
    MPI_Win window;
    if (is(how, "abort")) {
        MPI_Abort(MPI_COMM_WORLD, code);
    } else if (is(how, "abort-self")) {
        MPI_Abort(MPI_COMM_SELF, code);
    } else if (is(how, "crash")) {
        raise(SIGSEGV);
    } else if (is(how, "quit")) {
        exit(code);
    } else if (is(how, "bad-rank")) {
        MPI_Send(&code, 1, MPI_INT, size, 0, MPI_COMM_WORLD);
    } else if (is(how, "window")) {
        MPI_Win_create(&code, -1, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    }
    printf("rank %d survived %s\n", rank, how);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    /* MPICH turns buffering off, and its launcher would then mix the pieces of lines. */
    static char line[BUFSIZ];
    setvbuf(stdout, line, _IOLBF, sizeof line);
    CHECK(argc >= 2);
    rank = rank_in(MPI_COMM_WORLD);
    size = size_of(MPI_COMM_WORLD);
    const char *action = argv[1];
    int number = argc > 2 ? atoi(argv[2]) : 0, code = argc > 3 ? atoi(argv[3]) : 0;
    report_process("rank", getpid());
    check_world();
    if (is(action, "describe")) {
        describe(argc, argv);
    } else if (is(action, "read")) {
        count_input();
    } else if (is(action, "chatter")) {
        chatter(number);
    } else if (is(action, "smooth") || is(action, "noise")) {
        transfer(is(action, "noise"));
    } else if (is(action, "describe-and-send")) {
        describe(argc, argv);
        transfer(1);
    } else if (is(action, "linger")) {
        linger();
    } else if (is(action, "stubborn")) {
        be_stubborn();
    } else if (!is(action, "status") && rank == number) {
        fail(action, code);
    }
    check_world();
    if (rank == 0) {
        printf("job: ok on %d ranks\n", size);
    }
    fflush(stdout);
    MPI_Finalize();
    return is(action, "status") && rank == number ? code : 0;
}
