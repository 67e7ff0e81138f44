#include "keeper/recording.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <unistd.h>

#include "link/dial.h"
#include "record/clock.h"
#include "record/ring.h"

enum { PIECE_BYTES = 64 * 1024, CALM_MS = 50, BUSY_MS = 2, LINGER_MS = 30000 };

static gs_ring *ring;
static int gateway = -1, rank_ended = -1;
static int64_t own_origin;
static uint64_t sent;
static pthread_t carrier;
static bool is_carrying;

static bool say(uint8_t type, const void *body, size_t bytes) {
    gs_frame frame = {.channel = GS_CHANNEL_CONTROL, .type = type};
    return gs_write_frame(gateway, frame, body, bytes, NULL, 0);
}

static bool say_time(uint8_t type) {
    return say(type, &(int64_t){gs_clock_now()}, sizeof(int64_t));
}

static bool answer(void) {
    gs_frame frame;
    if (recv(gateway, &frame, sizeof frame, MSG_WAITALL) != sizeof frame) return false;
    if (frame.type == GS_ENOUGH) ring->closed = 1;
    return frame.type != GS_ASK_TIME || say_time(GS_TIME);
}

/* Returns the bytes that it sent, or -1. */
static int64_t send_records(void) {
    uint64_t end = atomic_load_explicit(&ring->written, memory_order_acquire), start = sent;
    /* A rank that writes where it should not may have hit the ring. */
    if (end - sent > GS_RING_BYTES) return -1;
    /* The rank may have a time namespace of its own. */
    int64_t lead = start == 0 && end > 0 ? ring->clock_origin - own_origin : 0;
    if (lead && !say(GS_CLOCK_LEAD, &lead, sizeof lead)) return -1;
    while (sent < end) {
        size_t at = sent % GS_RING_BYTES, bytes = PIECE_BYTES;
        if (bytes > end - sent) bytes = end - sent;
        if (bytes > GS_RING_BYTES - at) bytes = GS_RING_BYTES - at;
        if (!say(GS_RECORDS, ring->bytes + at, bytes)) return -1;
        atomic_store_explicit(&ring->read, sent += bytes, memory_order_release);
    }
    return (int64_t)(end - start);
}

static bool carry_until_rank_ends(void) {
    struct pollfd events[] = {{.fd = gateway, .events = POLLIN},
                              {.fd = rank_ended, .events = POLLIN}};
    int64_t due = 0;
    for (;;) {
        int64_t left_ms = (due - gs_clock_now()) / 1000000;
        if (poll(events, 2, left_ms > 0 ? (int)left_ms : 0) < 0) continue;
        if (events[1].revents) {
            int64_t end = gs_clock_now();
            return send_records() >= 0 && say(GS_RECORDED, &end, sizeof end);
        }
        /* Records would hold up the next answer, which is to come as quickly as this one. */
        if (events[0].revents) {
            if (!answer()) return false;
            continue;
        }
        int64_t bytes = send_records();
        if (bytes < 0) return false;
        due = gs_clock_now() + (bytes > PIECE_BYTES ? BUSY_MS : CALM_MS) * INT64_C(1000000);
    }
}

static void *carry(void *unused) {
    if (carry_until_rank_ends()) {
        struct pollfd input = {.fd = gateway, .events = POLLIN};
        while (poll(&input, 1, LINGER_MS) > 0 && answer()) continue;
    }
    ring->closed = 1;
    close(gateway);
    return unused;
}

static bool share_ring(void) {
    int segment = shmget(IPC_PRIVATE, sizeof *ring, IPC_CREAT | 0600);
    if (segment < 0) return false;
    void *memory = shmat(segment, NULL, 0);
    /* Linux keeps it for as long as it is attached, and still lets the rank attach. */
    shmctl(segment, IPC_RMID, NULL);
    if (memory == (void *)-1) return false;
    ring = memory;
    ring->magic = GS_RING_MAGIC;
    char id[16];
    snprintf(id, sizeof id, "%d", segment);
    return setenv(GS_RING_VARIABLE, id, 1) == 0;
}

bool gs_recording_open(const char *job_path, const gs_job_file *job, gs_hello_body hello) {
    char problem[1024];
    hello.role = GS_ROLE_RECORDING;
    hello.ticket = gs_clock_identity();
    own_origin = gs_clock_origin();
    if (!share_ring() || (rank_ended = eventfd(0, EFD_CLOEXEC)) < 0)
        snprintf(problem, sizeof problem, "no shared memory: %s", strerror(errno));
    else
        gateway = gs_dial(job_path, job, hello, problem, sizeof problem);
    if (gateway < 0 && access(job_path, F_OK) == 0)
        fprintf(stderr, "gridspan: a rank at site %s is not recorded: %s\n", job->site, problem);
    return gateway >= 0;
}

void gs_recording_start(void) {
    if (gateway < 0) return;
    is_carrying = pthread_create(&carrier, NULL, carry, NULL) == 0;
    if (is_carrying) return;
    ring->closed = 1;
    close(gateway);
}

void gs_recording_rank_ended(void) {
    if (is_carrying) eventfd_write(rank_ended, 1);
}

void gs_recording_await(void) {
    gs_recording_rank_ended();
    if (is_carrying) pthread_join(carrier, NULL);
}
