#include <stdlib.h>
#include <string.h>

#include "gridspan_support.h"

void *gridspan_allocate(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory) gridspan_fail("out of memory for %zu items of %zu bytes", count, size);
    return memory;
}

void *gridspan_grow(void *items, int *room, int count, size_t size) {
    if (count <= *room) return items;
    void *larger = gridspan_allocate(2 * (size_t)count, size);
    if (items) memcpy(larger, items, (size_t)*room * size);
    free(items);
    *room = 2 * count;
    return larger;
}
