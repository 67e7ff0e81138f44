/* A file that was opened across sites, or with a home. The program holds the handle of an empty
 * file that has no name, since Fortran bindings and error handlers need a real one. */
#pragma once

#include "api/handwritten.h"
#include "base/list.h"
#include "base/map.h"
#include "io/in_step.h"
#include "io/read_ahead.h"
#include "io/view.h"
#include "io/write_behind.h"

enum { GS_WORD_BYTES = 80, GS_PATH_BYTES = 1024 };

struct gs_file {
    gs_node node;
    MPI_File handle;
    MPI_File direct; /* the file itself, if this rank may use its own MPI on it */
    MPI_Comm comm;   /* its own copy */
    int rank, ranks, amode;
    int32_t home;
    uint32_t number;
    char mode[GS_WORD_BYTES], home_name[GS_WORD_BYTES];

    gs_view view;
    int64_t position; /* the individual file pointer */
    int64_t size;     /* as last heard */
    int64_t syncs;
    bool is_atomic, is_busy;
    bool is_own_program; /* see io/own_program.h */
    bool is_stale;       /* others may have written since this rank last asked */
    bool is_announced;   /* the gateway has been told of the view */
    bool has_used_shared, has_written_together, has_written_directly;
    bool is_unflushed, is_unsynced;

    gs_read_ahead ahead;
    gs_write_behind behind;
    gs_in_step step;
    int reads_under_way;
    MPI_Request split;

    /* Of a write that failed after it had returned. */
    gs_fault_kind untold_loss, loss_since_sync;
    char loss_text[GS_FAULT_TEXT_BYTES];
};

extern gs_map gs_files;

/* NULL for a file of the site's own. */
static inline gs_file *gs_file_find(MPI_File handle) {
    return gs_map_get(&gs_files, GS_KEY(handle));
}

void gs_file_register(gs_file *file);
void gs_file_unregister(gs_file *file);

/* Calls may wait, and let other threads in. These keep a second one out of the same file. The
 * first reports a write that has been lost, and the second raises the call's fault. */
gs_fault gs_file_enter(gs_file *file);
int gs_file_leave(gs_file *file, gs_fault fault);

/* The loss of a write, if the program has not heard of it yet. */
gs_fault gs_file_tell_loss(gs_file *file);

/* Notes that a write has failed. Does nothing if the file is closed. */
void gs_file_on_loss(const gs_file_body *body, const char *text);

/* Asks something of the gateway and waits. *value is the request's, and then the answer's. */
gs_fault gs_file_ask(gs_file *file, gs_file_op op, uint32_t detail, int64_t *value);

/* Waits until the home has what this rank has written, and learns the file's size. */
gs_fault gs_file_flush(gs_file *file);

/* The same to the home's disk. Reports any write that was lost since the last time. */
gs_fault gs_file_sync(gs_file *file);

/* Collective: afterwards each rank sees what all have written. */
gs_fault gs_file_settle(gs_file *file, gs_fault own, int64_t value);

void gs_file_await_reads(gs_file *file);

/* Saves what was written to files that the program has left open. */
void gs_files_stop(void);
