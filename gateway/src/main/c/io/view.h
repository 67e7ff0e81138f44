/* A rank's view of a file. A position counts the bytes that the view shows. */
#pragma once

#include "io/fault.h"
#include "io/runs.h"

typedef struct {
    int64_t displacement, etype_size;
    MPI_Datatype etype, filetype; /* its own copies */
    const char *representation;
    bool is_external, has_gaps;

    gs_runs tile;   /* one filetype; or a single run that has no end */
    int64_t *shown; /* by run: how many of the tile's bytes come before it */
    int64_t size, extent;
} gs_view;

/* Leaves nothing to free after a fault. */
gs_fault gs_view_make(gs_view *view, int64_t displacement, MPI_Datatype etype,
                      MPI_Datatype filetype, const char *representation);
void gs_view_free(gs_view *view);

/* Whether external32 has each of the type's parts as long as this machine does. */
bool gs_type_suits_external(MPI_Datatype type);

/* Whether a file could have so many bytes from this position. */
bool gs_view_reaches(const gs_view *view, int64_t position, int64_t bytes);

/* The first run, of at most so many bytes, from a position that the view reaches. */
gs_run gs_view_run(const gs_view *view, int64_t position, int64_t bytes);

/* The position of the first etype that starts at or after an offset in the file. */
int64_t gs_view_position_of(const gs_view *view, int64_t offset);
