/* What a program can ask about a window. */
#include "comm/group.h"
#include "rma/errors.h"

static int null_result(gs_window *window) {
    return gs_window_raise(window, MPI_ERR_ARG, "the result's address is null");
}

/* Attributes stay with the native window. Only the predefined ones differ. */
int gs_Win_get_attr(gs_window *window, int key, void *value, int *found) {
    static int model = MPI_WIN_UNIFIED;
    void *answer = key == MPI_WIN_SIZE            ? (void *)&window->size
                   : key == MPI_WIN_DISP_UNIT     ? &window->unit
                   : key == MPI_WIN_CREATE_FLAVOR ? &window->flavor
                   : key == MPI_WIN_MODEL         ? &model
                                                  : NULL;
    if (!answer && key != MPI_WIN_BASE)
        return native.Win_get_attr(window->handle, key, value, found);
    if (!value || !found) return null_result(window);
    *(void **)value = answer ? answer : window->base;
    *found = true;
    return MPI_SUCCESS;
}

int gs_Win_get_group(gs_window *window, MPI_Group *group) {
    if (!group) return null_result(window);
    return gs_group_make((gs_group){gs_comm_endpoints(window->comm), window->comm->size}, group);
}

/* As MPI 4.1 has it for windows that are not shared: memory that cannot be loaded from has size 0.
 */
static int query_shared(gs_window *window, int rank, MPI_Aint *size, MPI_Aint *unit, void *base) {
    if (gs_window_is_dynamic(window))
        return gs_window_raise(window, MPI_ERR_RMA_FLAVOR, "the window is dynamic");
    if (!size || !unit || !base) return null_result(window);
    if (rank == MPI_PROC_NULL) rank = window->comm->rank;
    int error = gs_window_check_rank(window, rank);
    if (error) return error;
    bool is_own = rank == window->comm->rank;
    *size = is_own ? window->size : 0;
    *unit = window->parts[rank].unit;
    *(void **)base = is_own ? window->base : NULL;
    return MPI_SUCCESS;
}

int gs_Win_shared_query(gs_window *window, int rank, MPI_Aint *size, int *unit, void *base) {
    MPI_Aint wide = 0;
    int error = query_shared(window, rank, size, unit ? &wide : NULL, base);
    if (!error) *unit = (int)wide;
    return error;
}

#if MPI_VERSION >= 4
int gs_Win_shared_query_c(gs_window *window, int rank, MPI_Aint *size, MPI_Aint *unit, void *base) {
    return query_shared(window, rank, size, unit, base);
}
#endif
