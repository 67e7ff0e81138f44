/* A site of a job of separate worlds may end or be lost while the others go on. Its ranks are then
 * gone for good from every communicator that has them, also if the site is started again. */
#pragma once

#include "comm/comm.h"
#include "p2p/request.h"

/* Call after the site's last frame. Messages that have arrived whole can still be received. */
void gs_site_departed(int site);

/* For a communicator that was being made when the news came. The second takes NULL for either. */
void gs_comm_mark_departed(gs_comm *comm, int site);
void gs_comm_inherit_departures(gs_comm *comm, const gs_comm *parent);

/* Whether a member that the pattern could match is gone; the pattern then names it. */
bool gs_departure_bars(const gs_comm *comm, gs_envelope *pattern);

/* Raises GRIDSPAN_ERR_LOST in the way that suits the communicator, and returns it. */
int gs_raise_lost(gs_comm *comm, bool in_message);
