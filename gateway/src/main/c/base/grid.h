/* This rank's place in the job, and what all sites agreed on in MPI_Init. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/lock.h"
#include "base/native.h"

#ifdef GRIDSPAN_PORTABLE
#define GS_IS_PORTABLE true
#else
#define GS_IS_PORTABLE false
#endif

typedef struct {
    int first, ranks; /* its endpoints */
    int64_t allowance;
} gs_site;

typedef struct {
    /* True from MPI_Init to MPI_Finalize in a job of several sites, or an elastic one. */
    bool active;
    bool elastic;  /* portable nodes may join */
    bool visiting; /* this rank is one of theirs, in WebAssembly or on a machine that has joined */
    bool separate; /* each site has its own MPI_COMM_WORLD, and may come and go */
    int endpoint;
    int fixed, endpoints; /* of all sites; and more than any that this rank has heard of */
    gs_site *sites;       /* in an elastic job one more follows, for all portable nodes */
    int site_count;
    gs_site here;
    int *placed; /* with a placement, the endpoint of each rank of MPI_COMM_WORLD; else NULL */
    int64_t spare_credit, spare_window;

    int tag_limit;
    bool uniform; /* every rank has the same MPI build and processor type */
    bool long_doubles_differ;
    bool any_threads; /* some rank has MPI_THREAD_MULTIPLE */

    /* Private duplicates that return errors: of MPI_COMM_SELF, and of the site's own world. */
    MPI_Comm self, shadow;
    MPI_Group site_group;
} gs_grid_state;

extern gs_grid_state gs_grid;

/* Set while the site's MPI works on the local part of a spanning communicator. Derivatives such as
 * MVAPICH call their own PMPI functions there, and must get local answers. */
extern GS_THREAD_LOCAL bool gs_sealed;

static inline bool gs_intercepting(void) { return gs_grid.active && !gs_sealed; }

static inline bool gs_is_local(int endpoint) {
    return (unsigned)(endpoint - gs_grid.here.first) < (unsigned)gs_grid.here.ranks;
}

static inline bool gs_is_guest(int endpoint) { return endpoint >= gs_grid.fixed; }

/* A local endpoint's rank in the shadow communicator. */
static inline int gs_site_rank(int endpoint) { return endpoint - gs_grid.here.first; }

/* The index in gs_grid.sites. */
int gs_site_of(int endpoint);

/* For messages: the number by which the program and its user know an endpoint. */
int gs_world_rank_of(int endpoint);
