/* The portable names of predefined datatypes and operations. */
#pragma once

#include <stdbool.h>

#include "base/native.h"
#include "rma/wire.h"

/* The predefined type that all of a datatype is made of. */
typedef struct {
    gs_basic basic;
    int64_t size; /* packed; 0 if the datatype is empty */
    bool is_mixed;
} gs_ingredient;

gs_ingredient gs_ingredient_of(MPI_Datatype type);

/* GS_ACTIONS for a program's own operation, and for none. */
gs_action gs_action_of(MPI_Op op);
