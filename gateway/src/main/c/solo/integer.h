/* Integers of any width, as the 64 bits that they have at a fixed site. All are little-endian. */
#pragma once

#include <string.h>

#include "solo/type.h"

static inline uint64_t solo_narrowed(const solo_type *type, uint64_t value) {
    int spare = 64 - 8 * (int)type->size;
    return type->class == SOLO_SIGNED ? (uint64_t)((int64_t)(value << spare) >> spare)
                                      : value << spare >> spare;
}

static inline uint64_t solo_load(const solo_type *type, const char *place) {
    uint64_t value = 0;
    memcpy(&value, place, (size_t)type->size);
    return solo_narrowed(type, value);
}

/* False, and nothing is stored, if a fixed site's type would hold more of the value than this. */
static inline bool solo_store(const solo_type *type, char *place, uint64_t value) {
    if (type->size < type->packed_size && solo_narrowed(type, value) != value) return false;
    memcpy(place, &value, (size_t)type->size);
    return true;
}
