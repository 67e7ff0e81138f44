/* Every read and write of a file, whatever the call that asks for it. */
#pragma once

#include "io/file.h"

typedef enum {
    GS_AT_OFFSET,
    GS_AT_OWN_POINTER,
    GS_AT_SHARED_POINTER,
    GS_IN_RANK_ORDER,
} gs_placement;

typedef struct {
    bool writes;
    bool is_collective; /* and may wait for the other ranks */
    gs_placement placement;
    MPI_Offset offset;
    const void *base;
    MPI_Count count;
    MPI_Datatype type;
} gs_access;

int gs_access_run(gs_file *file, gs_access access, MPI_Status *status);
int gs_access_start(gs_file *file, gs_access access, MPI_Request *request);

/* The two halves of a split collective call. */
int gs_access_begin(gs_file *file, gs_access access);
int gs_access_end(gs_file *file, MPI_Status *status);
