#include "rma/regions.h"

#include <string.h>

#include "base/fail.h"

static size_t count_starting_by(const gs_regions *regions, uintptr_t address) {
    size_t low = 0, high = regions->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (regions->sorted[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool gs_regions_add(gs_regions *regions, uintptr_t start, uintptr_t bytes) {
    size_t at = count_starting_by(regions, start);
    if (start + bytes < start || (at > 0 && regions->sorted[at - 1].end > start) ||
        (at < regions->count && regions->sorted[at].start < start + bytes))
        return false;
    if (regions->count == regions->capacity) {
        regions->capacity = GS_MAX(1, 2 * regions->capacity);
        regions->sorted = gs_resize(regions->sorted, regions->capacity, sizeof *regions->sorted);
    }
    struct gs_region *place = &regions->sorted[at];
    memmove(place + 1, place, (regions->count++ - at) * sizeof *place);
    *place = (struct gs_region){start, start + bytes};
    return true;
}

bool gs_regions_remove(gs_regions *regions, uintptr_t start) {
    size_t after = count_starting_by(regions, start);
    if (after == 0 || regions->sorted[after - 1].start != start) return false;
    struct gs_region *place = &regions->sorted[after - 1];
    memmove(place, place + 1, (regions->count-- - after) * sizeof *place);
    return true;
}

bool gs_regions_cover(const gs_regions *regions, uintptr_t start, uintptr_t bytes) {
    size_t after = count_starting_by(regions, start);
    if (after == 0 || start + bytes < start) return false;
    uintptr_t end = regions->sorted[after - 1].end;
    while (end < start + bytes && after < regions->count && regions->sorted[after].start == end)
        end = regions->sorted[after++].end;
    return start + bytes <= end;
}
