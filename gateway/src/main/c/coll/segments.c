#include "coll/segments.h"

static gs_data packed_part(const gs_staging *staging, int64_t element, int64_t count) {
    int64_t size = staging->data.type->size;
    return gs_slice(staging->bytes, element * size, count * size);
}

gs_staging gs_plan_staging(gs_schedule *plan, gs_data data, gs_data bytes, int64_t offset,
                           bool is_input) {
    if (data.type->dense) data = gs_raw(data.base, gs_bytes(data), bytes.type->element);
    gs_staging staging = {data, bytes, is_input};
    int64_t size = data.type->size, previous = -1;
    for (int64_t cut = GS_SEGMENT_BYTES - offset % GS_SEGMENT_BYTES; cut < bytes.count;
         cut += GS_SEGMENT_BYTES) {
        if (cut % size == 0 || cut / size == previous) continue;
        previous = cut / size;
        gs_data element = gs_slice(data, previous, 1), packed = packed_part(&staging, previous, 1);
        if (is_input)
            gs_plan_copy(plan, element, packed);
        else
            gs_plan_copy_last(plan, packed, element);
    }
    return staging;
}

gs_staging gs_plan_packed(gs_schedule *plan, gs_data data, bool is_input) {
    gs_data bytes = gs_raw(data.base, gs_bytes(data), data.type->element);
    if (!data.type->dense) bytes = gs_plan_buffer(plan, bytes.type, bytes.count);
    return gs_plan_staging(plan, data, bytes, 0, is_input);
}

void gs_lane_stage(gs_lane *lane, const gs_staging *staging, int64_t first, int64_t count) {
    if (count == 0 || staging->data.base == staging->bytes.base) return;
    int64_t size = staging->data.type->size, element = gs_segment_count(first, size);
    int64_t whole = (first + count) / size - element;
    if (whole <= 0) return;
    gs_data data = gs_slice(staging->data, element, whole);
    gs_data packed = packed_part(staging, element, whole);
    gs_lane_copy(lane, staging->is_input ? data : packed, staging->is_input ? packed : data);
}

void gs_lane_stage_segment(gs_lane *lane, const gs_staging *staging) {
    int64_t first = gs_lane_index(lane) * GS_SEGMENT_BYTES;
    gs_lane_stage(lane, staging, first, GS_MIN(GS_SEGMENT_BYTES, staging->bytes.count - first));
}

gs_layout gs_layout_by_site(gs_schedule *plan, int64_t *count, int64_t step) {
    const gs_comm *comm = gs_schedule_comm(plan);
    gs_layout layout = {.start = gs_plan_alloc(plan, (size_t)comm->size, sizeof *layout.start),
                        .count = count};
    gs_stretch *rest = gs_plan_alloc(plan, (size_t)comm->site_count, sizeof *rest);
    for (int site = 0; site < comm->site_count; site++) {
        int64_t first = layout.total;
        for (int i = 0; i < comm->sites[site].size; i++) {
            int rank = comm->sites[site].ranks[i];
            layout.start[rank] = layout.total;
            layout.total += count[rank];
        }
        rest[site] = (gs_stretch){site, first, layout.total - first};
        layout.segment_count += gs_segment_count(rest[site].count, step);
    }
    layout.segments = gs_plan_alloc(plan, (size_t)layout.segment_count, sizeof *layout.segments);
    for (int64_t made = 0, turn = 0; made < layout.segment_count; turn++) {
        gs_stretch *site = &rest[turn % comm->site_count];
        int64_t taken = GS_MIN(site->count, step);
        if (taken > 0) layout.segments[made++] = (gs_stretch){site->site, site->first, taken};
        site->first += taken;
        site->count -= taken;
    }
    return layout;
}

gs_stretch gs_layout_overlap(const gs_layout *layout, gs_stretch segment, int rank) {
    int64_t first = GS_MAX(segment.first, layout->start[rank]);
    int64_t end = GS_MIN(segment.first + segment.count, layout->start[rank] + layout->count[rank]);
    return (gs_stretch){segment.site, first, GS_MAX(end - first, 0)};
}
