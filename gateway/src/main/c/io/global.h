/* Global files: MPI_Conn_getfile and its kin, which gridspan.h finds here by dlsym. */
#pragma once

#include <stdbool.h>

/* Whether this name is that of a copy that this rank has got and not yet released. */
bool gs_global_is_copy(const char *name);
