/* Graph topologies on spanning communicators, whole and distributed. Ranks are never reordered. */
#pragma once

#include "comm/comm.h"

typedef struct {
    const int *sources, *destinations;
    int source_count, destination_count;
} gs_neighbours;

/* This rank's, in a communicator that has a graph of either kind. */
gs_neighbours gs_graph_neighbours(const gs_comm *comm);
