#include "data/scratch.h"

#include <stdbool.h>

#include "base/fail.h"
#include "link/frame.h"

/* A block holds a chunk and a datatype's padding. At most 8.5 MiB stay with an idle rank. */
enum { MIN_KEPT_BYTES = 32 * 1024, BLOCK_BYTES = GS_CHUNK_BYTES + 16 * 1024, MAX_KEPT = 32 };

typedef struct {
    bool is_block;
    _Alignas(16) char bytes[];
} scratch;

static scratch *kept[MAX_KEPT];
static int kept_count;

void *gs_scratch_take(size_t bytes) {
    bool is_block = bytes >= MIN_KEPT_BYTES && bytes <= BLOCK_BYTES;
    if (is_block && kept_count > 0) return kept[--kept_count]->bytes;
    scratch *fresh = gs_alloc(sizeof *fresh + (is_block ? BLOCK_BYTES : bytes));
    fresh->is_block = is_block;
    return fresh->bytes;
}

void gs_scratch_give(void *memory) {
    scratch *own = (scratch *)((char *)memory - offsetof(scratch, bytes));
    if (own->is_block && kept_count < MAX_KEPT)
        kept[kept_count++] = own;
    else
        free(own);
}
