#include "link/link.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/grid.h"
#include "link/dial.h"

/* Small frames are read in batches; the bulk of a large one goes straight to its destination. */
enum { READ_AHEAD_BYTES = 32 * 1024 };

static gs_job_file job;
static int gateway = -1;
static char ahead[READ_AHEAD_BYTES];
static size_t ahead_start, ahead_end;
/* The last read emptied the socket, so asking again at once would waste a system call. */
static bool drained;

/* The gateway closes the connection to end the job, and has already said why. */
static _Noreturn void gateway_gone(void) {
    fflush(NULL);
    _Exit(1);
}

static const gs_job_file *job_file(void) {
    const char *path = getenv(GS_JOB_VARIABLE);
    const char *problem = job.library[0] ? NULL : gs_job_file_read(path, &job);
    if (!problem) return &job;
    /* The keeper has read it, so if it is missing the job has ended. */
    if (access(path, F_OK) == 0) fprintf(stderr, "gridspan: cannot read %s: %s\n", path, problem);
    gateway_gone();
}

bool gs_link_is_expected(void) { return job.library[0] || getenv(GS_JOB_VARIABLE); }

bool gs_link_is_open(void) { return gateway >= 0; }

int gs_link_site_count(void) { return job_file()->sites; }

static int dial(uint32_t role, int rank, int size) {
    const char *ticket = getenv(GS_TICKET_VARIABLE);
    gs_hello_body hello = {.role = role, .rank = rank, .size = size};
    hello.ticket = ticket ? strtoull(ticket, NULL, 16) : 0;
    char problem[1024];
    const char *path = getenv(GS_JOB_VARIABLE);
    int socket = gs_dial(path, job_file(), hello, problem, sizeof problem);
    if (socket >= 0) return socket;
    if (access(path, F_OK) == 0) fprintf(stderr, "gridspan: %s\n", problem);
    gateway_gone();
}

void gs_link_announce(void) { close(dial(GS_ROLE_ENTERING, -1, -1)); }

void gs_link_open(int rank, int size) {
    gateway = dial(GS_ROLE_RANK, rank, size);
    /* A program that this rank starts is no member of the job. */
    unsetenv(GS_JOB_VARIABLE);
}

void gs_link_await_welcome(void) {
    gs_frame frame;
    gs_welcome_body welcome;
    gs_link_read(&frame, sizeof frame);
    if (frame.channel != GS_CHANNEL_CONTROL || frame.type != GS_WELCOME)
        gs_die(1, "the gateway sent frame type %d in place of WELCOME", frame.type);
    gs_link_read(&welcome, sizeof welcome);
    if (frame.length != sizeof welcome + welcome.sites * sizeof(gs_welcome_site) ||
        welcome.site >= welcome.sites)
        gs_die(1, "the gateway sent a malformed WELCOME");
    gs_grid.sites = gs_zeroed(welcome.sites, sizeof *gs_grid.sites);
    for (uint32_t i = 0; i < welcome.sites; i++) {
        gs_welcome_site site;
        gs_link_read(&site, sizeof site);
        gs_grid.sites[i] = (gs_site){(int)site.first, (int)site.ranks, site.allowance};
        gs_grid.endpoints = (int)(site.first + site.ranks);
    }
    gs_grid.site_count = (int)welcome.sites;
    gs_grid.here = gs_grid.sites[welcome.site];
    gs_grid.endpoint = (int)welcome.endpoint;
    gs_grid.spare_credit = gs_grid.spare_window = welcome.spare_credit;
}

/* Closing first, with input unread, would reset a TCP connection and lose the last frames. */
static bool say_last(uint8_t type, const void *head, size_t head_bytes, const char *text) {
    if (gateway < 0) return false;
    gs_frame frame = {.channel = GS_CHANNEL_CONTROL, .type = type};
    if (gs_write_frame(gateway, frame, head, head_bytes, text, strlen(text)))
        gs_await_close(gateway);
    close(gateway);
    gateway = -1;
    return true;
}

void gs_link_close(void) { say_last(GS_BYE, NULL, 0, ""); }

bool gs_link_abort(int status, const char *cause) {
    /* Before MPI_Init, a rank calls only to say why it cannot join. */
    if (gateway < 0 && getenv(GS_JOB_VARIABLE)) gateway = dial(GS_ROLE_UNFIT, -1, -1);
    return say_last(GS_ABORT, &(int32_t){status}, sizeof(int32_t), cause);
}

void gs_link_send(gs_frame frame, const void *head, size_t head_bytes, const void *payload,
                  size_t payload_bytes) {
    frame.source = (uint32_t)gs_grid.endpoint;
    if (!gs_write_frame(gateway, frame, head, head_bytes, payload, payload_bytes)) gateway_gone();
}

static size_t receive(void *destination, size_t capacity, int flags) {
    ssize_t received = recv(gateway, destination, capacity, flags);
    if (received > 0) return (size_t)received;
    if (received == 0 || (errno != EAGAIN && errno != EINTR)) gateway_gone();
    return 0;
}

static void read_ahead(int flags) {
    ahead_start = 0;
    ahead_end = receive(ahead, sizeof ahead, flags);
    drained = ahead_end > 0 && ahead_end < sizeof ahead;
}

bool gs_link_next(gs_frame *frame) {
    if (ahead_start == ahead_end) {
        if (!drained) read_ahead(MSG_DONTWAIT);
        if (ahead_start == ahead_end) return drained = false;
    }
    gs_link_read(frame, sizeof *frame);
    return true;
}

void gs_link_read(void *destination, size_t bytes) {
    char *next = destination;
    while (bytes > 0) {
        size_t taken = GS_MIN(bytes, ahead_end - ahead_start);
        if (taken > 0) {
            if (next) memcpy(next, ahead + ahead_start, taken);
            ahead_start += taken;
        } else if (next && bytes >= sizeof ahead) {
            taken = receive(next, bytes, MSG_WAITALL);
            drained = false;
        } else {
            read_ahead(0);
        }
        if (next) next += taken;
        bytes -= taken;
    }
}

void gs_link_sleep(long nanoseconds) {
    struct pollfd input = {.fd = gateway, .events = POLLIN};
    ppoll(&input, 1, &(struct timespec){.tv_nsec = nanoseconds}, NULL);
}
