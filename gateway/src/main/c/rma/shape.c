#include "rma/shape.h"

#include <string.h>

#include "base/fail.h"
#include "io/runs.h"

gs_shape *gs_shape_new(int64_t capacity, int64_t extent) {
    gs_shape *shape = gs_alloc(sizeof *shape + (size_t)capacity * sizeof *shape->runs);
    *shape = (gs_shape){.extent = extent, .low = INT64_MAX, .high = INT64_MIN};
    return shape;
}

bool gs_shape_add(gs_shape *shape, gs_run run) {
    int64_t bytes;
    shape->runs[shape->count].run = run;
    shape->runs[shape->count++].before = shape->size;
    return run.length > 0 && run.count > 0 &&
           !__builtin_mul_overflow(run.length, run.count, &bytes) &&
           !__builtin_add_overflow(shape->size, bytes, &shape->size);
}

const gs_shape *gs_shape_of(gs_type *type) {
    static uint64_t made;
    if (type->shape) return type->shape;
    gs_runs list = gs_runs_of_type(type->handle);
    gs_shape *shape = gs_shape_new((int64_t)list.count, type->extent);
    shape->id = ++made;
    shape->ingredient = gs_ingredient_of(type->handle);
    for (size_t i = 0; i < list.count; i++) {
        gs_run run = list.runs[i];
        int64_t last = run.offset + (run.count - 1) * run.stride;
        gs_shape_add(shape, run);
        shape->low = GS_MIN(shape->low, GS_MIN(run.offset, last));
        shape->high = GS_MAX(shape->high, GS_MAX(run.offset, last) + run.length);
    }
    free(list.runs);
    return type->shape = shape;
}

gs_place gs_place_of(gs_data data) {
    if (data.type->dense || gs_bytes(data) == 0) return (gs_place){data.base, NULL};
    const gs_shape *shape = gs_shape_of(data.type);
    gs_run first = shape->runs[0].run;
    if (first.length == shape->size && (data.count == 1 || shape->extent == shape->size))
        return (gs_place){gs_offset(data.base, first.offset), NULL};
    return (gs_place){data.base, shape};
}

bool gs_data_fits(gs_data data, int64_t limit) {
    const gs_shape *shape = gs_shape_of(data.type);
    int64_t first = (intptr_t)data.base, last, low, high;
    return !__builtin_mul_overflow(data.count - 1, shape->extent, &last) &&
           !__builtin_add_overflow(first, last, &last) &&
           !__builtin_add_overflow(GS_MIN(first, last), shape->low, &low) &&
           !__builtin_add_overflow(GS_MAX(first, last), shape->high, &high) && low >= 0 &&
           high <= limit;
}

/* A position in packed data. Addresses may wrap, and do so alike when they are checked and used. */
typedef struct {
    const gs_shape *shape;
    uintptr_t element;
    int64_t run, block, within;
    int64_t left;
} cursor;

static cursor seek(gs_place place, int64_t skip, int64_t bytes) {
    const gs_shape *shape = place.shape;
    cursor at = {.shape = shape, .element = (uintptr_t)place.base, .within = skip, .left = bytes};
    if (!shape) return at;
    at.element += (uintptr_t)(skip / shape->size) * (uintptr_t)shape->extent;
    skip %= shape->size;
    for (int64_t high = shape->count - 1; at.run < high;) {
        int64_t middle = (at.run + high + 1) / 2;
        if (shape->runs[middle].before <= skip)
            at.run = middle;
        else
            high = middle - 1;
    }
    skip -= shape->runs[at.run].before;
    at.block = skip / shape->runs[at.run].run.length;
    at.within = skip % shape->runs[at.run].run.length;
    return at;
}

/* Gives the address and length of the next contiguous bytes, and moves past them. */
static inline char *step(cursor *at, size_t *length) {
    uintptr_t address = at->element + (uintptr_t)at->within;
    *length = (size_t)at->left;
    if (at->shape) {
        const gs_run *run = &at->shape->runs[at->run].run;
        address += (uintptr_t)run->offset + (uintptr_t)at->block * (uintptr_t)run->stride;
        *length = (size_t)GS_MIN(at->left, run->length - at->within);
        at->within = 0;
        if (++at->block == run->count) at->block = 0, at->run++;
        if (at->run == at->shape->count) at->run = 0, at->element += (uintptr_t)at->shape->extent;
    }
    at->left -= (int64_t)*length;
    return (char *)address;
}

void gs_place_read(gs_place from, int64_t skip, int64_t bytes, char *to) {
    size_t length;
    for (cursor at = seek(from, skip, bytes); at.left > 0; to += length) {
        const char *block = step(&at, &length);
        memcpy(to, block, length);
    }
}

void gs_place_write(gs_place to, int64_t skip, int64_t bytes, const char *from) {
    size_t length;
    for (cursor at = seek(to, skip, bytes); at.left > 0; from += length) {
        char *block = step(&at, &length);
        memcpy(block, from, length);
    }
}

bool gs_place_is_within(gs_place place, int64_t skip, int64_t bytes, const gs_regions *regions) {
    size_t length;
    for (cursor at = seek(place, skip, bytes); at.left > 0;) {
        const char *block = step(&at, &length);
        if (!gs_regions_cover(regions, (uintptr_t)block, length)) return false;
    }
    return true;
}
