/* One request that stands for two. */
#pragma once

#include "p2p/request.h"

/* Runs in the engine when both are done, and may change the whole's outcome. */
typedef void gs_pair_function(gs_request *whole, void *state);

/* Takes over the two, and gives an unpublished request with the status of the second and the error
 * of either. `finish` may be NULL. */
gs_request *gs_request_pair(gs_comm *comm, gs_request *first, gs_request *second,
                            gs_pair_function *finish, void *state);
