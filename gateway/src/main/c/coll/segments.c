#include "coll/segments.h"

gs_data gs_plan_packed(gs_schedule *plan, gs_data data, bool is_input) {
    gs_data bytes = gs_raw(data.base, gs_bytes(data), data.type->element);
    if (data.type->dense) return bytes;
    bytes = gs_plan_buffer(plan, bytes.type, bytes.count);
    if (is_input)
        gs_plan_copy(plan, data, bytes);
    else
        gs_plan_copy_last(plan, bytes, data);
    return bytes;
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
