/* The origin's side of a window: one ordered stream of operations to each target.
 *
 * Operations are written into a batch, which leaves when it is full or in the engine's next round.
 * One that does not fit is cut into pieces, unless it can go directly from buffer to window. Each
 * batch is answered once it has been applied. While too much is unanswered, operations queue. */
#pragma once

#include "rma/shape.h"
#include "rma/window.h"

typedef struct gs_parcel gs_parcel;

typedef struct {
    gs_node node, among_drafting;
    gs_window *window;
    int rank;

    gs_list queue; /* operations that are not wholly in batches yet */
    int queued;
    gs_list borrowers;  /* operations that still use the program's buffers */
    gs_list unanswered; /* batches; the last may be the draft */
    gs_parcel *draft;
    uint64_t batches, transfers; /* so far */
    int error;                   /* not raised yet */

    /* The shapes that it has of ours, by slot, and the sum of their runs. */
    uint64_t shapes[GS_SHAPE_SLOTS];
    int shape_count;
    int64_t shape_runs;
    int64_t runs_sent; /* of a shape that takes several records */

    /* This rank's access epoch there. */
    gs_lock_kind lock;
    bool is_unchecked, is_started, used_in_fence;
    struct {
        gs_node node;
        const void *thread; /* NULL unless it is listed */
        uint64_t operation;
    } recent_lock;
} gs_target;

/* A buffer of the program's, or for a target's memory an offset in its window. */
typedef struct {
    gs_place place;
    gs_type *type; /* that owns the place's shape, or NULL */
} gs_operand;

typedef struct {
    gs_record_kind kind;
    int action;
    gs_basic basic;
    gs_element element;
    bool is_atomic;
    int64_t unit;  /* it is cut only at multiples of this */
    int64_t bytes; /* of the window that it touches */
    int64_t given; /* of input; a fetch only reads the rest */
    gs_operand input, output, remote;
    const void *expected; /* for GS_COMPARE_AND_SWAP */
    gs_request *request;  /* completes when the program's buffers are free; or NULL */
} gs_access;

/* NULL if this rank has never touched it. */
static inline gs_target *gs_target_find(const gs_window *window, int rank) {
    return gs_map_get(&window->origin.by_rank, GS_KEY(rank));
}

gs_target *gs_target_of(gs_window *window, int rank);

#define GS_TARGET(link) GS_ITEM(link, gs_target, node)

/* Waits only if the queue is very long. */
void gs_origin_issue(gs_target *target, const gs_access *access);

/* Adds a record that synchronises, and never waits. */
void gs_origin_signal(gs_target *target, gs_record_kind kind, int action);

/* Sends the draft now. */
void gs_origin_dispatch(gs_target *target);

/* Complete here, so that buffers may be reused; or at the target too. */
typedef enum { GS_LOCALLY, GS_REMOTELY } gs_completion;

/* For the window's operations up to this number. */
bool gs_origin_is_complete(const gs_target *target, uint64_t last, gs_completion where);

/* Waits for the operations issued so far to one target, or to all if that is NULL. Raises the first
 * error that they have had. */
int gs_origin_complete(gs_window *window, gs_target *only, gs_completion where);

/* Waits for all, forgets their errors, and frees this side. */
void gs_origin_close(gs_window *window);
