/* A short allreduce on a communicator inside one site, by recursive doubling on the shadow
 * communicator. The site's MPI_Iallreduce, which is polled otherwise, takes twice as long as its
 * blocking form on a few bytes, and solvers call it in their innermost loop. */
#pragma once

#include <stdbool.h>

#include "base/native.h"

/* False if the call is not one for here; all ranks of the communicator then decide alike. */
bool gs_short_Allreduce(const void *input, void *output, MPI_Count count, MPI_Datatype type,
                        MPI_Op op, MPI_Comm comm);

/* Call after freeing a communicator, since its delete callbacks may still have used it. */
void gs_short_forget(MPI_Comm comm);
