/* gridspan-keeper JOB_FILE PROGRAM [ARG...]
 *
 * Stands between a launcher and one rank. It preloads libgridspan, so launchers need not; it tells
 * the gateway how the rank ended, which launchers do not; and it ends the rank when the gateway
 * goes, even one that is computing and would never notice. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "keeper/descendants.h"
#include "keeper/recording.h"
#include "link/dial.h"

enum { CANNOT_START = 127 };

/* What launchers and batch systems send to their ranks. */
static const int forwarded[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM};

/* Open MPI, Hydra, Slurm: a launcher inside an allocation overrides what Slurm says. */
static const char *const rank_variables[][2] = {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                                                {"PMI_RANK", "PMI_SIZE"},
                                                {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"}};

static gs_hello_body introduce(void) {
    gs_hello_body hello = {.role = GS_ROLE_KEEPER, .rank = -1, .size = -1};
    for (size_t i = 0; i < sizeof rank_variables / sizeof *rank_variables && hello.rank < 0; i++) {
        const char *rank = getenv(rank_variables[i][0]), *size = getenv(rank_variables[i][1]);
        if (rank && size) hello.rank = atoi(rank), hello.size = atoi(size);
    }
    int random = open("/dev/urandom", O_RDONLY | O_CLOEXEC);
    if (read(random, &hello.ticket, sizeof hello.ticket) != sizeof hello.ticket)
        hello.ticket = (uint64_t)gethostid() << 32 | (uint64_t)getpid();
    close(random);
    return hello;
}

static void preload_after_others(const char *library) {
    char alias[32], *preload;
    if (strpbrk(library, " :")) {
        /* LD_PRELOAD cannot quote its separators. The descriptor stays open in the keeper. */
        int descriptor = open(library, O_RDONLY | O_CLOEXEC);
        snprintf(alias, sizeof alias, "/proc/%d/fd/%d", (int)getpid(), descriptor);
        library = alias;
    }
    const char *others = getenv("LD_PRELOAD");
    if (asprintf(&preload, "%s %s", others ? others : "", library) > 0)
        setenv("LD_PRELOAD", preload + strspn(preload, " "), 1);
}

static void prepare_environment(const char *job_path, const gs_job_file *job, uint64_t ticket,
                                bool recorded) {
    char text[32], *preload;
    snprintf(text, sizeof text, "%llx", (unsigned long long)ticket);
    setenv(GS_TICKET_VARIABLE, text, 1);
    setenv(GS_JOB_VARIABLE, job_path, 1);
    /* A profiling tool that the user preloads must come first, to see MPI_ and call PMPI_. */
    const char *first = getenv("GRIDSPAN_PRELOAD"), *users = getenv("LD_PRELOAD");
    if (first && asprintf(&preload, "%s %s", first, users ? users : "") > 0)
        setenv("LD_PRELOAD", preload, 1);
    if (recorded) preload_after_others(job->recorder);
    preload_after_others(job->library);
}

/* Returns the rank's process id, and sets *start_error if the program could not be started. */
static pid_t start_rank(char **command, const sigset_t *mask, int *start_error) {
    int report[2];
    pid_t keeper = getpid(), rank = pipe2(report, O_CLOEXEC) == 0 ? fork() : -1;
    if (rank < 0) {
        *start_error = errno;
        return rank;
    }
    if (rank == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        sigprocmask(SIG_SETMASK, mask, NULL);
        if (getppid() == keeper) execvp(command[0], command);
        int error = errno;
        _exit(write(report[1], &error, sizeof error) > 0 ? CANNOT_START : 1);
    }
    close(report[1]);
    if (read(report[0], start_error, sizeof *start_error) <= 0) *start_error = 0;
    close(report[0]);
    return rank;
}

/* The start barrier. False if the gateway went instead. */
static bool await_start(int gateway) {
    gs_frame frame;
    return recv(gateway, &frame, sizeof frame, MSG_WAITALL) == sizeof frame &&
           frame.type == GS_START;
}

/* False if the gateway went first. */
static bool await_rank(pid_t rank, int gateway, int signals, int *status) {
    struct pollfd events[] = {{.fd = signals, .events = POLLIN}, {.fd = gateway, .events = POLLIN}};
    for (;;) {
        for (pid_t ended; (ended = waitpid(-1, status, WNOHANG)) > 0;)
            if (ended == rank) return true;
        if (poll(events, 2, -1) < 0) continue;
        char discarded[64];
        if (events[1].revents && recv(gateway, discarded, sizeof discarded, 0) <= 0) return false;
        struct signalfd_siginfo caught;
        if (events[0].revents && read(signals, &caught, sizeof caught) == sizeof caught &&
            caught.ssi_signo != SIGCHLD)
            kill(rank, (int)caught.ssi_signo);
    }
}

static void report_exit(int gateway, gs_exit_body exit, const char *cause) {
    gs_frame frame = {.channel = GS_CHANNEL_CONTROL, .type = GS_EXIT};
    if (gs_write_frame(gateway, frame, &exit, sizeof exit, cause, strlen(cause)))
        gs_await_close(gateway);
}

static int keep(char **command, int gateway) {
    sigset_t handled, original;
    sigemptyset(&handled);
    sigaddset(&handled, SIGCHLD);
    for (size_t i = 0; i < sizeof forwarded / sizeof *forwarded; i++)
        sigaddset(&handled, forwarded[i]);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &handled, &original);
    gs_descendants_adopt();

    int start_error, status;
    pid_t rank = start_rank(command, &original, &start_error);
    gs_recording_start();
    if (start_error) {
        char cause[1024];
        snprintf(cause, sizeof cause, "cannot start %s: %s", command[0], strerror(start_error));
        report_exit(gateway, (gs_exit_body){.status = CANNOT_START}, cause);
        return CANNOT_START;
    }
    if (!await_rank(rank, gateway, signalfd(-1, &handled, SFD_CLOEXEC), &status)) {
        gs_descendants_end(rank);
        return 1;
    }
    gs_exit_body exit = {.status = WEXITSTATUS(status)};
    if (WIFSIGNALED(status)) exit = (gs_exit_body){128 + WTERMSIG(status), WTERMSIG(status)};
    gs_recording_rank_ended();
    if (exit.status != 0) gs_descendants_end(0);
    report_exit(gateway, exit, "");
    return exit.status;
}

int main(int count, char **arguments) {
    if (count < 3) {
        fprintf(stderr, "usage: gridspan-keeper JOB_FILE PROGRAM [ARG...]\n");
        return 2;
    }
    static gs_job_file job;
    const char *path = arguments[1], *unreadable = gs_job_file_read(path, &job);
    if (unreadable) {
        fprintf(stderr, "gridspan: cannot read the job file %s: %s\n", path, unreadable);
        return 1;
    }
    char problem[1024];
    gs_hello_body hello = introduce();
    int gateway = gs_dial(path, &job, hello, problem, sizeof problem);
    if (gateway < 0) {
        if (access(path, F_OK) == 0) fprintf(stderr, "gridspan: %s\n", problem);
        return 1;
    }
    if (job.hold && !await_start(gateway)) return 1;
    bool recorded = job.recorder[0] && gs_recording_open(path, &job, hello);
    prepare_environment(path, &job, hello.ticket, recorded);
    /* Hydra gives the other ranks an input that never ends. */
    if (hello.rank > 0 && !freopen("/dev/null", "r", stdin)) return 1;
    int status = keep(arguments + 2, gateway);
    gs_recording_await();
    return status;
}
