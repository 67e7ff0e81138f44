/* A window's info. The standard's hints are kept and reported; only the alignment changes anything.
 */
#pragma once

#include "rma/window.h"

void gs_hints_start(gs_window *window, MPI_Info given);

/* For the memory of MPI_Win_allocate. */
size_t gs_hinted_alignment(MPI_Info given);
