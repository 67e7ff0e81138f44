/* A communicator that spans sites: its native local part, whose handle the program holds, and this
 * side table. The local part has this site's members in the order of their ranks.
 *
 * An intercommunicator is kept as the intracommunicator of both its sides, one after the other.
 * Ranks here count in that whole, and are translated where the program gives or gets one. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "api/handwritten.h"
#include "base/grid.h"
#include "base/list.h"
#include "base/map.h"
#include "comm/group.h"

/* Some ranks of one site, ascending. The first is the team's leader. */
typedef struct {
    const int *ranks;
    int size;
} gs_team;

typedef struct {
    int endpoint;
    int site;  /* index in `sites` */
    int index; /* in that site's team, and so its native rank there */
} gs_member;

typedef struct {
    int dimensions;
    struct {
        int size;
        bool periodic;
    } axes[];
} gs_cart;

/* A graph, or this rank's part of a distributed one. graph.c says what the numbers are. */
typedef struct {
    int kind; /* MPI_GRAPH or MPI_DIST_GRAPH */
    bool weighted;
    int lengths[2];
    size_t count;
    int numbers[];
} gs_graph;

/* Consecutive ranks. Only an intercommunicator's sides have teams, cut from those of the whole. */
typedef struct {
    int first, size;
    gs_team *sites, *runs;
    int site_count, run_count;
} gs_side;

typedef struct gs_loose gs_loose;

struct gs_comm {
    MPI_Comm handle;
    uint64_t context; /* even: the program's messages. The next number is for internal ones */
    struct gs_queues *queues;
    int rank, size;
    gs_member *members;

    /* Sites in the order of their lowest rank. `by_site` is all their teams, one after another. */
    gs_team *sites;
    int site_count;
    const gs_team *here;
    int *by_site;
    /* The longest stretches of consecutive ranks at one site, in rank order. */
    gs_team *runs;
    int run_count, my_run;

    bool is_inter;
    gs_side own, other; /* both are the whole in an intracommunicator */

    uint32_t operations; /* collectives started so far */
    int duplicating;     /* unfinished calls of MPI_Comm_idup */
    int unwatched;       /* while not 0, nothing is probed for on its native part */
    gs_map partitioned;  /* how many such requests were made, by direction, rank and tag */
    gs_cart *cart;
    gs_graph *graph;
    gs_loose *loose; /* see elastic/loose.h; NULL for any other */
    bool by_shadow;  /* its native part carries no messages */
    bool is_private; /* this library's own: its handle is gs_grid.self */
    bool *departed;  /* by site of the job; NULL while no member's has. See p2p/departure.h */
    gs_node node;    /* in gs_comms */
    int references;
    bool freed; /* and alive only for its requests */
};

enum { GS_SITE_CONTEXT = 1, GS_WORLD_CONTEXT = 2, GS_MEMBERS_CONTEXT = 4 };

/* NULL if MPI_COMM_WORLD lies inside this site. */
extern gs_comm *gs_world;
extern gs_map gs_spanning_comms;
extern gs_list gs_comms;

/* NULL for a communicator inside one site. */
static inline gs_comm *gs_comm_find(MPI_Comm handle) {
    return handle == MPI_COMM_WORLD ? gs_world : gs_map_get(&gs_spanning_comms, GS_KEY(handle));
}

static inline bool gs_comm_has(const gs_comm *comm, int rank) {
    return (unsigned)rank < (unsigned)comm->size;
}

static inline bool gs_comm_is_local(const gs_comm *comm, int rank) {
    return &comm->sites[comm->members[rank].site] == comm->here;
}

/* Whether the site's MPI carries the program's messages with this rank. */
static inline bool gs_comm_is_neighbour(const gs_comm *comm, int rank) {
    return rank != comm->rank && gs_comm_is_local(comm, rank) && !comm->by_shadow;
}

static inline bool gs_side_has(const gs_side *side, int rank) {
    return (unsigned)(rank - side->first) < (unsigned)side->size;
}

static inline bool gs_comm_is_gone(const gs_comm *comm, int rank) {
    return comm->departed && comm->departed[gs_site_of(comm->members[rank].endpoint)];
}

static inline uint64_t gs_comm_internal_context(const gs_comm *comm) { return comm->context + 1; }

/* A context that no rank has proposed before or will again. */
uint64_t gs_context_propose(void);

/* Makes `handle` the local part of a communicator of these endpoints, if they span sites. */
gs_comm *gs_comm_register(MPI_Comm handle, uint64_t context, const int *endpoints, int size);

/* The same for a loose one, wherever its members are. */
gs_comm *gs_comm_register_loose(MPI_Comm handle, uint64_t context, const int *endpoints, int size);

/* The same for an intercommunicator, whose second side starts at the rank `boundary`. */
gs_comm *gs_comm_register_inter(MPI_Comm handle, uint64_t context, gs_group both, int boundary);

/* The same for a duplicate. With gs_grid.self as its handle it is private. */
gs_comm *gs_comm_register_copy(const gs_comm *model, MPI_Comm handle, uint64_t context);

/* Collective. Gives a duplicate for this library's own use, which has no native part. */
int gs_comm_private_copy(gs_comm *comm, gs_comm **copy);

/* The caller frees the endpoints. The last takes any valid handle, and gives the caller's side. */
int *gs_comm_endpoints(const gs_comm *comm);
gs_group gs_side_members(const gs_comm *comm, const gs_side *side);
gs_group gs_comm_members(MPI_Comm handle);

/* The same for the other side, which is empty in an intracommunicator. */
gs_group gs_comm_remote_members(MPI_Comm handle);

/* The native part is freed with the last reference, so it outlives its receives. */
static inline void gs_comm_retain(gs_comm *comm) { comm->references++; }
int gs_comm_release(gs_comm *comm);

/* Gives `comm` the error handler of `model`. */
void gs_inherit_errhandler(MPI_Comm model, MPI_Comm comm);

/* Raises MPI_ERR_COMM, for a call that takes no intercommunicator. */
int gs_no_inter(const gs_comm *comm);

/* Raises `code` for a rank that is out of range. */
int gs_comm_bad_rank(const gs_comm *comm, int code, int rank);
