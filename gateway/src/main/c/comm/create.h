/* What the ways of making a communicator share. */
#pragma once

#include "coll/schedule.h"

/* Plans a broadcast of a new context. */
int gs_plan_context(uint64_t *context, gs_schedule *plan);

/* Splits both sides of an intercommunicator as one, or any other as MPI_Comm_split does. */
int gs_comm_split_whole(gs_comm *comm, int color, int key, MPI_Comm *result);

/* Reads a group, and raises an error unless it is part of this rank's side. */
int gs_read_subgroup(gs_comm *comm, MPI_Group handle, gs_group *group);
