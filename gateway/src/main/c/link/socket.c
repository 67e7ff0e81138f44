/* A fixed rank's end of the link: finding the gateway, the socket to it, and the last words. */
#include "link/socket.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/fail.h"
#include "link/dial.h"
#include "link/link.h"
#include "link/stream.h"

static gs_job_file job;
static int gateway = -1;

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

int gs_socket_descriptor(void) { return gateway; }

const uint8_t *gs_socket_job_id(void) { return job.id; }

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

void gs_stream_write(gs_frame frame, const void *head, size_t head_bytes, const void *tail,
                     size_t tail_bytes) {
    if (!gs_write_frame(gateway, frame, head, head_bytes, tail, tail_bytes)) gateway_gone();
}

size_t gs_stream_read(void *destination, size_t capacity, gs_stream_wait wait) {
    int flags = wait == GS_WAIT_NOT ? MSG_DONTWAIT : wait == GS_WAIT_FOR_ALL ? MSG_WAITALL : 0;
    ssize_t received = recv(gateway, destination, capacity, flags);
    if (received > 0) return (size_t)received;
    if (received == 0 || (errno != EAGAIN && errno != EINTR)) gateway_gone();
    return 0;
}

void gs_stream_sleep(long nanoseconds) {
    struct pollfd input = {.fd = gateway, .events = POLLIN};
    ppoll(&input, 1, &(struct timespec){.tv_nsec = nanoseconds}, NULL);
}
