#include "io/transfer.h"

#include <stdio.h>

#include "io/ask.h"
#include "io/file.h"
#include "p2p/progress.h"

typedef struct {
    gs_ask ask;
    gs_transfer *transfer;
    int64_t at, bytes;
} part;

static gs_list queue;
static char last_fault[GS_FAULT_TEXT_BYTES];

static void end_if_done(gs_transfer *transfer) {
    if (transfer->open > 0 || transfer->asked < transfer->bytes) return;
    transfer->done = true;
    if (transfer->on_done) transfer->on_done(transfer);
}

static void on_part(gs_ask *ask, const gs_file_body *reply, int64_t bytes, const char *text) {
    part own = *(part *)ask;
    free(ask);
    gs_transfer *transfer = own.transfer;
    if (bytes < own.bytes) transfer->got = GS_MIN(transfer->got, own.at + bytes);
    if (reply->detail) {
        transfer->fault = (gs_fault_kind)reply->detail;
        snprintf(last_fault, sizeof last_fault, "%.500s", text);
    }
    transfer->open--;
    end_if_done(transfer);
}

static void ask_for_part(gs_transfer *transfer) {
    static gs_pieces pieces;
    const gs_file *file = transfer->file;
    int64_t at = transfer->asked;
    while (transfer->asked < transfer->bytes && !gs_pieces_are_full(&pieces)) {
        int64_t index = transfer->first + transfer->asked, length = transfer->pattern.length;
        int64_t bytes = GS_MIN(transfer->bytes - transfer->asked, length - index % length);
        transfer->asked +=
            gs_pieces_add(&pieces, &file->view, gs_pattern_at(transfer->pattern, index), bytes);
    }
    part *next = gs_alloc(sizeof *next);
    *next = (part){{.into = transfer->into + at, .on_reply = on_part}, transfer, at, pieces.bytes};
    transfer->open++;
    gs_ask_send(&next->ask, GS_FILE_READ, (gs_file_body){.file = file->number, .home = file->home},
                transfer->element, &pieces, NULL);
}

void gs_transfers_advance(void) {
    while (queue.first && gs_ask_has_room()) {
        gs_transfer *transfer = GS_ITEM(queue.first, gs_transfer, node);
        ask_for_part(transfer);
        if (transfer->asked == transfer->bytes) gs_list_shift(&queue);
    }
}

void gs_transfer_start(gs_transfer *transfer) {
    transfer->got = transfer->bytes;
    gs_list_append(&queue, &transfer->node);
    gs_transfers_advance();
}

void gs_transfer_cut_short(gs_transfer *transfer) {
    if (transfer->asked < transfer->bytes) gs_list_remove(&queue, &transfer->node);
    transfer->bytes = transfer->asked;
    end_if_done(transfer);
}

gs_fault gs_transfer_fault(const gs_transfer *transfer) {
    return transfer->fault ? gs_fault_of(transfer->fault, "%s", last_fault) : GS_NO_FAULT;
}

gs_fault gs_transfer_await(gs_transfer *transfer) {
    for (gs_patience patience = {0}; !transfer->done;) gs_idle_for_frame(&patience);
    return gs_transfer_fault(transfer);
}
