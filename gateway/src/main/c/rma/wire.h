/* The messages of a window, as docs/window-protocol.md defines them. */
#pragma once

#include <stdint.h>

#include "data/basic.h"
#include "io/frame.h"

enum {
    /* The most that a batch or an answer holds. */
    GS_BATCH_BYTES = 64 * 1024,
    /* The shapes that a target keeps for one origin. */
    GS_SHAPE_SLOTS = 64,
    GS_NO_SHAPE = 255,
};

typedef enum {
    GS_TAG_HELLO,
    GS_TAG_BATCH,
    GS_TAG_ANSWER,
    GS_TAG_PUT_DATA,
    GS_TAG_GET_DATA
} gs_window_tag;

typedef enum {
    GS_UPDATE = 1,
    GS_FETCH,
    GS_DIRECT_PUT,
    GS_DIRECT_GET,
    GS_SHAPE,
    GS_LOCK,
    GS_UNLOCK,
    GS_ACCESS_START,
    GS_ACCESS_COMPLETE,
    GS_FENCE,
} gs_record_kind;

/* The last is the shared lock that MPI_Win_lock_all takes when it first touches a rank. */
typedef enum { GS_UNLOCKED, GS_EXCLUSIVE, GS_SHARED, GS_SHARED_LATE } gs_lock_kind;

typedef struct {
    uint64_t fences; /* that the origin has completed */
} gs_batch_head;

/* Its payload follows, padded to a multiple of 8 bytes. */
typedef struct {
    /* For GS_LOCK the action is a gs_lock_kind; for a direct transfer `basic` is a gs_element.
     * A put is an update by GS_REPLACE, and a get a fetch with GS_NO_OP. */
    uint8_t kind, action, basic, slot;
    uint32_t bytes; /* of the window that it touches, or of a shape's runs */
    int64_t offset; /* in the window; for GS_SHAPE the number of all its runs */
    /* The packed bytes of the shape that come before this piece; the length of a direct transfer;
     * or the extent of a new shape. */
    int64_t detail;
} gs_batch_record;

/* Starts an answer, for all of the batch's updates, and then each fetch's data. */
typedef struct {
    uint64_t is_out_of_range;
} gs_verdict;

static inline int64_t gs_padded(int64_t bytes) { return (bytes + 7) & -8; }

/* How many values an update or a fetch carries for each that it touches. */
static inline int gs_operands_of(gs_action action) {
    return action == GS_NO_OP ? 0 : action == GS_COMPARE_AND_SWAP ? 2 : 1;
}
