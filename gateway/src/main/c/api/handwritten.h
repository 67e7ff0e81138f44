/* Declares every gs_NAME, gs_plan_NAME and gs_site_NAME that api/functions.txt asks for, with the
 * parameters of the site's own mpi.h. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/native.h"

typedef struct gs_comm gs_comm;
typedef struct gs_file gs_file;
typedef struct gs_schedule gs_schedule;
typedef struct gs_window gs_window;

/* An array of counts or displacements, which are wider in a large-count call. */
typedef struct {
    const void *values;
    size_t width;
} gs_counts;

#define GS_COUNTS(array) ((gs_counts){array, sizeof *(array)})

static inline int64_t gs_count_at(gs_counts counts, int index) {
    return counts.width == sizeof(int) ? ((const int *)counts.values)[index]
                                       : ((const int64_t *)counts.values)[index];
}

#include "generated/handwritten.h"
