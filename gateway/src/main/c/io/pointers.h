/* The shared file pointer. The home's proxy keeps it, as a position in the view. */
#pragma once

#include "io/file.h"

/* Moves it by so many bytes, and gives where it was. */
gs_fault gs_pointer_take(gs_file *file, int64_t bytes, int64_t *position);

/* The same for all ranks together, in the order of their ranks. */
gs_fault gs_pointer_take_in_order(gs_file *file, int64_t bytes, int64_t *position);

/* Collective, once no rank uses it any more. Only rank 0's position counts. */
gs_fault gs_pointer_set(gs_file *file, gs_fault own, int64_t position);
