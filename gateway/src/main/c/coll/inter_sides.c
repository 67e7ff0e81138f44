#include "coll/inter_sides.h"

#include "coll/tree.h"

int gs_inter_root(gs_schedule *plan, int *root) {
    const gs_comm *comm = gs_schedule_comm(plan);
    if (*root != MPI_ROOT && (*root < 0 || *root >= comm->other.size))
        return gs_comm_bad_rank(comm, MPI_ERR_ROOT, *root);
    *root = *root == MPI_ROOT ? comm->rank : comm->other.first + *root;
    return MPI_SUCCESS;
}

const gs_team *gs_own_team(const gs_comm *comm, const gs_team *teams, int count) {
    const gs_team *team = teams;
    while (team < teams + count - 1 &&
           !(gs_comm_is_local(comm, team->ranks[0]) && comm->rank <= team->ranks[team->size - 1]))
        team++;
    return team;
}

void gs_send_to_other_side(gs_lane *lane, gs_data data) {
    const gs_side *other = &gs_lane_comm(lane)->other;
    for (int i = 0; i < other->site_count; i++) gs_lane_send(lane, data, other->sites[i].ranks[0]);
}

void gs_receive_from_other_side(gs_lane *lane, gs_data data, int sender, int64_t its_lane) {
    const gs_comm *comm = gs_lane_comm(lane);
    const gs_team *team = gs_own_team(comm, comm->own.sites, comm->own.site_count);
    if (comm->rank == team->ranks[0]) {
        gs_lane_receive_from_lane(lane, data, sender, its_lane);
        gs_lane_wait(lane);
    }
    gs_tree_spread(lane, team, 0, data);
}
