#include "io/read_ahead.h"

#include <string.h>

#include "io/ask.h"
#include "io/file.h"

/* It reads ahead by GROWTH times what the pattern has read, between two shares of the rank's
 * window. To go further the pattern must be long, which bounds what is read in vain at its end. */
enum { GROWTH = 4, LEAST_SHARE = 32, USUAL_SHARE = 8, WASTED_SHARE = 16 };
enum { CHUNK_BYTES = 128 << 10, MAX_ANNOUNCED_FRAMES = 32, MAX_ANNOUNCED_STEPS = 1 << 22 };

typedef struct {
    gs_transfer transfer;
    gs_node node;
    char bytes[];
} chunk;

static void free_chunk(gs_transfer *transfer) { free(transfer); }

void gs_read_ahead_stop(gs_file *file) {
    file->ahead.is_on = false;
    for (gs_node *node; (node = gs_list_shift(&file->ahead.chunks));) {
        gs_transfer *transfer = &GS_ITEM(node, chunk, node)->transfer;
        transfer->on_done = free_chunk;
        gs_transfer_cut_short(transfer);
    }
}

static bool is_next(const gs_read_ahead *ahead, int64_t position, int64_t bytes) {
    return ahead->is_on && position == gs_pattern_at(ahead->pattern, ahead->taken) &&
           (ahead->pattern.stride == 0 || bytes == ahead->pattern.length);
}

bool gs_read_ahead_expects(gs_file *file, int64_t position, int64_t bytes) {
    gs_read_ahead *ahead = &file->ahead;
    int64_t step = position - ahead->last_position;
    if (!is_next(ahead, position, bytes)) {
        gs_read_ahead_stop(file);
        /* A view with gaps says what is this rank's, so it needs no second read to be believed. */
        bool is_in_order = ahead->reads ? step == ahead->last_bytes : file->view.has_gaps;
        bool is_strided = ahead->reads > 1 && step == ahead->last_step && step > bytes &&
                          bytes == ahead->last_bytes;
        ahead->is_on = is_in_order || is_strided;
        ahead->pattern =
            is_in_order ? gs_pattern_from(position) : (gs_pattern){position, bytes, step};
        ahead->taken = ahead->asked = 0;
    }
    ahead->reads++;
    ahead->last_position = position;
    ahead->last_bytes = bytes;
    ahead->last_step = step;
    return ahead->is_on;
}

static int64_t distance(int64_t taken) {
    int64_t window = gs_ask_window();
    int64_t most = GS_MIN(window, GS_MAX(window / USUAL_SHARE, taken / WASTED_SHARE));
    return GS_MIN(most, GS_MAX(window / LEAST_SHARE, GROWTH * taken));
}

/* `needed` is where the current read ends in the row. Beyond it, the file's end is a limit. */
static void ask_ahead(gs_file *file, int64_t needed, gs_element element) {
    gs_read_ahead *ahead = &file->ahead;
    int64_t goal = GS_MIN(needed + distance(needed), ahead->taken + gs_ask_window());
    int64_t size = GS_MIN(CHUNK_BYTES, gs_ask_window() / 4);
    while (ahead->asked < goal) {
        int64_t bytes = size, position = gs_pattern_at(ahead->pattern, ahead->asked);
        gs_pattern row = ahead->pattern;
        double span = row.stride ? ((double)size / (double)row.length + 2) * (double)row.stride
                                 : (double)size;
        bool is_inside = span < 1e18 && gs_view_reaches(&file->view, position, (int64_t)span) &&
                         gs_view_run(&file->view, position, 1).offset < file->size;
        if (!is_inside) bytes = GS_MIN(size, needed - ahead->asked);
        if (bytes <= 0) return;
        chunk *next = gs_alloc(sizeof *next + (size_t)bytes);
        next->transfer = (gs_transfer){.file = file,
                                       .pattern = ahead->pattern,
                                       .first = ahead->asked,
                                       .bytes = bytes,
                                       .into = next->bytes,
                                       .element = element};
        gs_list_append(&ahead->chunks, &next->node);
        ahead->asked += bytes;
        gs_transfer_start(&next->transfer);
    }
}

gs_fault gs_read_ahead_take(gs_file *file, char *into, int64_t *bytes, gs_element element) {
    gs_read_ahead *ahead = &file->ahead;
    int64_t start = ahead->taken, end = start + *bytes;
    while (ahead->taken < end) {
        ask_ahead(file, end, element);
        chunk *next = GS_ITEM(ahead->chunks.first, chunk, node);
        gs_fault fault = gs_transfer_await(&next->transfer);
        int64_t at = ahead->taken - next->transfer.first;
        int64_t count = GS_MIN(end - ahead->taken, next->transfer.got - at);
        if (fault.kind || count == 0) {
            *bytes = ahead->taken - start;
            gs_read_ahead_stop(file);
            return fault;
        }
        memcpy(into + (ahead->taken - start), next->bytes + at, (size_t)count);
        ahead->taken += count;
        if (at + count == next->transfer.bytes) {
            gs_list_shift(&ahead->chunks);
            free(next);
        }
    }
    return GS_NO_FAULT;
}

void gs_read_ahead_on_write(gs_file *file, int64_t position, int64_t bytes) {
    const gs_read_ahead *ahead = &file->ahead;
    if (ahead->is_on && position + bytes > gs_pattern_at(ahead->pattern, ahead->taken))
        gs_read_ahead_stop(file);
}

static void on_announced(gs_ask *ask, const gs_file_body *reply, int64_t bytes, const char *text) {
    (void)reply, (void)bytes, (void)text;
    free(ask);
}

void gs_read_ahead_announce(gs_file *file) {
    if (file->is_own_program) return;
    if (file->is_announced || file->direct != MPI_FILE_NULL || !strcmp(file->mode, "proxy")) return;
    file->is_announced = true;
    const gs_view *view = &file->view;
    /* A view without gaps does not say which parts are this rank's. */
    bool has_parts = view->has_gaps && strcmp(file->mode, "copy");
    int64_t end = has_parts ? gs_view_position_of(view, file->size) : 0, position = 0, steps = 0;
    gs_pieces pieces = {0};
    for (int frame = 0; frame == 0 || (position < end && frame < MAX_ANNOUNCED_FRAMES); frame++) {
        for (; position < end && pieces.list.count < GS_MAX_RUNS; steps++) {
            gs_run run = gs_view_run(view, position, end - position);
            gs_runs_add(&pieces.list, run);
            position = steps < MAX_ANNOUNCED_STEPS ? position + run.length * run.count : end;
        }
        gs_ask *ask = gs_alloc(sizeof *ask);
        *ask = (gs_ask){.on_reply = on_announced};
        gs_file_body body = {.file = file->number, .home = file->home, .value = frame};
        gs_ask_send(ask, GS_FILE_EXPECT, body, GS_UNKNOWN, &pieces, NULL);
    }
    free(pieces.list.runs);
}
