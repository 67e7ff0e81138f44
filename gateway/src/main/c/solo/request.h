/* Requests. Nothing is ever pending here: a request is over from the start, or is an inactive
 * placeholder for one of libgridspan's. */
#pragma once

/* Of every operation that had nobody to wait for. */
#define SOLO_REQUEST_DONE ((MPI_Request)1)

/* The status of an operation that moved nothing. It may be MPI_STATUS_IGNORE. */
void solo_status_empty(MPI_Status *status, int source);
