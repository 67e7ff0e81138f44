#include "data/type.h"

#include "api/handwritten.h"
#include "base/fail.h"
#include "base/lock.h"
#include "base/map.h"
#include "data/recipe.h"

/* Deeper types are packed, which is always right. */
enum { MAX_NESTING = 32 };

static gs_map types;

#define IS_AMONG(type, ...)                                                                        \
    is_among(type, (MPI_Datatype[]){__VA_ARGS__}, sizeof((MPI_Datatype[]){__VA_ARGS__}))

static bool is_among(MPI_Datatype type, const MPI_Datatype *list, size_t bytes) {
    for (size_t i = 0; i < bytes / sizeof *list; i++)
        if (list[i] == type) return true;
    return false;
}

/* Sites may hold different names for one type: MPI_Type_match_size gives MPI_INTEGER in one MPI and
 * MPI_INTEGER4 in another. They choose a reduction's schedule from this, so it goes by class and
 * size alone. An MPI built without Fortran may lack the sized names. */
static void classify(gs_type *type) {
    MPI_Datatype handle = type->handle;
    bool is_real = IS_AMONG(handle, MPI_DOUBLE, MPI_FLOAT, MPI_DOUBLE_PRECISION, MPI_REAL);
    bool is_complex =
        IS_AMONG(handle, MPI_C_DOUBLE_COMPLEX, MPI_C_FLOAT_COMPLEX, MPI_C_COMPLEX,
                 MPI_DOUBLE_COMPLEX, MPI_COMPLEX, MPI_CXX_DOUBLE_COMPLEX, MPI_CXX_FLOAT_COMPLEX);
    type->is_signed = IS_AMONG(handle, MPI_INT, MPI_LONG, MPI_LONG_LONG, MPI_SHORT, MPI_SIGNED_CHAR,
                               MPI_INT8_T, MPI_INT16_T, MPI_INT32_T, MPI_INT64_T, MPI_AINT,
                               MPI_OFFSET, MPI_COUNT, MPI_INTEGER);
    bool is_unsigned = IS_AMONG(handle, MPI_UNSIGNED, MPI_UNSIGNED_LONG, MPI_UNSIGNED_LONG_LONG,
                                MPI_UNSIGNED_SHORT, MPI_UNSIGNED_CHAR, MPI_UINT8_T, MPI_UINT16_T,
                                MPI_UINT32_T, MPI_UINT64_T);
#ifdef MPI_REAL8
    is_real |= IS_AMONG(handle, MPI_REAL4, MPI_REAL8);
    is_complex |= IS_AMONG(handle, MPI_COMPLEX8, MPI_COMPLEX16);
    type->is_signed |= IS_AMONG(handle, MPI_INTEGER1, MPI_INTEGER2, MPI_INTEGER4, MPI_INTEGER8);
#endif
    int64_t size = is_complex ? type->size / 2 : type->size;
    if (is_real || is_complex)
        type->element = size == 8 ? GS_DOUBLE : size == 4 ? GS_FLOAT : GS_UNKNOWN;
    if (type->is_signed || is_unsigned)
        type->element = size == 8   ? GS_INT64
                        : size == 4 ? GS_INT32
                        : size == 2 ? GS_INT16
                                    : GS_INT8;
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
    type.has_long_double = handle == MPI_LONG_DOUBLE || handle == MPI_LONG_DOUBLE_INT ||
                           handle == MPI_C_LONG_DOUBLE_COMPLEX ||
                           handle == MPI_CXX_LONG_DOUBLE_COMPLEX;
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
