/* Writes through the gateway. Small ones gather in a frame, and none waits for the home. */
#pragma once

#include "api/handwritten.h"
#include "io/ask.h"

typedef struct {
    gs_pieces pieces;
    char *data;
    gs_element element;
} gs_write_behind;

/* Returns when the bytes are copied, which waits for room in this rank's window. */
void gs_write_behind_add(gs_file *file, int64_t position, const char *from, int64_t bytes,
                         gs_element element);

/* Passes what has gathered to the gateway. */
void gs_write_behind_send(gs_file *file);

/* The same, and waits until the gateway has all that this rank has written. */
void gs_write_behind_hand_over(gs_file *file);

void gs_write_behind_free(gs_file *file);
