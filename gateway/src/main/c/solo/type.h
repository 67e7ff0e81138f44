/* Datatypes. One that is not basic is a list of blocks, repeated at a stride. Each has two sizes,
 * since a long has 4 bytes in memory and 8 when it is packed. */
#pragma once

#include <stdbool.h>

#include "base/fail.h"

/* What a predefined operation may do with a type. A pair is a value and an int. */
typedef enum {
    SOLO_OPAQUE,
    SOLO_SIGNED,
    SOLO_UNSIGNED,
    SOLO_REAL,
    SOLO_COMPLEX,
    SOLO_PAIR
} solo_class;

typedef struct solo_type solo_type;

typedef struct {
    int64_t displacement;
    int length;
    solo_type *type;
} solo_block;

/* The arguments that made a type, as MPI_Type_get_contents gives them. */
typedef struct {
    int combiner, integer_count, address_count, type_count;
    int *integers;
    MPI_Aint *addresses;
    solo_type **types;
} solo_recipe;

struct solo_type {
    MPI_Datatype handle; /* null for a part that the program never sees */
    int references;      /* the program's and other types' */
    int held;            /* the program's alone */
    bool predefined, committed;
    solo_class class;

    solo_block *blocks;
    int block_count, repeats;
    int64_t stride;

    int64_t size, packed_size, elements;
    int64_t lb, ub, true_lb, true_ub, alignment;
    bool resized; /* its bounds were given, to it or to a part */
    bool is_run;  /* one element's packed bytes lie in memory from true_lb on */

    solo_recipe recipe;
    char name[MPI_MAX_OBJECT_NAME];
};

static inline int64_t solo_extent(const solo_type *type) { return type->ub - type->lb; }

/* NULL if there is none. */
solo_type *solo_type_of(MPI_Datatype handle);
solo_type *solo_predefined_type(MPI_Datatype handle);

/* A type without a handle, which takes over `blocks`. NULL if memory could not hold one element. */
solo_type *solo_type_new(solo_block *blocks, int block_count, int repeats, int64_t stride);

/* Gives the program a new type, which takes over the recipe's arrays. */
MPI_Datatype solo_type_publish(solo_type *type, solo_recipe recipe);

void solo_type_release(solo_type *type);

/* These raise their errors. */
int solo_bad_type(MPI_Comm comm);
int solo_check_data(MPI_Comm comm, const void *buffer, int count, MPI_Datatype type);
