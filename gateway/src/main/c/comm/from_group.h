/* Making a communicator of a group, by its members alone. */
#pragma once

#include "comm/comm.h"

/* Makes the native communicator of the group's members at this site, once all have come. The
 * context is that of the new communicator. */
int gs_local_part_of(gs_group group, uint64_t context, MPI_Comm *result);

/* Waits for the group's members at this site. */
void gs_meet_at_birth(gs_group group, uint64_t context);

/* A tag of the shadow communicator for the site's MPI to make the communicator with. */
int gs_creation_tag(uint64_t context);
