/* Lists of runs, which stay short where pieces are regular. All zero is an empty list. */
#pragma once

#include <stddef.h>

#include "base/native.h"
#include "io/frame.h"

typedef struct {
    gs_run *runs;
    size_t count, capacity;
} gs_runs;

/* Joins the run to the last one if it continues that. */
void gs_runs_add(gs_runs *list, gs_run run);

/* The bytes of one element of a datatype, in the order in which MPI_Pack takes them. The caller
 * frees the runs. */
gs_runs gs_runs_of_type(MPI_Datatype type);
