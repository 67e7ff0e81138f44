#include "solo/type.h"

#include <limits.h>

#include "base/errors.h"
#include "solo/comm.h"
#include "solo/handle.h"

static gs_map types;

solo_type *solo_type_of(MPI_Datatype handle) {
    if ((uintptr_t)handle < SOLO_FIRST_HANDLE) return solo_predefined_type(handle);
    solo_type *type = solo_object(&types, handle);
    return type && type->held > 0 ? type : NULL;
}

int solo_bad_type(MPI_Comm comm) {
    return gs_raise(comm, MPI_ERR_TYPE, "the datatype is null, unknown or freed");
}

int solo_check_data(MPI_Comm comm, const void *buffer, int count, MPI_Datatype handle) {
    if (!solo_comm_of(comm)) return solo_bad_comm(comm);
    const solo_type *type = solo_type_of(handle);
    if (count < 0) return gs_raise(comm, MPI_ERR_COUNT, "the count is %d", count);
    if (!type) return solo_bad_type(comm);
    if (!type->committed) return gs_raise(comm, MPI_ERR_TYPE, "the datatype is not committed");
    if (count * type->packed_size > INT_MAX)
        return gs_raise(comm, MPI_ERR_COUNT, "a portable rank's messages are under 2 GiB");
    if (!buffer && count > 0 && type->size > 0 && type->true_lb == 0)
        return gs_raise(comm, MPI_ERR_BUFFER, "the buffer is null");
    return MPI_SUCCESS;
}

typedef struct {
    int64_t low, high;
    bool is_set;
} span;

static void widen(span *whole, int64_t low, int64_t high) {
    *whole = whole->is_set ? (span){GS_MIN(whole->low, low), GS_MAX(whole->high, high), true}
                           : (span){low, high, true};
}

/* Keeps every product of a size or an offset with an int within 64 bits. */
static bool fits(int64_t bytes) { return bytes >= -INT_MAX && bytes <= INT_MAX; }

static bool measure_sizes(solo_type *type) {
    for (int i = 0; i < type->block_count; i++) {
        const solo_block *block = &type->blocks[i];
        type->size += block->length * block->type->size;
        type->packed_size += block->length * block->type->packed_size;
        type->elements += block->length * block->type->elements;
        if (!fits(type->packed_size)) return false;
    }
    type->size *= type->repeats;
    type->packed_size *= type->repeats;
    type->elements *= type->repeats;
    return fits(type->packed_size);
}

/* Bounds that were given count alone. Without any, the extent is rounded up to the alignment. */
static bool measure_bounds(solo_type *type) {
    span data = {0}, natural = {0}, given = {0};
    if (!fits(type->stride)) return false;
    int64_t travel = (type->repeats - 1) * type->stride;
    for (int i = 0; i < type->block_count && type->repeats > 0; i++) {
        const solo_block *block = &type->blocks[i];
        const solo_type *part = block->type;
        if (block->length == 0) continue;
        int64_t reach = (block->length - 1) * solo_extent(part);
        if (!fits(block->displacement) || !fits(reach) || !fits(travel)) return false;
        int64_t first = block->displacement + GS_MIN(reach, 0) + GS_MIN(travel, 0);
        int64_t last = block->displacement + GS_MAX(reach, 0) + GS_MAX(travel, 0);
        if (part->resized) widen(&given, first + part->lb, last + part->ub);
        if (part->size == 0) continue;
        widen(&natural, first + part->lb, last + part->ub);
        widen(&data, first + part->true_lb, last + part->true_ub);
        type->alignment = GS_MAX(type->alignment, part->alignment);
    }
    natural.high += (natural.low - natural.high) & (type->alignment - 1);
    type->resized = given.is_set;
    type->lb = given.is_set ? given.low : natural.low;
    type->ub = given.is_set ? given.high : natural.high;
    type->true_lb = data.low;
    type->true_ub = data.high;
    return fits(type->lb) && fits(solo_extent(type)) && fits(data.low) &&
           fits(data.high - data.low);
}

static bool is_run(const solo_type *type) {
    int64_t next = type->true_lb;
    for (int i = 0; i < type->block_count; i++) {
        const solo_block *block = &type->blocks[i];
        const solo_type *part = block->type;
        if (block->length == 0 || part->size == 0) continue;
        if (!part->is_run || block->displacement + part->true_lb != next ||
            (block->length > 1 && solo_extent(part) != part->size))
            return false;
        next += block->length * part->size;
    }
    return type->repeats <= 1 || type->stride == next - type->true_lb;
}

solo_type *solo_type_new(solo_block *blocks, int block_count, int repeats, int64_t stride) {
    solo_type *type = gs_alloc(sizeof *type);
    *type = (solo_type){.references = 1,
                        .blocks = blocks,
                        .block_count = block_count,
                        .repeats = repeats,
                        .stride = stride,
                        .alignment = 1};
    for (int i = 0; i < block_count; i++) blocks[i].type->references++;
    if (!measure_sizes(type) || !measure_bounds(type)) return solo_type_release(type), NULL;
    type->is_run = is_run(type);
    return type;
}

MPI_Datatype solo_type_publish(solo_type *type, solo_recipe recipe) {
    for (int i = 0; i < recipe.type_count; i++) recipe.types[i]->references++;
    type->recipe = recipe;
    type->held = 1;
    return type->handle = solo_handle_new(&types, type);
}

void solo_type_release(solo_type *type) {
    if (--type->references > 0) return;
    for (int i = 0; i < type->block_count; i++) solo_type_release(type->blocks[i].type);
    for (int i = 0; i < type->recipe.type_count; i++) solo_type_release(type->recipe.types[i]);
    gs_map_remove(&types, GS_KEY(type->handle));
    free(type->blocks);
    free(type->recipe.integers);
    free(type->recipe.addresses);
    free(type->recipe.types);
    free(type);
}

int solo_Type_commit(MPI_Datatype *handle) {
    solo_type *type = handle ? solo_type_of(*handle) : NULL;
    if (!type) return solo_bad_type(MPI_COMM_WORLD);
    type->committed = true;
    return MPI_SUCCESS;
}

int solo_Type_free(MPI_Datatype *handle) {
    solo_type *type = handle ? solo_type_of(*handle) : NULL;
    if (!type) return solo_bad_type(MPI_COMM_WORLD);
    if (type->predefined)
        return gs_raise(MPI_COMM_WORLD, MPI_ERR_TYPE, "a predefined datatype cannot be freed");
    type->held--;
    solo_type_release(type);
    *handle = MPI_DATATYPE_NULL;
    return MPI_SUCCESS;
}
