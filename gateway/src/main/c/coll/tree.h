/* The trees inside a site that the two-level schedules are made of. */
#pragma once

#include "coll/schedule.h"

/* Spreads data from the team's member `root`, an index. This rank must be in the team. */
void gs_tree_spread(gs_lane *lane, const gs_team *team, int root, gs_data data);

/* Reduces the team's inputs in rank order. At the team's leader, returns where the result will be,
 * which is the input itself for a team of one. */
gs_data gs_tree_combine(gs_lane *lane, const gs_team *team, gs_data input);

/* This rank's place in a team that it belongs to. */
static inline int gs_team_place(const gs_comm *comm, const gs_team *team) {
    return comm->members[comm->rank].index - comm->members[team->ranks[0]].index;
}

/* Sends to the leader of every site but this one. */
void gs_send_to_other_sites(gs_lane *lane, gs_data data);

/* Brings data from `root` to everyone: once over each link, and down a tree in each site. */
void gs_broadcast(gs_lane *lane, int root, gs_data data);
