/* The constructors of datatypes. */
#include <string.h>

#include "base/errors.h"
#include "solo/type.h"

typedef struct {
    int count;
    const int *values;
} integers;

/* What a constructor was called with. Its integers are those of the lists, one after another. */
typedef struct {
    int combiner;
    integers lists[5];
    int address_count;
    const MPI_Aint *addresses;
    int type_count;
    const MPI_Datatype *types;
} call;

static solo_recipe recipe_of(call given) {
    solo_recipe recipe = {.combiner = given.combiner,
                          .address_count = given.address_count,
                          .type_count = given.type_count};
    for (size_t i = 0; i < sizeof given.lists / sizeof *given.lists; i++) {
        integers list = given.lists[i];
        recipe.integers =
            gs_resize(recipe.integers, (size_t)(recipe.integer_count + list.count), sizeof(int));
        for (int k = 0; k < list.count; k++)
            recipe.integers[recipe.integer_count++] = list.values[k];
    }
    recipe.addresses = gs_zeroed((size_t)given.address_count, sizeof *recipe.addresses);
    for (int i = 0; i < given.address_count; i++) recipe.addresses[i] = given.addresses[i];
    recipe.types = gs_zeroed((size_t)given.type_count, sizeof *recipe.types);
    for (int i = 0; i < given.type_count; i++) recipe.types[i] = solo_type_of(given.types[i]);
    return recipe;
}

static int publish(solo_type *type, call given, MPI_Datatype *made) {
    if (!type)
        return gs_raise(MPI_COMM_WORLD, MPI_ERR_COUNT,
                        "a portable rank's datatypes hold and span under 2 GiB");
    *made = solo_type_publish(type, recipe_of(given));
    return MPI_SUCCESS;
}

static int check(call given, int count, integers lengths) {
    if (count < 0) return gs_raise(MPI_COMM_WORLD, MPI_ERR_COUNT, "the count is %d", count);
    for (int i = 0; i < lengths.count; i++)
        if (lengths.values[i] < 0)
            return gs_raise(MPI_COMM_WORLD, MPI_ERR_ARG, "a block's length is %d",
                            lengths.values[i]);
    for (int i = 0; i < given.type_count; i++)
        if (!solo_type_of(given.types[i])) return solo_bad_type(MPI_COMM_WORLD);
    return MPI_SUCCESS;
}

static solo_type *repeat(solo_block block, int repeats, int64_t stride) {
    return solo_type_new(memcpy(gs_alloc(sizeof block), &block, sizeof block), 1, repeats, stride);
}

static solo_type *with_bounds(solo_type *type, int64_t lb, int64_t extent) {
    if (!type) return NULL;
    type->resized = true;
    type->lb = lb;
    type->ub = lb + extent;
    return type;
}

/* The stride is in bytes if the call has an address. */
static int make_vector(call given, int count, int length, int64_t stride, MPI_Datatype *made) {
    int error = check(given, count, (integers){1, &length});
    if (error) return error;
    solo_type *old = solo_type_of(given.types[0]);
    if (!given.addresses) stride *= solo_extent(old);
    return publish(repeat((solo_block){0, length, old}, count, stride), given, made);
}

/* One length or type serves all blocks. Displacements are in elements, or else are addresses. */
static int make_blocks(call given, int count, integers lengths, const int *displacements,
                       MPI_Datatype *made) {
    int error = check(given, count, lengths);
    if (error) return error;
    solo_block *blocks = gs_zeroed((size_t)count, sizeof *blocks);
    for (int i = 0; i < count; i++) {
        solo_type *old = solo_type_of(given.types[given.type_count > 1 ? i : 0]);
        blocks[i] =
            (solo_block){given.addresses ? given.addresses[i] : displacements[i] * solo_extent(old),
                         lengths.values[lengths.count > 1 ? i : 0], old};
    }
    return publish(solo_type_new(blocks, count, 1, 0), given, made);
}

int solo_Type_contiguous(int count, MPI_Datatype old, MPI_Datatype *made) {
    call given = {MPI_COMBINER_CONTIGUOUS, {{1, &count}}, 0, NULL, 1, &old};
    return make_vector(given, count, 1, 1, made);
}

int solo_Type_vector(int count, int length, int stride, MPI_Datatype old, MPI_Datatype *made) {
    call given = {MPI_COMBINER_VECTOR, {{3, (int[]){count, length, stride}}}, 0, NULL, 1, &old};
    return make_vector(given, count, length, stride, made);
}

int solo_Type_create_hvector(int count, int length, MPI_Aint stride, MPI_Datatype old,
                             MPI_Datatype *made) {
    call given = {MPI_COMBINER_HVECTOR, {{2, (int[]){count, length}}}, 1, &stride, 1, &old};
    return make_vector(given, count, length, stride, made);
}

int solo_Type_indexed(int count, const int lengths[], const int displacements[], MPI_Datatype old,
                      MPI_Datatype *made) {
    integers each = {count, lengths}, places = {count, displacements};
    call given = {MPI_COMBINER_INDEXED, {{1, &count}, each, places}, 0, NULL, 1, &old};
    return make_blocks(given, count, each, displacements, made);
}

int solo_Type_create_hindexed(int count, const int lengths[], const MPI_Aint displacements[],
                              MPI_Datatype old, MPI_Datatype *made) {
    integers each = {count, lengths};
    call given = {MPI_COMBINER_HINDEXED, {{1, &count}, each}, count, displacements, 1, &old};
    return make_blocks(given, count, each, NULL, made);
}

int solo_Type_create_indexed_block(int count, int length, const int displacements[],
                                   MPI_Datatype old, MPI_Datatype *made) {
    integers all = {1, &length}, places = {count, displacements};
    call given = {MPI_COMBINER_INDEXED_BLOCK, {{1, &count}, all, places}, 0, NULL, 1, &old};
    return make_blocks(given, count, all, displacements, made);
}

int solo_Type_create_hindexed_block(int count, int length, const MPI_Aint displacements[],
                                    MPI_Datatype old, MPI_Datatype *made) {
    integers all = {1, &length};
    call given = {MPI_COMBINER_HINDEXED_BLOCK, {{1, &count}, all}, count, displacements, 1, &old};
    return make_blocks(given, count, all, NULL, made);
}

int solo_Type_create_struct(int count, const int lengths[], const MPI_Aint displacements[],
                            const MPI_Datatype types[], MPI_Datatype *made) {
    integers each = {count, lengths};
    call given = {MPI_COMBINER_STRUCT, {{1, &count}, each}, count, displacements, count, types};
    return make_blocks(given, count, each, NULL, made);
}

int solo_Type_create_resized(MPI_Datatype old, MPI_Aint lb, MPI_Aint extent, MPI_Datatype *made) {
    call given = {MPI_COMBINER_RESIZED, {{0}}, 2, (MPI_Aint[]){lb, extent}, 1, &old};
    if (!solo_type_of(old)) return solo_bad_type(MPI_COMM_WORLD);
    solo_type *copy = repeat((solo_block){0, 1, solo_type_of(old)}, 1, 0);
    return publish(with_bounds(copy, lb, extent), given, made);
}

int solo_Type_dup(MPI_Datatype old, MPI_Datatype *made) {
    int error = make_vector((call){MPI_COMBINER_DUP, {{0}}, 0, NULL, 1, &old}, 1, 1, 0, made);
    if (!error) solo_type_of(*made)->committed = solo_type_of(old)->committed;
    return error;
}

static int check_subarray(int dimensions, const int sizes[], const int subsizes[],
                          const int starts[], int order) {
    if (dimensions < 1)
        return gs_raise(MPI_COMM_WORLD, MPI_ERR_DIMS, "there are %d dimensions", dimensions);
    if (order != MPI_ORDER_C && order != MPI_ORDER_FORTRAN)
        return gs_raise(MPI_COMM_WORLD, MPI_ERR_ARG, "%d is no order", order);
    for (int i = 0; i < dimensions; i++)
        if (sizes[i] < 1 || subsizes[i] < 0 || starts[i] < 0 || starts[i] > sizes[i] - subsizes[i])
            return gs_raise(MPI_COMM_WORLD, MPI_ERR_ARG,
                            "the subarray leaves the array in dimension %d", i);
    return MPI_SUCCESS;
}

/* From the fastest dimension outwards, each level is a stretch of the level within it. */
int solo_Type_create_subarray(int dimensions, const int sizes[], const int subsizes[],
                              const int starts[], int order, MPI_Datatype old, MPI_Datatype *made) {
    solo_type *level = solo_type_of(old);
    int error = level ? check_subarray(dimensions, sizes, subsizes, starts, order)
                      : solo_bad_type(MPI_COMM_WORLD);
    if (error) return error;
    level->references++;
    for (int k = 0; k < dimensions && level; k++) {
        int i = order == MPI_ORDER_C ? dimensions - 1 - k : k;
        solo_type *within = level;
        int64_t step = solo_extent(within);
        level = llabs(sizes[i] * step) > INT32_MAX
                    ? NULL
                    : repeat((solo_block){starts[i] * step, subsizes[i], within}, 1, 0);
        with_bounds(level, 0, sizes[i] * step);
        solo_type_release(within);
    }
    call given = {.combiner = MPI_COMBINER_SUBARRAY,
                  .lists = {{1, &dimensions},
                            {dimensions, sizes},
                            {dimensions, subsizes},
                            {dimensions, starts},
                            {1, &order}},
                  .type_count = 1,
                  .types = &old};
    return publish(level, given, made);
}
