/* Joining and leaving the job. */
#pragma once

#include <stdbool.h>

#include "base/native.h"

/* Whether this process belongs to a job of several sites, be MPI initialized or not. */
bool gs_in_grid(void);

/* Refuses the function on `comm`, or ends the job if MPI is not there to raise an error. */
int gs_refuse_outright(const char *function, MPI_Comm comm);
