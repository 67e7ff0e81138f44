/* Buffers for messages. */
#include "probe.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

void *resized(void *block, size_t bytes) {
    block = realloc(block, bytes ? bytes : 1);
    if (!block) {
        fprintf(stderr, "the probe cannot get %zu bytes of memory\n", bytes);
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
    return block;
}

char *noise(size_t bytes) {
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    size_t count = bytes / sizeof(uint64_t) + 1;
    uint64_t *words = resized(NULL, count * sizeof *words);
    uint64_t state = 0x9e3779b97f4a7c15u * (uint64_t)(rank + 1);
    for (size_t i = 0; i < count; i++) {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        words[i] = state;
    }
    return (char *)words;
}
