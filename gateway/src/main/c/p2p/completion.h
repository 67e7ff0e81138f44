/* Completing one request, this library's or the site's. */
#pragma once

#include "p2p/request.h"

/* Waits for a native request that stands for a blocking call on `comm`, and raises its error there,
 * as that call would have. */
int gs_wait_native(MPI_Comm comm, MPI_Request *handle, MPI_Status *status);

/* The same for a request of either kind. */
int gs_wait_started(MPI_Comm comm, MPI_Request *handle, MPI_Status *status);

/* Hands the program the outcome of a request that is done, raises its error, and destroys it. */
int gs_request_finish(gs_request *request, MPI_Status *status);

/* The same for a published one, whose handle becomes MPI_REQUEST_NULL unless it is persistent. */
int gs_handle_finish(MPI_Request *handle, MPI_Status *status);

/* Says that the program may from now on hold requests of its own MPI's file calls. */
void gs_expect_file_requests(void);
