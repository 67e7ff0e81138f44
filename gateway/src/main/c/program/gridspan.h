/* For programs that let portable nodes, such as browser tabs, join and leave while they run,
 * that mark regions for a trace, or that share global files. Under any other launcher the same
 * program simply has no portable nodes and no trace, and finds no global file. */
#ifndef GRIDSPAN_H
#define GRIDSPAN_H

#include <mpi.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Mark a stretch of this thread's work in the trace of a job with --trace, and otherwise do
 * nothing. Regions nest: ending one also ends those that were begun inside it. The name is copied.
 * Both may be called before MPI_Init and after MPI_Finalize. */
void gridspan_region_begin(const char *name);
void gridspan_region_end(const char *name);

/* Global files, which `gridspan run --publish` names. The calls are collective over `comm`, whose
 * ranks are one application, and raise their errors on it.
 *
 * Copies a global file to `local`, which must not exist, and gives the copy's size in bytes unless
 * `size` is NULL. A published file that does not exist yet is empty. */
int MPI_Conn_getfile(const char *global, const char *local, MPI_Offset *size, MPI_Comm comm);

/* Copies only this application's stripes. The applications 0 to num_apps - 1 take turns through the
 * file, each with as many elements as it has ranks. It waits until all of them have called it. */
int MPI_Conn_getfile_view(const char *global, const char *local, int my_app, int num_apps,
                          MPI_Datatype datatype, MPI_Offset *size, MPI_Comm comm);

/* Writes back the bytes that have changed in the copy, all or none, and removes it. Close it first.
 * After an error the copy stays, and the call may be repeated. */
int MPI_Conn_releasefile(const char *local, MPI_Comm comm);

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

/* The task farm. Rank 0 has tasks, and every other rank, fixed or portable, computes them:
 *
 *     MPI_Comm comm = MPI_COMM_WORLD;
 *     gridspan_farm_setup setup = {sizeof(task), sizeof(result), work};
 *     gridspan_farm *farm = gridspan_farm_open(&comm, &setup);
 *     if (farm) {
 *         gridspan_farm_run(farm, count, tasks, results, NULL);
 *         gridspan_farm_close(farm);
 *     }
 *     MPI_Finalize();
 *
 * Tasks and results travel as bytes, so they hold no pointer, long, size_t or long double, which
 * differ on portable nodes. A wrong argument ends the job with a message. */
typedef struct gridspan_farm gridspan_farm;

typedef struct {
    size_t task_size, result_size; /* 1 byte to 16 MiB each */
    /* Fills in the result, which starts as zeros. A task may be computed more than once. */
    void (*work)(const void *task, void *result, void *context);
    void *context; /* this rank's own, for all three functions */

    /* The share of guests' results, from 0 to 1, that a second node computes as well. */
    double check_share;
    /* Whether two results of a task are close enough. If NULL, their bytes must be the same. */
    int (*agree)(const void *a, const void *b, void *context);
    /* If not 0, the second node is a fixed rank, so guests cannot vouch for each other. */
    int check_on_fixed;
} gridspan_farm_setup;

/* Called by every rank. Rank 0 gets the farm at once. The others compute until it is closed or they
 * leave, and then get NULL. *comm is kept up to date as by gridspan_update, and is MPI_COMM_NULL on
 * a node that has left. The farm uses the tags 32766 and 32767. */
gridspan_farm *gridspan_farm_open(MPI_Comm *comm, const gridspan_farm_setup *setup);

/* Gets the result of tasks[index], and the id of the member that computed it. */
typedef void gridspan_on_result(int index, const void *result, int id, void *context);

/* Has an array of tasks computed, and returns when each has exactly one result. That is stored at
 * the same index of `results` and given to `on_result`; either may be NULL. */
void gridspan_farm_run(gridspan_farm *farm, int count, const void *tasks, void *results,
                       gridspan_on_result *on_result);

/* Lets the other ranks return from gridspan_farm_open, and frees the farm. */
void gridspan_farm_close(gridspan_farm *farm);

/* Totals since the farm was opened. */
typedef struct {
    long long tasks;      /* results accepted */
    long long reassigned; /* tasks handed out again, since a worker was lost, late or wrong */
    long long duplicates; /* results dropped, since the task had one already */
    long long checked;    /* guests' results that were compared with another node's */
    long long wrong;      /* guests' results that a fixed rank contradicted */
    int ids;              /* every member so far has had an id below this */
} gridspan_farm_counts;

typedef struct {
    long long tasks; /* its results that were accepted */
    double speed;    /* tasks a second while it had any, by rank 0's clock; 0 if unknown */
    int portable;
    int wrong; /* not 0 if it was found wrong */
} gridspan_farm_share;

gridspan_farm_counts gridspan_farm_count(const gridspan_farm *farm);
gridspan_farm_share gridspan_farm_share_of(const gridspan_farm *farm, int id);

#ifdef __cplusplus
}
#endif

#endif
