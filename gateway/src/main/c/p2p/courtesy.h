/* Making the site's MPI give up the core inside calls that this library cannot poll. Left alone,
 * oversubscribed ranks spin through whole time slices there. */
#pragma once

#include <stdbool.h>

/* Whether Open MPI yields whenever it finds nothing to do. Returns the setting before. */
bool gs_courtesy_set(bool on);

void gs_courtesy_begin(void);

/* For the rest of MPI_Finalize, which all ranks of the site have just reached. */
void gs_courtesy_finalize(void);

/* Passes the result on. */
int gs_courtesy_end(int result);
