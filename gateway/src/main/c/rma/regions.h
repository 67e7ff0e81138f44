/* The memory that a window exposes, as ranges of addresses. All zero is an empty set. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    struct gs_region {
        uintptr_t start, end;
    } * sorted;
    size_t count, capacity;
} gs_regions;

/* False if it overlaps another. */
bool gs_regions_add(gs_regions *regions, uintptr_t start, uintptr_t bytes);

/* False if none starts there. */
bool gs_regions_remove(gs_regions *regions, uintptr_t start);

/* Regions that touch count as one. */
bool gs_regions_cover(const gs_regions *regions, uintptr_t start, uintptr_t bytes);
