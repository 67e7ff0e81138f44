#include "link/link.h"

#include <stdatomic.h>
#include <string.h>

#include "base/fail.h"
#include "base/grid.h"
#include "link/stream.h"

/* Small frames are read in batches; the bulk of a large one goes straight to its destination. */
enum { READ_AHEAD_BYTES = 32 * 1024 };

static char ahead[READ_AHEAD_BYTES];
static size_t ahead_start, ahead_end;
/* Whether those differ, for a thread that is about to sleep without the lock. */
static atomic_bool has_unread;
/* The last read emptied the socket, so asking again at once would waste a system call. */
static bool drained;

/* A byte for each rank names its site. A site's endpoints take its ranks in rising order. */
static void read_placement(size_t ranks) {
    if (ranks != (size_t)gs_grid.fixed) gs_die(1, "the gateway placed %zu ranks", ranks);
    int taken[UINT8_MAX + 1] = {0};
    gs_grid.placed = gs_zeroed(ranks, sizeof *gs_grid.placed);
    for (size_t rank = 0; rank < ranks; rank++) {
        uint8_t site;
        gs_link_read(&site, sizeof site);
        if (site >= gs_grid.site_count || taken[site] == gs_grid.sites[site].ranks)
            gs_die(1, "the gateway placed too many ranks at site %d", site);
        gs_grid.placed[rank] = gs_grid.sites[site].first + taken[site]++;
    }
}

void gs_link_await_welcome(int rank, int size) {
    gs_frame frame;
    gs_welcome_body welcome;
    gs_link_read(&frame, sizeof frame);
    if (frame.channel != GS_CHANNEL_CONTROL || frame.type != GS_WELCOME)
        gs_die(1, "the gateway sent frame type %d in place of WELCOME", frame.type);
    gs_link_read(&welcome, sizeof welcome);
    size_t before_placement = sizeof welcome + welcome.sites * sizeof(gs_welcome_site);
    if (frame.length < before_placement || welcome.site >= welcome.sites)
        gs_die(1, "the gateway sent a malformed WELCOME");
    gs_grid.sites = gs_zeroed(welcome.sites, sizeof *gs_grid.sites);
    for (uint32_t i = 0; i < welcome.sites; i++) {
        gs_welcome_site site;
        gs_link_read(&site, sizeof site);
        gs_grid.sites[i] = (gs_site){(int)site.first, (int)site.ranks, site.allowance};
        gs_grid.elastic = site.policy == GS_LOSS_IS_ERROR;
        gs_grid.separate = site.policy == GS_OWN_WORLD;
        gs_grid.fixed = (int)(site.first + (gs_grid.elastic ? 0 : site.ranks));
    }
    gs_grid.site_count = (int)welcome.sites - gs_grid.elastic;
    gs_grid.here = gs_grid.sites[welcome.site];
    gs_grid.endpoint = (int)welcome.endpoint;
    gs_grid.visiting = gs_is_guest(gs_grid.endpoint);
    if (gs_grid.visiting)
        gs_grid.here = (gs_site){gs_grid.endpoint - rank, size, gs_grid.here.allowance};
    gs_grid.endpoints = GS_MAX(gs_grid.fixed, gs_grid.here.first + gs_grid.here.ranks);
    gs_grid.spare_credit = gs_grid.spare_window = welcome.spare_credit;
    if (frame.length > before_placement) read_placement(frame.length - before_placement);
}

void gs_link_send(gs_frame frame, const void *head, size_t head_bytes, const void *payload,
                  size_t payload_bytes) {
    frame.source = (uint32_t)gs_grid.endpoint;
    gs_stream_write(frame, head, head_bytes, payload, payload_bytes);
}

static void read_ahead(gs_stream_wait wait) {
    ahead_start = 0;
    ahead_end = gs_stream_read(ahead, sizeof ahead, wait);
    drained = ahead_end > 0 && ahead_end < sizeof ahead;
}

bool gs_link_next(gs_frame *frame) {
    if (ahead_start == ahead_end) {
        if (!drained) read_ahead(GS_WAIT_NOT);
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
            taken = gs_stream_read(next, bytes, GS_WAIT_FOR_ALL);
            drained = false;
        } else {
            read_ahead(GS_WAIT_FOR_SOME);
        }
        if (next) next += taken;
        bytes -= taken;
    }
    atomic_store_explicit(&has_unread, ahead_start != ahead_end, memory_order_relaxed);
}

bool gs_link_has_unread(void) { return atomic_load_explicit(&has_unread, memory_order_relaxed); }

void gs_link_sleep(long nanoseconds) {
    if (!gs_link_has_unread()) gs_stream_sleep(nanoseconds);
}
