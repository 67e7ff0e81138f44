/* Open MPI's MPI_Comm_idup starts nonblocking collectives on the parent whenever it gets to them,
 * so others on that communicator can get out of step between the ranks. */
#pragma once

#include "base/native.h"

#ifdef OPEN_MPI
/* Whether this library must not poll in place of a blocking collective on a native communicator.
 * That holds from its first MPI_Comm_idup on, since ranks see those finish at different times. */
int gs_must_block_on(MPI_Comm comm);
#else
#define gs_must_block_on(comm) 0
#endif
