/* What libgridspan offers to the sources in this folder, which are compiled into the program. */
#pragma once

#include <stdbool.h>

#include "gridspan.h"

typedef struct {
    int (*update)(MPI_Comm *comm, gridspan_members *members);

    /* Like `update`, and all members must choose the same of the two; but rank 0 waits for nobody,
     * and the others only for rank 0. Requests that were started on the old communicator go on. */
    int (*update_ahead)(MPI_Comm *comm, gridspan_members *members);

    /* Does not wait. At rank 0: whether an update would change anything. On a portable node:
     * whether it has been asked to leave, which MPI_Finalize does. */
    bool (*is_due)(void);

    /* Sleeps until something arrives from another site or a portable node, at most this long. */
    void (*doze)(double seconds);

    /* Tells a portable node's guest how many tasks it has done. */
    void (*show_tasks)(int done);

    int lost_class;

    /* In WebAssembly, or a native rank of a machine that joins the job. */
    bool is_portable;
} gridspan_library;

/* NULL unless the job takes portable nodes. It is absent from a process without libgridspan, so a
 * native program finds it with dlsym. */
const gridspan_library *gridspan_library_1(void);

typedef struct {
    int (*get)(const char *function, const char *global, const char *local, int my_app,
               int num_apps, MPI_Datatype datatype, MPI_Offset *size, MPI_Comm comm);
    int (*release)(const char *local, MPI_Comm comm);
} gridspan_global_files;

/* NULL unless the rank has a gateway. It is found in the same way. */
const gridspan_global_files *gridspan_global_files_1(void);
