/* What the collectives of an intercommunicator share. */
#pragma once

#include "coll/schedule.h"

/* Checks a root other than MPI_PROC_NULL, and makes it a rank of the whole communicator. */
int gs_inter_root(gs_schedule *plan, int *root);

/* The one of these teams that has this rank. */
const gs_team *gs_own_team(const gs_comm *comm, const gs_team *teams, int count);

/* A broadcast between the sides, once over each link. The receivers name the sender and its lane.
 */
void gs_send_to_other_side(gs_lane *lane, gs_data data);
void gs_receive_from_other_side(gs_lane *lane, gs_data data, int sender, int64_t its_lane);
