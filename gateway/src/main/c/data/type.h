/* What this library knows about a datatype. A type that a request retains outlives MPI_Type_free.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/native.h"
#include "data/basic.h"
#include "link/frame.h"

typedef struct {
    MPI_Datatype handle;
    int64_t size, extent, true_lb, true_extent;
    /* Any number of elements lie in memory exactly as MPI_Pack would write them. */
    bool dense;
    bool predefined, has_long_double;
    gs_basic basic; /* GS_OPAQUE unless it is predefined */
    gs_element element;
    int users, postponed_frees;
    struct gs_shape *shape; /* see rma/shape.h; one allocation, made on first use */
} gs_type;

/* The handle must be valid. The result lasts until the program frees the type. */
gs_type *gs_type_of(MPI_Datatype handle);

/* Plain bytes that are known to hold such elements. */
gs_type *gs_type_of_bytes(gs_element element);

static inline void gs_type_retain(gs_type *type) { type->users++; }
void gs_type_release(gs_type *type);
