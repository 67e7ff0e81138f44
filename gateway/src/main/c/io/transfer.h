/* Reads through the gateway. They wait in one queue, and go out as this rank's window allows. */
#pragma once

#include "api/handwritten.h"
#include "base/list.h"
#include "io/fault.h"

/* Accesses of `length` bytes, each `stride` after the one before, as one row of bytes. */
typedef struct {
    int64_t start, length, stride;
} gs_pattern;

static inline gs_pattern gs_pattern_from(int64_t start) {
    return (gs_pattern){start, INT64_MAX, 0};
}

/* The position in the view of one of the row's bytes. */
static inline int64_t gs_pattern_at(gs_pattern pattern, int64_t index) {
    return pattern.start + index / pattern.length * pattern.stride + index % pattern.length;
}

typedef struct gs_transfer gs_transfer;
struct gs_transfer {
    gs_file *file;
    gs_pattern pattern;
    int64_t first, bytes; /* which of the row's */
    char *into;
    gs_element element;
    void (*on_done)(gs_transfer *); /* may free it, and may be NULL */

    bool done;
    int64_t got; /* less than `bytes` where the file ends */
    gs_fault_kind fault;

    gs_node node;
    int64_t asked;
    int open;
};

void gs_transfer_start(gs_transfer *transfer);
gs_fault gs_transfer_await(gs_transfer *transfer);

/* Asks for no more. It then needs neither its file nor its view, and ends as usual. */
void gs_transfer_cut_short(gs_transfer *transfer);

/* Of one that is done. */
gs_fault gs_transfer_fault(const gs_transfer *transfer);

void gs_transfers_advance(void);
