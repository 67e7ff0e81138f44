/* Filling in an MPI_Status. MPI_STATUS_IGNORE is allowed, and MPI_ERROR is left alone. */
#pragma once

#include "p2p/request.h"

void gs_status_set(MPI_Status *status, gs_envelope envelope, int64_t bytes);

/* The same for a message on this communicator, whose source the program counts in its side. */
void gs_status_describe(MPI_Status *status, const gs_comm *comm, gs_envelope envelope,
                        int64_t bytes);

/* For a request that is done. */
void gs_status_of(MPI_Status *status, const gs_request *request);
