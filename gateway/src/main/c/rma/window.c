/* Making and freeing windows, and attaching memory to dynamic ones. */
#include "rma/window.h"

#include <inttypes.h>
#include <limits.h>

#include "base/errors.h"
#include "base/grid.h"
#include "coll/schedule.h"
#include "comm/native_call.h"
#include "p2p/progress.h"
#include "rma/errors.h"
#include "rma/hints.h"
#include "rma/origin.h"
#include "rma/target.h"

/* In place of a part's size. */
enum { NO_MEMORY = -1, NO_HANDLE = -2 };

gs_map gs_windows;

/* Which of these calls Open MPI can serve on one rank depends on its components and thread level.
 * They may wait for another thread's new communicator, so they run outside the lock, one thread at
 * a time. */
static MPI_Win make_handle(void) {
    static bool is_busy;
    for (gs_patience patience = {0}; is_busy;) gs_idle(&patience);
    is_busy = true;
    MPI_Win handle;
    void *base;
    gs_absence absence = gs_native_call_begin(true);
    int error = native.Win_allocate_shared(0, 1, MPI_INFO_NULL, gs_grid.self, &base, &handle);
    if (error) error = native.Win_allocate(0, 1, MPI_INFO_NULL, gs_grid.self, &base, &handle);
    if (error) error = native.Win_create(NULL, 0, 1, MPI_INFO_NULL, gs_grid.self, &handle);
    gs_native_call_end(absence, error);
    is_busy = false;
    return error ? MPI_WIN_NULL : handle;
}

static void destroy(gs_window *window) {
    if (window->comm) gs_comm_release(window->comm);
    if (window->flavor == MPI_WIN_FLAVOR_ALLOCATE) free(window->base);
    free(window->ranks.slots);
    free(window->parts);
    free(window->memory.sorted);
    free(window->empty_attachments.sorted);
    free(window);
}

/* Everybody learns everybody's size, and so also fails if one has failed. */
static int trade_parts(gs_comm *comm, gs_window *window, int64_t own_size) {
    gs_window_part *parts = window->parts = gs_zeroed((size_t)comm->size, sizeof *parts);
    parts[comm->rank] = (gs_window_part){own_size, window->unit};
    gs_schedule *plan = gs_schedule_new(comm);
    int error = gs_schedule_run(
        plan, gs_plan_Allgather(MPI_IN_PLACE, 0, MPI_BYTE, parts, sizeof *parts, MPI_BYTE, plan));
    for (int rank = 0; !error && rank < comm->size; rank++) {
        if (parts[rank].size == NO_MEMORY)
            error = gs_raise(comm->handle, MPI_ERR_NO_MEM, "rank %d lacks the memory", rank);
        if (parts[rank].size == NO_HANDLE)
            error = gs_raise(comm->handle, MPI_ERR_WIN,
                             "the MPI of rank %d cannot make a window, not even of one rank", rank);
    }
    return error;
}

static int check_arguments(gs_comm *comm, MPI_Aint size, MPI_Aint unit, const MPI_Win *result) {
    if (comm->is_inter)
        return gs_raise(comm->handle, MPI_ERR_COMM, "a window needs an intracommunicator");
    if (comm->loose) return gs_refuse(comm->handle);
    if (!result) return gs_raise(comm->handle, MPI_ERR_ARG, "the result's address is null");
    if (size < 0)
        return gs_raise(comm->handle, MPI_ERR_SIZE, "size %" PRId64 " is negative", (int64_t)size);
    if (unit > 0 && unit <= INT_MAX) return MPI_SUCCESS;
    return gs_raise(comm->handle, MPI_ERR_DISP, "displacement unit %" PRId64 " is not from 1 to %d",
                    (int64_t)unit, INT_MAX);
}

/* Allocates *base for MPI_WIN_FLAVOR_ALLOCATE. */
static int create(gs_comm *comm, int flavor, void **base, MPI_Aint size, MPI_Aint unit,
                  MPI_Info info, MPI_Win *result) {
    int error = check_arguments(comm, size, unit, result);
    if (error) return error;
    *result = MPI_WIN_NULL;
    bool lacks_memory = flavor == MPI_WIN_FLAVOR_ALLOCATE &&
                        posix_memalign(base, gs_hinted_alignment(info), (size_t)GS_MAX(size, 1));
    gs_window *window = gs_alloc(sizeof *window);
    *window = (gs_window){.handle = make_handle(),
                          .flavor = flavor,
                          .base = lacks_memory ? NULL : *base,
                          .size = size,
                          .unit = (int)unit};
    bool lacks_handle = window->handle == MPI_WIN_NULL;
    gs_comm *copy;
    error = trade_parts(comm, window, lacks_memory ? NO_MEMORY : lacks_handle ? NO_HANDLE : size);
    if (error || (error = gs_comm_private_copy(comm, &copy))) {
        if (!lacks_handle) native.Win_free(&window->handle);
        return destroy(window), error;
    }
    window->comm = copy;
    if (size > 0) gs_regions_add(&window->memory, (uintptr_t)window->base, (uintptr_t)size);
    gs_window_errors_start(window);
    gs_hints_start(window, info);
    gs_map_put(&gs_windows, GS_KEY(window->handle), window);
    gs_target_open(window);
    *result = window->handle;
    return MPI_SUCCESS;
}

int gs_Win_create(void *base, MPI_Aint size, MPI_Aint unit, MPI_Info info, gs_comm *comm,
                  MPI_Win *result) {
    return create(comm, MPI_WIN_FLAVOR_CREATE, &base, size, unit, info, result);
}

int gs_Win_allocate(MPI_Aint size, MPI_Aint unit, MPI_Info info, gs_comm *comm, void *base,
                    MPI_Win *result) {
    if (!base) return gs_raise(comm->handle, MPI_ERR_ARG, "the address for the base is null");
    return create(comm, MPI_WIN_FLAVOR_ALLOCATE, base, size, unit, info, result);
}

int gs_Win_create_dynamic(MPI_Info info, gs_comm *comm, MPI_Win *result) {
    return create(comm, MPI_WIN_FLAVOR_DYNAMIC, &(void *){NULL}, 0, 1, info, result);
}

int gs_Win_allocate_shared(MPI_Aint size, MPI_Aint unit, MPI_Info info, gs_comm *comm, void *base,
                           MPI_Win *result) {
    (void)info, (void)base;
    int error = check_arguments(comm, size, unit, result);
    if (error) return error;
    *result = MPI_WIN_NULL;
    return gs_raise(comm->handle, MPI_ERR_RMA_SHARED,
                    "ranks at different sites share no memory; use a communicator from "
                    "MPI_Comm_split_type with MPI_COMM_TYPE_SHARED");
}

/* After the barrier every batch has been answered, and no more will come. */
int gs_Win_free(gs_window *window, MPI_Win *handle) {
    int error = gs_window_check_epoch(window, gs_any_access(window));
    if (error || (error = gs_window_check_epoch(window, gs_exposure(window)))) return error;
    gs_origin_close(window);
    gs_schedule *plan = gs_schedule_new(window->comm);
    int loss = gs_window_raise_late(window, gs_schedule_run(plan, gs_plan_Barrier(plan)), GS_ANY);
    /* This runs the attributes' delete callbacks, which may still ask about the window. */
    if ((error = native.Win_free(handle))) return error;
    gs_map_remove(&gs_windows, GS_KEY(window->handle));
    gs_target_close(window);
    native.Info_free(&window->hints);
    destroy(window);
    return loss;
}

static int check_dynamic(gs_window *window) {
    if (gs_window_is_dynamic(window)) return MPI_SUCCESS;
    return gs_window_raise(window, MPI_ERR_RMA_FLAVOR, "the window is not dynamic");
}

int gs_Win_attach(gs_window *window, void *base, MPI_Aint size) {
    int error = check_dynamic(window);
    if (error) return error;
    if (size < 0)
        return gs_window_raise(window, MPI_ERR_SIZE, "size %" PRId64 " is negative", (int64_t)size);
    gs_regions *regions = size > 0 ? &window->memory : &window->empty_attachments;
    if (gs_regions_add(regions, (uintptr_t)base, (uintptr_t)size)) return MPI_SUCCESS;
    return gs_window_raise(window, MPI_ERR_RMA_ATTACH, "the memory overlaps what is attached");
}

int gs_Win_detach(gs_window *window, const void *base) {
    int error = check_dynamic(window);
    if (error || gs_regions_remove(&window->memory, (uintptr_t)base) ||
        gs_regions_remove(&window->empty_attachments, (uintptr_t)base))
        return error;
    return gs_window_raise(window, MPI_ERR_RMA_RANGE, "nothing is attached at %p", base);
}
