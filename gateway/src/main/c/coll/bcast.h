/* A broadcast of this library's own, among ranks that must stay in step whoever is lost. */
#pragma once

#include "coll/schedule.h"

/* Returns whether this rank now has the root's bytes, which the root always has. Raises nothing. */
bool gs_bcast_quietly(gs_comm *comm, void *buffer, int64_t bytes, int root, gs_awaiter *await);
