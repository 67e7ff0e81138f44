/* Finds libgridspan, or stands in for it where there are only fixed members. */
#pragma once

#include "gridspan_library.h"

#ifdef GRIDSPAN_PORTABLE
enum { GRIDSPAN_IS_PORTABLE = 1 };
#else
enum { GRIDSPAN_IS_PORTABLE = 0 };
#endif

/* Never NULL. Only after MPI_Init. */
const gridspan_library *gridspan_runtime(void);
