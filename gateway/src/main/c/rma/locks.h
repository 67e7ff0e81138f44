/* The lock on this rank's part of a window. Requests are granted in the order of their arrival.
 *
 * There is one exception. MPI_Win_lock_all asks a rank only when it first touches it, so the
 * program may long have counted on that lock, and would deadlock behind a writer that came in
 * between. Such a request joins the present readers; but an origin passes each writer only once. */
#pragma once

#include "rma/source.h"

void gs_lock_request(gs_source *source, gs_lock_kind kind);

/* Gives up the lock, or the place in the queue, if the source has either. */
void gs_lock_release(gs_source *source);

/* Grants one waiting request and returns its source, or NULL if none can be granted. */
gs_source *gs_lock_grant(gs_target_side *target);
