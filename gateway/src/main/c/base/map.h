/* A hash table from 64-bit keys to pointers other than NULL. All zero is an empty map. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* MPI handles are integers in some implementations and pointers in others. */
#define GS_KEY(handle) ((uint64_t)(uintptr_t)(handle))

typedef struct {
    uint64_t key;
    void *value;
} gs_map_slot;

typedef struct {
    gs_map_slot *slots;
    size_t mask, count;
} gs_map;

static inline size_t gs_map_home(const gs_map *map, uint64_t key) {
    key ^= key >> 29;
    return (size_t)((key * 0x9E3779B97F4A7C15u) >> 32) & map->mask;
}

/* The slot that holds the key, or the free one where it would go. */
static inline gs_map_slot *gs_map_find(const gs_map *map, uint64_t key) {
    size_t at = gs_map_home(map, key);
    while (map->slots[at].value && map->slots[at].key != key) at = (at + 1) & map->mask;
    return &map->slots[at];
}

static inline void *gs_map_get(const gs_map *map, uint64_t key) {
    return map->count ? gs_map_find(map, key)->value : NULL;
}

void gs_map_put(gs_map *map, uint64_t key, void *value);

/* Returns the value that the key had, or NULL. */
void *gs_map_remove(gs_map *map, uint64_t key);

/* The next value in no order, or NULL. `at` starts as 0, and the map must not change meanwhile. */
void *gs_map_next(const gs_map *map, size_t *at);

/* Frees the map and every value in it. */
void gs_map_destroy(gs_map *map);
