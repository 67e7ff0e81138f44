/* Reading ahead in a view, where a rank reads it in order or at one stride. */
#pragma once

#include "io/transfer.h"

typedef struct {
    bool is_on;
    gs_pattern pattern;
    int64_t taken, asked; /* in the pattern's row */
    gs_list chunks;

    /* The read before, and how far that was after the one before it. */
    int64_t reads, last_position, last_bytes, last_step;
} gs_read_ahead;

/* Hears of every read, and says whether it is the next of a pattern. */
bool gs_read_ahead_expects(gs_file *file, int64_t position, int64_t bytes);

/* Serves a read that was expected. *bytes becomes less where the file ends. */
gs_fault gs_read_ahead_take(gs_file *file, char *into, int64_t *bytes, gs_element element);

void gs_read_ahead_on_write(gs_file *file, int64_t position, int64_t bytes);

/* Drops what was read ahead. */
void gs_read_ahead_stop(gs_file *file);

/* Tells the gateway which parts the view shows, if the mode copies those before they are read. */
void gs_read_ahead_announce(gs_file *file);
