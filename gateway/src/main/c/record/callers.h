/* Tells the program's MPI calls from those that libgridspan, the MPI or its Fortran bindings make
 * for themselves, by the code that a call returns to. */
#pragma once

#include "record/stream.h"

/* `outer` is the recorded call that this thread is in, or NULL. */
bool gs_is_programs_call(const void *return_address, const gs_region *called,
                         const gs_region *outer);
