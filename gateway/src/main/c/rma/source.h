/* An origin, as a target sees it. */
#pragma once

#include "rma/post.h"
#include "rma/shape.h"
#include "rma/window.h"

typedef struct gs_source gs_source;

/* It leaves when its batch has been read to the end and the batch's direct transfers are over. */
typedef struct {
    gs_source *source;
    uint64_t number;
    gs_draft draft;
    gs_element element;
    int pending;
} gs_answer;

struct gs_source {
    gs_window *window;
    int rank;
    gs_node among_ready;
    bool is_ready;
    int failure; /* why it will send no more */

    /* One batch is taken at a time, so those behind one that must wait stay under flow control. */
    gs_request *listening;
    gs_blob batch;
    int64_t next;      /* the offset of its next record */
    gs_answer *answer; /* NULL until the batch has been begun */
    uint64_t batches, transfers;
    int unsent_answers, open_transfers;

    gs_shape *shapes[GS_SHAPE_SLOTS];
    gs_shape *new_shape; /* whose runs are still coming */
    int64_t new_runs;

    gs_lock_kind held, wanted;
    gs_node in_lock_queue;
    uint64_t ticket, overtaken;
    bool is_exposed_to;
};
