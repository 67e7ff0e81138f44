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

/* A program's buffer, and the packed bytes as which it travels. Lanes pack or unpack their own
 * segments, so that this overlaps with the transfer of others. */
typedef struct {
    gs_data data, bytes;
    bool is_input;
} gs_staging;

/* The bytes lie `offset` into a vector that is cut every GS_SEGMENT_BYTES. An element with a cut in
 * it belongs to no lane, so it is packed at the start or unpacked at the end. */
gs_staging gs_plan_staging(gs_schedule *plan, gs_data data, gs_data bytes, int64_t offset,
                           bool is_input);

/* The same for data that is the whole vector, in its own memory if it is dense. */
gs_staging gs_plan_packed(gs_schedule *plan, gs_data data, bool is_input);

/* Packs or unpacks the elements that lie within these bytes. */
void gs_lane_stage(gs_lane *lane, const gs_staging *staging, int64_t first, int64_t count);

/* The same for the lane's segment of a whole vector. */
void gs_lane_stage_segment(gs_lane *lane, const gs_staging *staging);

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
