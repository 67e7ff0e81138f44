#include "solo/handle.h"

#include <limits.h>
#include <string.h>

void *solo_handle_new(gs_map *table, void *object) {
    static uintptr_t last = SOLO_FIRST_HANDLE;
    do last = last < INT_MAX ? last + 1 : SOLO_FIRST_HANDLE;
    while (gs_map_get(table, last));
    gs_map_put(table, last, object);
    return (void *)last;
}

int solo_copy_name(char *to, const char *from) {
    size_t length = strnlen(from, MPI_MAX_OBJECT_NAME - 1);
    memcpy(to, from, length);
    to[length] = '\0';
    return (int)length;
}
