/* Joining and leaving the job, in place of api/lifecycle.c. */
#include <stdio.h>

#include "base/grid.h"
#include "elastic/elastic.h"
#include "link/link.h"
#include "portable/entry_points.h"
#include "portable/host.h"
#include "portable/output.h"

void gs_enter_running(const char *function) {
    int finalized;
    gs_enter(function);
    if (gs_grid.active) return;
    solo_Finalized(&finalized);
    gs_die(1, "%s was called %s", function, finalized ? "after MPI_Finalize" : "before MPI_Init");
}

static gs_comm *register_alone(MPI_Comm comm) {
    return gs_comm_register(comm, gs_context_propose(), &gs_grid.endpoint, 1);
}

static void start_engine(void) {
    int *tag_limit, found;
    GS_MUST(solo_Comm_dup(MPI_COMM_SELF, &gs_grid.self));
    GS_MUST(solo_Comm_set_errhandler(gs_grid.self, MPI_ERRORS_RETURN));
    GS_MUST(solo_Comm_group(gs_grid.self, &gs_grid.site_group));
    GS_MUST(solo_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, &tag_limit, &found));
    gs_grid.tag_limit = *tag_limit;
    gs_errors_start();
    gs_world = register_alone(MPI_COMM_WORLD);
    register_alone(MPI_COMM_SELF);
    gs_grid.active = true;
}

/* MPI_Finalize deletes MPI_COMM_SELF's attributes, the oldest last. So this runs after the
 * program's own callbacks, which may still communicate. */
static int leave_job(MPI_Comm comm, int key, void *value, void *state) {
    (void)comm, (void)key, (void)value, (void)state;
    gs_enter("MPI_Finalize");
    fflush(NULL);
    gs_output_finish();
    gs_elastic_stop();
    gs_grid.active = false;
    return gs_leave(MPI_SUCCESS);
}

int gs_Init_thread(int *count, char ***arguments, int required, int *provided) {
    int key, error = solo_Init_thread(count, arguments, required, provided);
    if (error) return error;
    gs_link_await_welcome(0, 1);
    start_engine();
    GS_MUST(solo_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, leave_job, &key, NULL));
    GS_MUST(solo_Comm_set_attr(MPI_COMM_SELF, key, NULL));
    GS_MUST(solo_Comm_free_keyval(&key));
    gs_elastic_start();
    return MPI_SUCCESS;
}

int gs_Init(int *count, char ***arguments) {
    return gs_Init_thread(count, arguments, MPI_THREAD_SINGLE, &(int){0});
}

int gs_Abort(MPI_Comm comm, int code) {
    (void)comm;
    gs_die(code, "called MPI_Abort with code %d", code);
}

/* A guest cannot end the job, only its own rank. */
bool gs_link_abort(int status, const char *cause) {
    gs_output_finish();
    if (gs_grid.sites)
        dprintf(2, "gridspan: portable rank with id %d: %s\n", gs_grid.endpoint, cause);
    else
        dprintf(2, "gridspan: a portable rank: %s\n", cause);
    _Exit(status ? status : 1);
}

void gs_portable_report(int what, int value) { gs_host_report(what, value); }
