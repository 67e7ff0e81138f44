/* Datatypes that a file keeps or hands out. */
#pragma once

#include "base/native.h"

/* A handle of the caller's own, which a predefined type does not need; and freeing such a one. */
MPI_Datatype gs_type_copy(MPI_Datatype handle);
void gs_type_drop(MPI_Datatype handle);
