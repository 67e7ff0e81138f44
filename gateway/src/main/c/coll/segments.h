/* Cutting a collective's data into one segment per lane. */
#pragma once

#include "base/fail.h"
#include "coll/schedule.h"

static inline int64_t gs_segment_count(int64_t elements, int64_t step) {
    return (elements + step - 1) / step;
}

static inline gs_data gs_segment(gs_data data, int64_t step, int64_t index) {
    return gs_slice(data, index * step, GS_MIN(step, data.count - index * step));
}

/* The data as packed bytes, which are taken from it at the start, or else put into it at the end.
 */
gs_data gs_plan_packed(gs_schedule *plan, gs_data data, bool is_input);

/* Every rank's block in one vector, ordered by site, with segments that stay within a site. */
typedef struct {
    int site;
    int64_t first, count;
} gs_stretch;

typedef struct {
    int64_t *start, *count; /* by rank */
    int64_t total;
    gs_stretch *segments; /* sites take turns, so that all links are busy from the start */
    int64_t segment_count;
} gs_layout;

/* `count` is by rank, and lives as long as the schedule. */
gs_layout gs_layout_by_site(gs_schedule *plan, int64_t *count, int64_t step);

/* The part of a rank's block that lies in a segment; its count may be 0. */
gs_stretch gs_layout_overlap(const gs_layout *layout, gs_stretch segment, int rank);
