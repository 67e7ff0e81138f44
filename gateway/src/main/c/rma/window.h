/* Windows that span sites. */
#pragma once

#include "api/handwritten.h"

/* NULL for a window inside one site. */
static inline gs_window *gs_window_find(MPI_Win handle) { return (void)handle, (gs_window *)0; }
