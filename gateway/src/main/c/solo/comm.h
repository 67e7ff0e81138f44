/* The native part of a communicator: its error handler, name and attributes. */
#pragma once

#include <stdbool.h>

#include "base/list.h"

typedef struct {
    MPI_Comm handle;
    MPI_Errhandler handler;
    gs_list attributes; /* the oldest first */
    char name[MPI_MAX_OBJECT_NAME];
} solo_comm;

/* NULL if there is none. */
solo_comm *solo_comm_of(MPI_Comm handle);

/* Raises MPI_ERR_COMM. */
int solo_bad_comm(MPI_Comm handle);

/* These run the program's callbacks, and raise their errors. */
int solo_attributes_copy(const solo_comm *from, solo_comm *to);
int solo_attributes_delete(solo_comm *comm);
