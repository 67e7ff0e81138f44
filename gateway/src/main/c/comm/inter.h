/* Making intercommunicators, merging them, and disconnecting. */
#pragma once

#include "comm/comm.h"

/* Raises an error unless the communicator can become a side. */
int gs_inter_check_side(MPI_Comm side);

/* Called by all members of both sides. `side` is this rank's intracommunicator, native or spanning,
 * and `first` is true on exactly one side. The result is native if all are at this site. The caller
 * keeps the endpoints. Errors are raised on `side`, whose handler the result takes. */
int gs_inter_join(MPI_Comm side, gs_group remote, uint64_t context, bool first, MPI_Comm *result);
