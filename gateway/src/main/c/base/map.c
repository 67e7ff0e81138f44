#include "base/map.h"

#include "base/fail.h"

static void grow(gs_map *map) {
    gs_map old = *map;
    size_t slots = old.slots ? 2 * (old.mask + 1) : 16;
    map->slots = gs_zeroed(slots, sizeof *map->slots);
    map->mask = slots - 1;
    for (size_t i = 0; old.slots && i <= old.mask; i++)
        if (old.slots[i].value) *gs_map_find(map, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

void gs_map_put(gs_map *map, uint64_t key, void *value) {
    if (2 * (map->count + 1) > map->mask) grow(map);
    gs_map_slot *slot = gs_map_find(map, key);
    if (!slot->value) map->count++;
    *slot = (gs_map_slot){key, value};
}

void *gs_map_remove(gs_map *map, uint64_t key) {
    void *value = gs_map_get(map, key);
    if (!value) return NULL;
    /* Close the gap with entries that had to step over it, so that lookups need no tombstones. */
    size_t gap = (size_t)(gs_map_find(map, key) - map->slots);
    for (size_t at = (gap + 1) & map->mask; map->slots[at].value; at = (at + 1) & map->mask) {
        size_t displaced = (at - gs_map_home(map, map->slots[at].key)) & map->mask;
        if (displaced >= ((at - gap) & map->mask)) {
            map->slots[gap] = map->slots[at];
            gap = at;
        }
    }
    map->slots[gap].value = NULL;
    map->count--;
    return value;
}

void *gs_map_next(const gs_map *map, size_t *at) {
    while (map->slots && *at <= map->mask) {
        void *value = map->slots[(*at)++].value;
        if (value) return value;
    }
    return NULL;
}

void gs_map_destroy(gs_map *map) {
    for (size_t i = 0; map->slots && i <= map->mask; i++) free(map->slots[i].value);
    free(map->slots);
}
