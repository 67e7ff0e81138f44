/* Reduction operations. One that a request retains outlives MPI_Op_free. */
#pragma once

#include "data/data.h"

bool gs_op_is_predefined(MPI_Op op);

/* Returns, without raising it, the error that the site's MPI has for this pair, if any. */
int gs_op_check(MPI_Op op, MPI_Datatype type);

void gs_op_retain(MPI_Op op);
void gs_op_release(MPI_Op op);

/* right = left op right */
void gs_op_apply(MPI_Op op, gs_data left, gs_data right);

/* Whether gs_op_apply gives the same bits at every site. */
bool gs_op_is_reproducible(MPI_Op op, const gs_type *type);
