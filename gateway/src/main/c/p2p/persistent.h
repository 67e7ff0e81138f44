/* A persistent request. Its handle is a placeholder like any request's, which the site's MPI takes
 * for inactive; each run is an ordinary request that is published under that handle. */
#pragma once

#include "p2p/request.h"

typedef struct gs_persistent gs_persistent;

/* The start of each kind's own record. */
struct gs_persistent {
    /* Gives an unpublished request, or a raised error. */
    int (*start)(gs_persistent *, gs_request **run);
    /* Frees the record. The last run may go on. */
    void (*release)(gs_persistent *);
    gs_comm *comm; /* retained */
    MPI_Request handle;
};

/* Takes a record that has its functions and communicator. */
MPI_Request gs_persistent_publish(gs_persistent *persistent);

gs_persistent *gs_persistent_find(MPI_Request handle);

/* Its run, if any, must have been withdrawn. */
void gs_persistent_free(gs_persistent *persistent);
