#include "data/basic.h"

#include <float.h>

#include "base/fail.h"
#include "data/recipe.h"

typedef enum { OTHER, SIGNED, UNSIGNED, REAL, COMPLEX, INTEGER_PAIR, REAL_PAIR, TWO_REALS } family;

typedef struct {
    family family;
    bool is_long; /* its 16-byte reals are C's long double, and not IEEE quadruples */
} nature;

bool gs_is_long_double(MPI_Datatype type) {
    return type == MPI_LONG_DOUBLE || type == MPI_LONG_DOUBLE_INT ||
           type == MPI_C_LONG_DOUBLE_COMPLEX || type == MPI_CXX_LONG_DOUBLE_COMPLEX;
}

/* An MPI that lacks a type defines it as MPI_DATATYPE_NULL, or leaves an optional one out. */
static nature nature_of_named(MPI_Datatype type) {
    /* clang-format off */
    const struct { MPI_Datatype type; family family; } known[] = {
        {MPI_INT, SIGNED}, {MPI_LONG, SIGNED}, {MPI_LONG_LONG, SIGNED}, {MPI_SHORT, SIGNED},
        {MPI_SIGNED_CHAR, SIGNED}, {MPI_CHAR, SIGNED}, {MPI_INT8_T, SIGNED}, {MPI_INT16_T, SIGNED},
        {MPI_INT32_T, SIGNED}, {MPI_INT64_T, SIGNED}, {MPI_AINT, SIGNED}, {MPI_OFFSET, SIGNED},
        {MPI_COUNT, SIGNED}, {MPI_INTEGER, SIGNED},
        {MPI_UNSIGNED, UNSIGNED}, {MPI_UNSIGNED_LONG, UNSIGNED}, {MPI_UNSIGNED_LONG_LONG, UNSIGNED},
        {MPI_UNSIGNED_SHORT, UNSIGNED}, {MPI_UNSIGNED_CHAR, UNSIGNED}, {MPI_UINT8_T, UNSIGNED},
        {MPI_UINT16_T, UNSIGNED}, {MPI_UINT32_T, UNSIGNED}, {MPI_UINT64_T, UNSIGNED},
        {MPI_BYTE, UNSIGNED}, {MPI_C_BOOL, UNSIGNED}, {MPI_CXX_BOOL, UNSIGNED},
        {MPI_FLOAT, REAL}, {MPI_DOUBLE, REAL}, {MPI_LONG_DOUBLE, REAL}, {MPI_REAL, REAL},
        {MPI_DOUBLE_PRECISION, REAL},
        {MPI_C_COMPLEX, COMPLEX}, {MPI_C_FLOAT_COMPLEX, COMPLEX}, {MPI_C_DOUBLE_COMPLEX, COMPLEX},
        {MPI_C_LONG_DOUBLE_COMPLEX, COMPLEX}, {MPI_CXX_FLOAT_COMPLEX, COMPLEX},
        {MPI_CXX_DOUBLE_COMPLEX, COMPLEX}, {MPI_CXX_LONG_DOUBLE_COMPLEX, COMPLEX},
        {MPI_COMPLEX, COMPLEX}, {MPI_DOUBLE_COMPLEX, COMPLEX},
        {MPI_SHORT_INT, INTEGER_PAIR}, {MPI_2INT, INTEGER_PAIR}, {MPI_LONG_INT, INTEGER_PAIR},
        {MPI_FLOAT_INT, REAL_PAIR}, {MPI_DOUBLE_INT, REAL_PAIR}, {MPI_LONG_DOUBLE_INT, REAL_PAIR},
#ifndef GRIDSPAN_PORTABLE
        {MPI_LOGICAL, SIGNED}, {MPI_2INTEGER, INTEGER_PAIR}, {MPI_2REAL, TWO_REALS},
        {MPI_2DOUBLE_PRECISION, TWO_REALS},
#endif
#ifdef MPI_REAL8
        {MPI_INTEGER1, SIGNED}, {MPI_INTEGER2, SIGNED}, {MPI_INTEGER4, SIGNED},
        {MPI_INTEGER8, SIGNED}, {MPI_REAL4, REAL}, {MPI_REAL8, REAL}, {MPI_COMPLEX8, COMPLEX},
        {MPI_COMPLEX16, COMPLEX},
#endif
#ifdef MPI_LOGICAL8
        {MPI_LOGICAL1, SIGNED}, {MPI_LOGICAL2, SIGNED}, {MPI_LOGICAL4, SIGNED},
        {MPI_LOGICAL8, SIGNED},
#endif
#ifdef MPI_INTEGER16
        {MPI_INTEGER16, SIGNED},
#endif
#if defined(MPI_REAL16) && defined(MPI_COMPLEX32)
        {MPI_REAL16, REAL}, {MPI_COMPLEX32, COMPLEX},
#endif
    };
    /* clang-format on */
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (known[i].type == type) return (nature){known[i].family, gs_is_long_double(type)};
    return (nature){OTHER, false};
}

/* Fortran takes the smallest kind that has the precision and the range. */
static nature nature_of_parameterized(const gs_recipe *made) {
    if (made->combiner == MPI_COMBINER_F90_INTEGER) return (nature){SIGNED, false};
    int64_t precision = made->numbers[0];
    return (nature){made->combiner == MPI_COMBINER_F90_REAL ? REAL : COMPLEX,
                    precision <= LDBL_DIG};
}

static gs_basic basic_of(nature of, int64_t size) {
    /* clang-format off */
    static const struct { family family; int size; gs_basic basic; } sized[] = {
        {SIGNED, 1, GS_I8}, {SIGNED, 2, GS_I16}, {SIGNED, 4, GS_I32}, {SIGNED, 8, GS_I64},
        {SIGNED, 16, GS_I128},
        {UNSIGNED, 1, GS_U8}, {UNSIGNED, 2, GS_U16}, {UNSIGNED, 4, GS_U32}, {UNSIGNED, 8, GS_U64},
        {REAL, 4, GS_F32}, {REAL, 8, GS_F64}, {REAL, 16, GS_F128},
        {COMPLEX, 8, GS_C32}, {COMPLEX, 16, GS_C64}, {COMPLEX, 32, GS_C128},
        {INTEGER_PAIR, 6, GS_I16_INT}, {INTEGER_PAIR, 8, GS_I32_INT}, {INTEGER_PAIR, 12, GS_I64_INT},
        {REAL_PAIR, 8, GS_F32_INT}, {REAL_PAIR, 12, GS_F64_INT}, {REAL_PAIR, 20, GS_F_LONG_INT},
        {TWO_REALS, 8, GS_F32_F32}, {TWO_REALS, 16, GS_F64_F64},
    };
    /* clang-format on */
    gs_basic basic = GS_OPAQUE;
    for (size_t i = 0; i < sizeof sized / sizeof *sized; i++)
        if (sized[i].family == of.family && sized[i].size == size) basic = sized[i].basic;
    if (of.is_long && basic == GS_F128) return GS_F_LONG;
    return of.is_long && basic == GS_C128 ? GS_C_LONG : basic;
}

static gs_ingredient blend(gs_ingredient one, gs_ingredient other) {
    if (one.size == 0) return other;
    one.is_mixed |=
        other.size > 0 && (other.is_mixed || other.basic != one.basic || other.size != one.size);
    return one;
}

gs_ingredient gs_ingredient_of(MPI_Datatype type) {
    MPI_Count size;
    GS_MUST(native.Type_size_x(type, &size));
    gs_ingredient found = {0};
    if (size == 0) return found;
    gs_recipe made = gs_recipe_of(type);
    if (gs_type_is_predefined(type)) {
        nature of = made.combiner == MPI_COMBINER_NAMED ? nature_of_named(type)
                                                        : nature_of_parameterized(&made);
        found = (gs_ingredient){basic_of(of, size), size, false};
    }
    for (int64_t i = 0; i < made.type_count; i++)
        if (made.combiner != MPI_COMBINER_STRUCT || gs_recipe_length(&made, i) > 0)
            found = blend(found, gs_ingredient_of(made.types[i]));
    gs_recipe_free(&made);
    return found;
}

gs_action gs_action_of(MPI_Op op) {
    /* clang-format off */
    const struct { MPI_Op op; gs_action action; } known[] = {
        {MPI_SUM, GS_SUM}, {MPI_PROD, GS_PROD}, {MPI_MAX, GS_MAXIMUM}, {MPI_MIN, GS_MINIMUM},
        {MPI_LAND, GS_LAND}, {MPI_LOR, GS_LOR}, {MPI_LXOR, GS_LXOR},
        {MPI_BAND, GS_BAND}, {MPI_BOR, GS_BOR}, {MPI_BXOR, GS_BXOR},
        {MPI_MAXLOC, GS_MAXLOC}, {MPI_MINLOC, GS_MINLOC},
#ifndef GRIDSPAN_PORTABLE
        {MPI_NO_OP, GS_NO_OP}, {MPI_REPLACE, GS_REPLACE},
#endif
    };
    /* clang-format on */
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (known[i].op == op) return known[i].action;
    return GS_ACTIONS;
}
