/* Filling in an MPI_Status. MPI_STATUS_IGNORE is allowed, and MPI_ERROR is left alone. */
#pragma once

#include "p2p/request.h"

void gs_status_set(MPI_Status *status, gs_envelope envelope, int64_t bytes);

/* For a request that is done. */
void gs_status_of(MPI_Status *status, const gs_request *request);

/* Turns the source of a native status into a rank of the spanning communicator. */
void gs_status_translate(MPI_Status *status, const gs_comm *comm);
