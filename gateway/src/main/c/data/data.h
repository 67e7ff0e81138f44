/* A typed buffer, and moving its contents to and from packed bytes. */
#pragma once

#include <stddef.h>

#include "data/type.h"

typedef struct {
    char *base;
    int64_t count;
    gs_type *type;
} gs_data;

static inline int64_t gs_bytes(gs_data data) { return data.count * data.type->size; }

static inline gs_data gs_raw(void *base, int64_t bytes, gs_element element) {
    return (gs_data){base, bytes, gs_type_of_bytes(element)};
}

/* The base may be MPI_BOTTOM, a null pointer, so this adds integers. */
static inline char *gs_offset(const void *base, int64_t bytes) {
    return (char *)((uintptr_t)base + (uintptr_t)bytes);
}

static inline gs_data gs_slice(gs_data data, int64_t first, int64_t count) {
    return (gs_data){gs_offset(data.base, first * data.type->extent), count, data.type};
}

/* Checks a program's arguments as the site's MPI would, and raises what is wrong on `comm`. */
int gs_data_describe(MPI_Comm comm, const void *base, MPI_Count count, MPI_Datatype type,
                     gs_data *data);

/* Memory for `count` elements in the type's own layout. *allocation is for gs_scratch_give. */
gs_data gs_data_allocate(gs_type *type, int64_t count, void **allocation);

void gs_pack(gs_data from, char *to);

/* `bytes` may be less than the buffer holds, and end within an element. */
int gs_unpack(const char *from, int64_t bytes, gs_data to);

/* Gives MPI_ERR_TRUNCATE, without raising it, if `to` is too small. */
int gs_copy(gs_data from, gs_data to);

/* Any number of packed bytes as a count and type for the site's MPI. Release it once the call that
 * takes it has returned. */
typedef struct {
    int count;
    MPI_Datatype type;
} gs_packed;

gs_packed gs_packed_of(int64_t bytes);
void gs_packed_release(gs_packed packed);
