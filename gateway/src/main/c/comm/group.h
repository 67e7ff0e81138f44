/* Groups. One whose members are all at this site is a native group, so that windows and one-site
 * communicators can take it. Any other is a real handle of a one-member group, with a side table.
 */
#pragma once

#include <stdbool.h>

#include "base/native.h"

typedef struct {
    int *endpoints; /* by rank */
    int size;
} gs_group;

bool gs_endpoints_span(const int *endpoints, int size);
bool gs_group_spans(MPI_Group handle);

/* The caller frees the endpoints. Errors are raised. */
int gs_group_read(MPI_Group handle, gs_group *group);

/* Takes over the endpoints. */
int gs_group_make(gs_group group, MPI_Group *handle);

/* One after the other. The caller frees the endpoints of all three. */
gs_group gs_group_joined(gs_group first, gs_group second);

/* A table from every endpoint of the job to its rank here or MPI_UNDEFINED; the caller frees it. */
int *gs_group_index(gs_group group);

int gs_group_rank_of(gs_group group, int endpoint);

/* MPI_IDENT, MPI_SIMILAR or MPI_UNEQUAL. */
int gs_group_likeness(gs_group one, gs_group other);
