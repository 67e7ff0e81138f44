#include "data/type.h"

#include "api/handwritten.h"
#include "base/fail.h"
#include "base/lock.h"
#include "base/map.h"
#include "data/recipe.h"

/* Deeper types are packed, which is always right. */
enum { MAX_NESTING = 32 };

static gs_map types;

/* Sites may hold different names for one type: MPI_Type_match_size gives MPI_INTEGER in one MPI and
 * MPI_INTEGER4 in another. They choose a reduction's schedule from this, so it goes by class and
 * size alone. */
static void classify(gs_type *type) {
    /* clang-format off */
    static const gs_element elements[GS_BASICS] = {
        [GS_I8] = GS_INT8, [GS_I16] = GS_INT16, [GS_I32] = GS_INT32, [GS_I64] = GS_INT64,
        [GS_U8] = GS_INT8, [GS_U16] = GS_INT16, [GS_U32] = GS_INT32, [GS_U64] = GS_INT64,
        [GS_F32] = GS_FLOAT, [GS_C32] = GS_FLOAT, [GS_F32_F32] = GS_FLOAT,
        [GS_F64] = GS_DOUBLE, [GS_C64] = GS_DOUBLE, [GS_F64_F64] = GS_DOUBLE,
        [GS_I32_INT] = GS_INT32,
    };
    /* clang-format on */
    type->basic = gs_ingredient_of(type->handle).basic;
    /* Programs send anything as these two. */
    if (type->handle != MPI_BYTE && type->handle != MPI_CHAR) type->element = elements[type->basic];
}

static gs_type inspect(MPI_Datatype handle, int depth);

/* Having no gaps is not enough to be dense: the parts must also come in the order of memory. */
static void inspect_parts(gs_type *type, int depth) {
    gs_recipe made = gs_recipe_of(type->handle);
    bool is_struct = made.combiner == MPI_COMBINER_STRUCT;
    type->dense &= is_struct || made.combiner == MPI_COMBINER_DUP ||
                   made.combiner == MPI_COMBINER_CONTIGUOUS ||
                   made.combiner == MPI_COMBINER_RESIZED || made.combiner == MPI_COMBINER_VECTOR ||
                   made.combiner == MPI_COMBINER_SUBARRAY;
    int64_t offset = 0;
    for (int i = 0; i < made.type_count; i++) {
        gs_type part = inspect(made.types[i], depth + 1);
        type->element = i == 0 || part.element == type->element ? part.element : GS_UNKNOWN;
        type->dense &= part.dense;
        type->has_long_double |= part.has_long_double;
        if (is_struct) {
            type->dense &= offset == gs_recipe_offset(&made, i);
            offset += gs_recipe_length(&made, i) * part.size;
        }
    }
    gs_recipe_free(&made);
}

static gs_type inspect(MPI_Datatype handle, int depth) {
    MPI_Count size, lb, extent, true_lb, true_extent;
    GS_MUST(native.Type_size_x(handle, &size));
    GS_MUST(native.Type_get_extent_x(handle, &lb, &extent));
    GS_MUST(native.Type_get_true_extent_x(handle, &true_lb, &true_extent));
    gs_type type = {.handle = handle,
                    .size = size,
                    .extent = extent,
                    .true_lb = true_lb,
                    .true_extent = true_extent,
                    .predefined = gs_type_is_predefined(handle)};
    type.dense = true_lb == 0 && size == true_extent && size == extent;
    type.has_long_double = gs_is_long_double(handle);
    if (type.predefined)
        classify(&type);
    else if (depth == MAX_NESTING)
        type.dense = false;
    else
        inspect_parts(&type, depth);
    return type;
}

gs_type *gs_type_of(MPI_Datatype handle) {
    gs_type *type = gs_map_get(&types, GS_KEY(handle));
    if (type) return type;
    type = gs_alloc(sizeof *type);
    *type = inspect(handle, 0);
    gs_map_put(&types, GS_KEY(handle), type);
    return type;
}

gs_type *gs_type_of_bytes(gs_element element) {
    static gs_type bytes[GS_ELEMENT_KINDS];
    if (!bytes[element].size)
        bytes[element] = (gs_type){.handle = MPI_BYTE,
                                   .size = 1,
                                   .extent = 1,
                                   .true_extent = 1,
                                   .dense = true,
                                   .predefined = true,
                                   .element = element};
    return &bytes[element];
}

static void forget(gs_type *type) {
    gs_map_remove(&types, GS_KEY(type->handle));
    free(type->shape);
    free(type);
}

void gs_type_release(gs_type *type) {
    if (--type->users > 0 || !type->postponed_frees) return;
    MPI_Datatype handle = type->handle;
    int frees = type->postponed_frees;
    forget(type);
    while (frees--) native.Type_free(&(MPI_Datatype){handle});
}

int gs_Type_free(MPI_Datatype *handle) {
    gs_type *type = handle ? gs_map_get(&types, GS_KEY(*handle)) : NULL;
    if (type && !type->predefined && type->users > 0) {
        type->postponed_frees++;
        *handle = MPI_DATATYPE_NULL;
        return MPI_SUCCESS;
    }
    if (type && !type->predefined) forget(type);
    return native.Type_free(handle);
}
