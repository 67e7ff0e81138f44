/* Random puts and removals on a map, against a plain array. */
#include <assert.h>
#include <stdio.h>

#include "base/map.c"

enum { KEYS = 300, STEPS = 30000 };

void *gs_zeroed(size_t count, size_t size) { return calloc(count, size); }

/* Keys differ in the bits that `shift` selects, as handles, contexts and message ids do. */
static void exercise(int shift) {
    static char values[STEPS];
    void *expected[KEYS] = {0};
    gs_map map = {0};
    for (int step = 0; step < STEPS; step++) {
        uint64_t key = (uint64_t)(rand() % KEYS);
        /* The map fills and empties in turn. */
        if (rand() % 10 < (step / 3000 % 2 ? 2 : 8)) {
            gs_map_put(&map, key << shift, expected[key] = &values[step]);
        } else {
            assert(gs_map_remove(&map, key << shift) == expected[key]);
            expected[key] = NULL;
        }
        size_t present = 0;
        for (key = 0; step % 20 == 0 && key < KEYS; key++) {
            assert(gs_map_get(&map, key << shift) == expected[key]);
            present += expected[key] != NULL;
        }
        assert(step % 20 != 0 || map.count == present);
    }
    free(map.slots);
}

int main(void) {
    srand(1);
    for (int shift = 0; shift <= 48; shift += 8) exercise(shift);
    puts("ok");
}
