/* A communicator that spans sites: its native local part, whose handle the program holds, and this
 * side table. The local part has this site's members in the order of their ranks. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "api/handwritten.h"
#include "base/map.h"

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

    uint32_t operations; /* collectives started so far */
    gs_cart *cart;
    gs_loose *loose; /* see elastic/loose.h; NULL for any other */
    int references;
    bool freed; /* and alive only for its requests */
};

enum { GS_SITE_CONTEXT = 1, GS_WORLD_CONTEXT = 2, GS_MEMBERS_CONTEXT = 4 };

/* NULL in an elastic job of one site. */
extern gs_comm *gs_world;
extern gs_map gs_spanning_comms;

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
    return rank != comm->rank && gs_comm_is_local(comm, rank) && !comm->loose;
}

static inline uint64_t gs_comm_internal_context(const gs_comm *comm) { return comm->context + 1; }

/* A context that no rank has proposed before or will again. */
uint64_t gs_context_propose(void);

/* Makes `handle` the local part of a communicator of these endpoints, if they span sites. */
gs_comm *gs_comm_register(MPI_Comm handle, uint64_t context, const int *endpoints, int size);

/* The same for a loose one, wherever its members are. */
gs_comm *gs_comm_register_loose(MPI_Comm handle, uint64_t context, const int *endpoints, int size);

/* The caller frees the result. */
int *gs_comm_endpoints(const gs_comm *comm);

/* The native part is freed with the last reference, so it outlives its receives. */
static inline void gs_comm_retain(gs_comm *comm) { comm->references++; }
int gs_comm_release(gs_comm *comm);

/* Raises `code` for a rank that is out of range. */
int gs_comm_bad_rank(const gs_comm *comm, int code, int rank);
