/* How a rank at a file's home reaches it through its own MPI.
 *
 * Each call there covers one contiguous piece. Given a view, an MPI may read the gaps and write
 * them back, which would undo what the proxy has written there for another site. */
#pragma once

#include "io/file.h"

/* A real handle of an empty file. It has the default error handler of files. */
MPI_File gs_placeholder_open(void);
void gs_placeholder_close(MPI_File *handle);

/* Sets file->direct, if that is safe and works. */
void gs_direct_open(gs_file *file, const char *path);
void gs_direct_close(gs_file *file);

/* False if the proxy must do it: for a failure it knows the cause. *bytes becomes less where the
 * file ends. */
bool gs_direct_read(gs_file *file, int64_t position, char *into, int64_t *bytes);
bool gs_direct_write(gs_file *file, int64_t position, const char *from, int64_t bytes);

gs_fault gs_direct_sync(gs_file *file);
