/* Barriers inside one site that keep other sites' messages moving. One goes before each blocking
 * call of the site's MPI that has no nonblocking form, so that nobody waits there for long. */
#pragma once

#include "comm/group.h"
#include "p2p/request.h"

/* Over the communicator's members at this site. Errors are raised. */
int gs_await_comm(MPI_Comm comm);
int gs_await_win(MPI_Win window);
int gs_await_file(MPI_File file);

/* Over any group that this rank is in, on the envelope's context and tag. */
void gs_meet(gs_group group, gs_envelope envelope);
