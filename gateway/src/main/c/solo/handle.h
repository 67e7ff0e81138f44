/* Handles: keys of one table for each kind of object. A number is not given out again for a long
 * time, so a handle that was freed is recognised. */
#pragma once

#include "base/map.h"

/* Predefined handles lie below. */
enum { SOLO_FIRST_HANDLE = 256 };

void *solo_handle_new(gs_map *table, void *object);

/* NULL if the handle is not in the table. */
static inline void *solo_object(const gs_map *table, const void *handle) {
    return gs_map_get(table, GS_KEY(handle));
}

/* Copies a name of at most MPI_MAX_OBJECT_NAME bytes, its end included. Returns its length. */
int solo_copy_name(char *to, const char *from);
