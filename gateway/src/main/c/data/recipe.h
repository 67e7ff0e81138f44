/* The call that made a datatype, as MPI_Type_get_envelope and MPI_Type_get_contents tell it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/native.h"

typedef struct {
    int combiner;
    /* The constructor's integers, then its addresses, then its large counts. */
    int64_t *numbers;
    int64_t *large; /* points into `numbers`, and is NULL if there are none */
    MPI_Datatype *types;
    int64_t type_count;
} gs_recipe;

/* The caller frees it. A named type has only the combiner. */
gs_recipe gs_recipe_of(MPI_Datatype type);
void gs_recipe_free(gs_recipe *recipe);

/* Of a structure's part: the number of its elements, and its offset in bytes. */
static inline int64_t gs_recipe_length(const gs_recipe *structure, int64_t part) {
    return structure->numbers[1 + part];
}

static inline int64_t gs_recipe_offset(const gs_recipe *structure, int64_t part) {
    return structure->numbers[1 + structure->type_count + part];
}

bool gs_type_is_predefined(MPI_Datatype type);
