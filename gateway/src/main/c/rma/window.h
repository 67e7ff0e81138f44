/* A window that spans sites: a real window of one rank and no memory, which keeps attributes, the
 * name and the error handler, and this side table.
 *
 * Every access is a message that the target applies in its progress engine, so each rank is the one
 * arbiter of its own memory and lock. A rank plays two parts: origin.h sends, target.h serves. */
#pragma once

#include "base/fail.h"
#include "base/list.h"
#include "comm/comm.h"
#include "p2p/request.h"
#include "rma/regions.h"

typedef struct gs_window gs_window;

/* What every rank knows of each one's memory. */
typedef struct {
    int64_t size, unit;
} gs_window_part;

/* This rank as an origin. */
typedef struct {
    gs_map by_rank;
    gs_list targets;     /* those that it has touched; the list only grows */
    gs_list drafting;    /* targets whose newest batch is not sent yet */
    gs_request *nudge;   /* has the engine send those in its next round */
    uint64_t operations; /* issued so far */
    uint64_t polled_at;  /* that number when a local flush last looked */
    int64_t load;        /* the memory that unanswered batches stand for */
} gs_origin_side;

/* This rank as a target. */
typedef struct {
    gs_map by_rank;       /* of gs_source */
    gs_request *greeting; /* waits for origins that it has not heard of */
    gs_list ready;        /* sources that may be able to go on */
    bool is_closing;
    int under_way; /* its sends and receives */

    gs_list lock_queue;
    int readers;
    bool has_writer;
    uint64_t tickets;

    int fence_marks; /* origins that have ended the present fence epoch here */
    int exposed;     /* origins whose MPI_Win_complete is still to come */
    int exposure_error;
} gs_target_side;

typedef struct {
    uint64_t fences;                 /* completed */
    bool after_fence, used_in_fence; /* an operation would belong, or belongs, to a fence epoch */
    bool is_started, is_posted;
    int locks; /* by MPI_Win_lock */
    bool locks_all, all_unchecked;
} gs_epochs;

struct gs_window {
    MPI_Win handle;
    gs_comm *comm; /* a private copy */
    gs_map ranks;  /* from an endpoint to its gs_member, filled on first use */
    bool is_fatal;
    MPI_Info hints;

    int flavor, unit;
    char *base;
    MPI_Aint size;
    gs_window_part *parts;
    gs_regions memory, empty_attachments;

    gs_epochs epochs;
    gs_origin_side origin;
    gs_target_side target;
};

extern gs_map gs_windows;

/* NULL for a window inside one site. */
static inline gs_window *gs_window_find(MPI_Win handle) {
    return gs_map_get(&gs_windows, GS_KEY(handle));
}

static inline bool gs_window_is_dynamic(const gs_window *window) {
    return window->flavor == MPI_WIN_FLAVOR_DYNAMIC;
}

static inline bool gs_window_is_passive(const gs_window *window) {
    return window->epochs.locks > 0 || window->epochs.locks_all;
}
