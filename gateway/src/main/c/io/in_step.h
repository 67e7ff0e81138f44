/* The gateway merges the pieces of a collective write if it has them at the same time. For that, a
 * site's ranks meet now and then, which keeps each from running far ahead of the others. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "api/handwritten.h"

/* All zero at first. The counts of calls are the same at each rank. */
typedef struct {
    int64_t calls, calls_between_meetings;
    int64_t bytes;
    bool has_written;
} gs_in_step;

/* Both are collective. */
void gs_in_step_after_write(gs_file *file, int64_t bytes);
void gs_in_step_before_flush(gs_file *file);
