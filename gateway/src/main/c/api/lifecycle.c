#include "api/lifecycle.h"

#include <float.h>
#include <string.h>
#include <sys/utsname.h>

#include "base/errors.h"
#include "base/grid.h"
#include "coll/meet.h"
#include "coll/schedule.h"
#include "elastic/elastic.h"
#include "io/file.h"
#include "link/bell.h"
#include "link/link.h"
#include "p2p/courtesy.h"
#include "p2p/progress.h"
#include "p2p/remote.h"
#include "p2p/shadow.h"

bool gs_in_grid(void) {
    return gs_grid.elastic || (gs_link_is_expected() && gs_link_site_count() > 1);
}

int gs_refuse_outright(const char *function, MPI_Comm comm) {
    if (!gs_grid.active)
        gs_die(1, "gridspan does not support %s in a job of several sites", function);
    gs_enter(function);
    return gs_leave(gs_refuse(comm));
}

static MPI_Comm private_copy(MPI_Comm comm) {
    MPI_Comm copy;
    GS_MUST(native.Comm_dup(comm, &copy));
    GS_MUST(native.Comm_set_errhandler(copy, MPI_ERRORS_RETURN));
    return copy;
}

/* Names the MPI build and the processor type, which decide the bits of a reduction. */
static int64_t fingerprint(void) {
    char text[MPI_MAX_LIBRARY_VERSION_STRING + sizeof(struct utsname)];
    int length;
    struct utsname system = {0};
    uname(&system);
    GS_MUST(native.Get_library_version(text, &length));
    strcat(text, system.machine);
    uint64_t hash = 0;
    for (const char *next = text; *next; next++)
        hash = (hash ^ (unsigned char)*next) * 0x100000001B3;
    return (int64_t)(hash >> 2);
}

/* One allreduce finds the least and, by negation, the greatest of each fact. */
static void agree(void) {
    enum { TAG_LIMIT, THREADS, BUILD, LONG_DOUBLE, FACTS };
    int64_t least[2 * FACTS] = {gs_grid.tag_limit, gs_threads, fingerprint(), LDBL_MANT_DIG};
    int64_t *negated_greatest = least + FACTS;
    for (int i = 0; i < FACTS; i++) negated_greatest[i] = -least[i];
    gs_schedule *plan = gs_world ? gs_schedule_new(gs_world) : NULL;
    if (plan)
        gs_schedule_run(
            plan, gs_plan_Allreduce(MPI_IN_PLACE, least, 2 * FACTS, MPI_INT64_T, MPI_MIN, plan));
    else
        GS_MUST(
            native.Allreduce(MPI_IN_PLACE, least, 2 * FACTS, MPI_INT64_T, MPI_MIN, gs_grid.shadow));
    gs_grid.tag_limit = (int)least[TAG_LIMIT];
    gs_grid.any_threads = negated_greatest[THREADS] != 0;
    /* Nothing is known of another world's MPI. */
    gs_grid.uniform = least[BUILD] == -negated_greatest[BUILD] && !gs_grid.separate;
    gs_grid.long_doubles_differ = least[LONG_DOUBLE] != -negated_greatest[LONG_DOUBLE];
}

static void span_world(void) {
    int *everyone = gs_zeroed((size_t)gs_grid.fixed, sizeof *everyone);
    for (int i = 0; i < gs_grid.fixed; i++) everyone[i] = gs_grid.placed ? gs_grid.placed[i] : i;
    gs_world = gs_comm_register(MPI_COMM_WORLD, GS_WORLD_CONTEXT, everyone, gs_grid.fixed);
    free(everyone);
}

static void start_engine(void) {
    gs_courtesy_begin();
    gs_grid.self = private_copy(MPI_COMM_SELF);
    gs_grid.shadow = private_copy(MPI_COMM_WORLD);
    gs_courtesy_end(MPI_SUCCESS);
    GS_MUST(native.Comm_group(gs_grid.shadow, &gs_grid.site_group));
    int *tag_limit, found, level;
    GS_MUST(native.Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, &tag_limit, &found));
    GS_MUST(native.Query_thread(&level));
    gs_grid.tag_limit = *tag_limit;
    gs_threads = level == MPI_THREAD_MULTIPLE;
    gs_errors_start();
    gs_shadow_start();

    if (gs_grid.separate) gs_errors_add_lost_class();
    if (!gs_grid.separate && !gs_grid.visiting) span_world();
    gs_enter("MPI_Init");
    gs_bell_hang();
    agree();
    if (!gs_grid.any_threads) gs_bells_try();
    gs_grid.active = true;
    gs_leave(MPI_SUCCESS);
    if (gs_grid.elastic) gs_elastic_start();
}

static void stop_engine(void) {
    if (gs_grid.elastic) gs_elastic_stop();
    gs_enter("MPI_Finalize");
    gs_files_stop();
    if (gs_grid.separate)
        for (gs_patience patience = {0}; gs_remote_is_sending();) gs_idle(&patience);
    /* Until all have come here, some rank may still pull a buffered or freed send from this one. */
    gs_schedule *plan = gs_world ? gs_schedule_new(gs_world) : NULL;
    if (plan)
        gs_schedule_run(plan, gs_plan_Barrier(plan));
    else
        gs_await_comm(gs_grid.shadow);
    gs_grid.active = false;
    gs_bell_close();
    gs_shadow_stop();
    gs_requests_stop();
    gs_errors_stop();
    native.Group_free(&gs_grid.site_group);
    native.Comm_free(&gs_grid.shadow);
    native.Comm_free(&gs_grid.self);
    gs_leave(MPI_SUCCESS);
}

/* MPI_Finalize first deletes MPI_COMM_SELF's attributes, the oldest last. So this runs after the
 * program's own callbacks, which may still communicate across sites. */
static int leave_job(MPI_Comm comm, int key, void *value, void *state) {
    (void)comm, (void)key, (void)value, (void)state;
    if (gs_grid.active) stop_engine();
    gs_link_close();
    gs_courtesy_finalize();
    return MPI_SUCCESS;
}

static int join_job(int error) {
    if (error || !gs_link_is_expected()) return error;
    int rank, size, key;
    GS_MUST(native.Comm_rank(MPI_COMM_WORLD, &rank));
    GS_MUST(native.Comm_size(MPI_COMM_WORLD, &size));
    gs_link_open(rank, size);
    gs_link_await_welcome(rank, size);
    if (gs_grid.site_count > 1 || gs_grid.elastic) start_engine();
    GS_MUST(native.Comm_create_keyval(MPI_COMM_NULL_COPY_FN, leave_job, &key, NULL));
    GS_MUST(native.Comm_set_attr(MPI_COMM_SELF, key, NULL));
    return native.Comm_free_keyval(&key);
}

/* The launcher checks the program that it is given, but a script or an interpreter may load another
 * MPI later, whose handles would mean nothing here. */
static void require_own_mpi(void) {
    const char *ours, *theirs = gs_native_rival(&ours);
    if (theirs)
        gs_die(1,
               "the program uses the MPI in %s, but this site runs the one in %s; name the right "
               "MPI in --site",
               theirs, ours);
}

static void prepare_to_join(void) {
    int initialized;
    if (!gs_link_is_expected() || native.Initialized(&initialized) || initialized) return;
    require_own_mpi();
    gs_link_announce();
}

int gs_Init(int *count, char ***arguments) {
    prepare_to_join();
    return join_job(native.Init(count, arguments));
}

int gs_Init_thread(int *count, char ***arguments, int required, int *provided) {
    prepare_to_join();
    return join_job(native.Init_thread(count, arguments, required, provided));
}

int gs_Abort(MPI_Comm comm, int code) {
    if (!gs_link_is_open()) return native.Abort(comm, code);
    if (gs_threads) gs_lock();
    gs_die(code, "called MPI_Abort with code %d", code);
}
