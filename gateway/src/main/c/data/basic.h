/* The portable names of predefined datatypes and operations. Their numbers travel in the messages
 * of windows. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/native.h"

typedef enum {
    GS_NO_OP,
    GS_REPLACE,
    GS_COMPARE_AND_SWAP,
    GS_SUM,
    GS_PROD,
    GS_MAXIMUM,
    GS_MINIMUM,
    GS_LAND,
    GS_LOR,
    GS_LXOR,
    GS_BAND,
    GS_BOR,
    GS_BXOR,
    GS_MAXLOC,
    GS_MINLOC,
    GS_ACTIONS
} gs_action;

/* A predefined datatype, by what it holds and not by its name. */
typedef enum {
    GS_OPAQUE,
    GS_I8,
    GS_I16,
    GS_I32,
    GS_I64,
    GS_I128,
    GS_U8,
    GS_U16,
    GS_U32,
    GS_U64,
    GS_F32,
    GS_F64,
    GS_F_LONG,
    GS_F128,
    GS_C32,
    GS_C64,
    GS_C_LONG,
    GS_C128,
    GS_I16_INT,
    GS_I32_INT,
    GS_I64_INT,
    GS_F32_INT,
    GS_F64_INT,
    GS_F_LONG_INT,
    GS_F32_F32,
    GS_F64_F64,
    GS_BASICS
} gs_basic;

/* Whether it is a predefined type that holds C's long double. */
bool gs_is_long_double(MPI_Datatype type);

/* The predefined type that all of a datatype is made of. */
typedef struct {
    gs_basic basic;
    int64_t size; /* packed; 0 if the datatype is empty */
    bool is_mixed;
} gs_ingredient;

gs_ingredient gs_ingredient_of(MPI_Datatype type);

/* GS_ACTIONS for a program's own operation, and for none. */
gs_action gs_action_of(MPI_Op op);
