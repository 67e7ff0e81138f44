/* The program's own messages inside a site, on the native part of a spanning communicator.
 *
 * A receive from a named rank of this site goes straight to the site's MPI. One from any source is
 * held by the arbiter instead, and so is every later one while it waits, which keeps posting order.
 * Messages then reach the arbiter through matched probes, with their payload still at the sender.
 */
#pragma once

#include "p2p/match.h"

/* Whether the pattern could match a message that the site's MPI carries. */
bool gs_local_may_match(const gs_comm *comm, gs_envelope pattern);

/* Whether this receive can go to the site's MPI without passing a held receive or a message that
 * the arbiter already has. */
bool gs_local_is_direct(const gs_comm *comm, gs_envelope pattern);

/* Hands the arbiter messages that the site's MPI has, and says whether there were any. */
bool gs_local_collect(gs_comm *comm);

bool gs_local_progress(void);
