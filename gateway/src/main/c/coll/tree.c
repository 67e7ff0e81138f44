#include "coll/tree.h"

#include "base/fail.h"

/* Each level of a tree has to wake its ranks, so one that spreads is wide. */
enum { SPREAD_RADIX = 4 };

void gs_tree_spread(gs_lane *lane, const gs_team *team, int root, gs_data data) {
    int size = team->size, place = (gs_team_place(gs_lane_comm(lane), team) - root + size) % size;
    int reach = 1;
    while (reach < size && place % (reach * SPREAD_RADIX) == 0) reach *= SPREAD_RADIX;
    if (place > 0) {
        int parent = place - place % (reach * SPREAD_RADIX);
        gs_lane_receive(lane, data, team->ranks[(parent + root) % size]);
        gs_lane_wait(lane);
    }
    while ((reach /= SPREAD_RADIX) > 0)
        for (int child = place + reach; child < GS_MIN(size, place + reach * SPREAD_RADIX);
             child += reach)
            gs_lane_send(lane, data, team->ranks[(child + root) % size]);
}

gs_data gs_tree_combine(gs_lane *lane, const gs_team *team, gs_data input) {
    int place = gs_team_place(gs_lane_comm(lane), team), children = 0, reach = 1;
    gs_data partials[32] = {input};
    for (; reach < team->size && !(place & reach); reach *= 2) {
        if (place + reach >= team->size) continue;
        partials[++children] = gs_lane_buffer(lane, input);
        gs_lane_receive(lane, partials[children], team->ranks[place + reach]);
    }
    for (int i = 0; i < children; i++) gs_lane_reduce(lane, partials[i], partials[i + 1]);
    if (place > 0) gs_lane_send(lane, partials[children], team->ranks[place - reach]);
    return partials[children];
}

void gs_send_to_other_sites(gs_lane *lane, gs_data data) {
    const gs_comm *comm = gs_lane_comm(lane);
    /* Each site starts with the next one, so that they do not all send to the same site first. */
    int here = comm->members[comm->rank].site;
    for (int i = 1; i < comm->site_count; i++)
        gs_lane_send(lane, data, comm->sites[(here + i) % comm->site_count].ranks[0]);
}

void gs_broadcast(gs_lane *lane, int root, gs_data data) {
    const gs_comm *comm = gs_lane_comm(lane);
    bool root_is_here = gs_comm_is_local(comm, root);
    if (comm->rank == root) gs_send_to_other_sites(lane, data);
    if (!root_is_here && comm->rank == comm->here->ranks[0]) {
        gs_lane_receive(lane, data, root);
        gs_lane_wait(lane);
    }
    gs_tree_spread(lane, comm->here, root_is_here ? comm->members[root].index : 0, data);
}
