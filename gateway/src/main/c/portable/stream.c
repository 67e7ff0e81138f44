#include "portable/stream.h"

#include <math.h>
#include <string.h>

#include "base/fail.h"
#include "portable/host.h"

enum { MIN_ROOM = 64 * 1024, LONGEST_WAIT_MS = 60000 };

/* To look for input, a browser must unwind the stack and turn its event loop. So a rank that polls
 * asks only now and then, and spends at most a fifth of its time on that. */
static const double MIN_POLL_GAP_MS = 0.1, MAX_POLL_GAP_MS = 2, GAP_PER_COST = 4;
static double next_poll_ms;

/* What arrived during a sleep. Flow control bounds it. */
static struct {
    char *bytes;
    size_t start, end, capacity;
} kept;

static double now_ms(void) { return gs_host_clock(GS_CLOCK_MONOTONIC); }

/* One call of `send` for a frame, since a host may make a packet of each. */
void gs_stream_write(gs_frame frame, const void *head, size_t head_bytes, const void *tail,
                     size_t tail_bytes) {
    static char whole[sizeof frame + GS_MAX_BODY];
    frame.length = (uint32_t)(head_bytes + tail_bytes);
    if (frame.length > GS_MAX_BODY) gs_die(1, "a frame of %u bytes is too long", frame.length);
    memcpy(whole, &frame, sizeof frame);
    if (head_bytes) memcpy(whole + sizeof frame, head, head_bytes);
    if (tail_bytes) memcpy(whole + sizeof frame + head_bytes, tail, tail_bytes);
    gs_host_send(whole, sizeof frame + frame.length);
}

static size_t wait_for(void *destination, size_t capacity, int milliseconds) {
    size_t received = gs_host_receive(destination, capacity, milliseconds);
    next_poll_ms = received < capacity ? now_ms() + MIN_POLL_GAP_MS : 0;
    return received;
}

static size_t poll_host(void *destination, size_t capacity) {
    double start = now_ms();
    if (start < next_poll_ms) return 0;
    size_t received = wait_for(destination, capacity, 0);
    if (received == 0) next_poll_ms += GS_MIN(GAP_PER_COST * (now_ms() - start), MAX_POLL_GAP_MS);
    return received;
}

size_t gs_stream_read(void *destination, size_t capacity, gs_stream_wait wait) {
    size_t taken = GS_MIN(capacity, kept.end - kept.start);
    if (taken == 0)
        return wait == GS_WAIT_NOT ? poll_host(destination, capacity)
                                   : wait_for(destination, capacity, GS_NO_LIMIT);
    memcpy(destination, kept.bytes + kept.start, taken);
    kept.start += taken;
    return taken;
}

static void keep_arrivals(double milliseconds) {
    if (kept.start > 0) memmove(kept.bytes, kept.bytes + kept.start, kept.end - kept.start);
    kept.end -= kept.start;
    kept.start = 0;
    if (kept.capacity - kept.end < MIN_ROOM) {
        kept.capacity = 2 * kept.end + MIN_ROOM;
        kept.bytes = gs_resize(kept.bytes, kept.capacity, 1);
    }
    kept.end += wait_for(kept.bytes + kept.end, kept.capacity - kept.end,
                         (int)ceil(GS_MIN(milliseconds, LONGEST_WAIT_MS)));
}

void gs_stream_sleep(long nanoseconds) {
    if (kept.start == kept.end) keep_arrivals((double)GS_MAX(nanoseconds, 0) / 1e6);
}

void gs_stream_pause(double until_ms) {
    for (double left; (left = until_ms - now_ms()) > 0;) keep_arrivals(left);
}
