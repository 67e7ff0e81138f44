/* A datatype as runs of bytes, which any MPI's rank can follow, from any point of the packed data.
 */
#pragma once

#include "data/data.h"
#include "rma/regions.h"
#include "rma/wire.h"

typedef struct gs_shape {
    uint64_t id;              /* no other shape of this rank has had it */
    gs_ingredient ingredient; /* these three are known only where the datatype is */
    int64_t low, high;        /* an element's first byte, and the one after its last */
    int64_t size, extent;
    int64_t count;
    struct {
        gs_run run;
        int64_t before; /* the packed bytes of the earlier runs */
    } runs[];
} gs_shape;

/* It lasts as long as the type. */
const gs_shape *gs_shape_of(gs_type *type);

/* Builds one run by run, and is false for a run that no datatype has. The caller frees it. */
gs_shape *gs_shape_new(int64_t capacity, int64_t extent);
bool gs_shape_add(gs_shape *shape, gs_run run);

/* Elements of a shape that start at an address, or contiguous bytes if the shape is NULL. */
typedef struct {
    char *base;
    const gs_shape *shape;
} gs_place;

/* Has no shape if the data is contiguous. */
gs_place gs_place_of(gs_data data);

/* Whether the data, whose base is an offset, lies between 0 and `limit`. It must not be empty. */
bool gs_data_fits(gs_data data, int64_t limit);

/* Each takes the `bytes` that follow the first `skip` in packed order. */
void gs_place_read(gs_place from, int64_t skip, int64_t bytes, char *to);
void gs_place_write(gs_place to, int64_t skip, int64_t bytes, const char *from);
bool gs_place_is_within(gs_place place, int64_t skip, int64_t bytes, const gs_regions *regions);
