/* For programs that let portable nodes, such as browser tabs, join and leave while they run. Under
 * any other launcher the same program simply has no portable nodes. */
#ifndef GRIDSPAN_H
#define GRIDSPAN_H

#include <mpi.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    int fixed, portable; /* ranks of each kind now */
    int joined, left;    /* since the last call; those that joined have the highest ranks */
    /* By rank: an id that a member keeps and no other gets; valid until the next call. */
    const int *ids;
} gridspan_members;

/* Collective over *comm, which starts as MPI_COMM_WORLD. Admits waiting nodes, drops those that
 * left or died, and replaces *comm if anything changed. Fixed ranks keep their numbers; portable
 * ones follow. A new node's first call blocks until it is admitted. A node that is leaving, or is
 * still waiting when the job ends, gets MPI_COMM_NULL and should call MPI_Finalize.
 *
 * A communicator that is replaced is freed. `members` may be NULL. */
int gridspan_update(MPI_Comm *comm, gridspan_members *members);

/* The error class of a call that involves a lost rank. It is returned even under
 * MPI_ERRORS_ARE_FATAL. It is known after MPI_Init, and is not a constant. */
#define GRIDSPAN_ERR_LOST (gridspan_err_lost())
int gridspan_err_lost(void);

#ifdef __cplusplus
}
#endif

#endif
