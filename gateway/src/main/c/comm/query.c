/* What a program can ask about a communicator, and freeing one. */
#include "base/errors.h"
#include "base/grid.h"
#include "coll/short_allreduce.h"
#include "comm/comm.h"
#include "comm/group.h"

static int answer(const gs_comm *comm, int *result, int value) {
    if (!result) return gs_raise(comm->handle, MPI_ERR_ARG, "the result's address is null");
    *result = value;
    return MPI_SUCCESS;
}

int gs_Comm_rank(gs_comm *comm, int *rank) {
    return answer(comm, rank, comm->rank - comm->own.first);
}

int gs_Comm_size(gs_comm *comm, int *size) { return answer(comm, size, comm->own.size); }

int gs_Comm_test_inter(gs_comm *comm, int *flag) { return answer(comm, flag, comm->is_inter); }

int gs_Comm_group(gs_comm *comm, MPI_Group *group) {
    return gs_group_make(gs_side_members(comm, &comm->own), group);
}

static gs_group read_native(int error, MPI_Group *handle) {
    gs_group members;
    GS_MUST(error);
    GS_MUST(gs_group_read(*handle, &members));
    native.Group_free(handle);
    return members;
}

gs_group gs_comm_members(MPI_Comm handle) {
    const gs_comm *comm = gs_comm_find(handle);
    MPI_Group group;
    return comm ? gs_side_members(comm, &comm->own)
                : read_native(native.Comm_group(handle, &group), &group);
}

gs_group gs_comm_remote_members(MPI_Comm handle) {
    const gs_comm *comm = gs_comm_find(handle);
    if (comm) return comm->is_inter ? gs_side_members(comm, &comm->other) : (gs_group){0};
    int is_inter;
    MPI_Group group;
    GS_MUST(native.Comm_test_inter(handle, &is_inter));
    return is_inter ? read_native(native.Comm_remote_group(handle, &group), &group) : (gs_group){0};
}

/* Frees both. */
static int likeness_of(gs_group one, gs_group other) {
    int likeness = gs_group_likeness(one, other);
    free(one.endpoints);
    free(other.endpoints);
    return likeness;
}

int gs_Comm_compare(MPI_Comm first, MPI_Comm second, int *result) {
    int error = native.Comm_compare(first, second, result);
    if (error || gs_comm_find(first) == gs_comm_find(second)) return error;
    int near = likeness_of(gs_comm_members(first), gs_comm_members(second));
    int far = likeness_of(gs_comm_remote_members(first), gs_comm_remote_members(second));
    if (near == MPI_UNEQUAL || far == MPI_UNEQUAL)
        *result = MPI_UNEQUAL;
    else
        *result = near == MPI_IDENT && far == MPI_IDENT ? MPI_CONGRUENT : MPI_SIMILAR;
    return MPI_SUCCESS;
}

int gs_Comm_free(MPI_Comm *handle) {
    gs_comm *comm = handle ? gs_comm_find(*handle) : NULL;
    if (!handle || *handle == MPI_COMM_WORLD || *handle == MPI_COMM_SELF)
        return native.Comm_free(handle);
    if (comm) comm->freed = true;
    MPI_Comm freed = *handle;
    int error = comm ? gs_comm_release(comm) : native.Comm_free(handle);
    gs_short_forget(freed);
    if (!error) *handle = MPI_COMM_NULL;
    return error;
}

/* Attributes stay with the native part. Only the predefined ones about the whole job differ. */
int gs_Comm_get_attr(MPI_Comm comm, int key, void *value, int *found) {
    static const int no = 0;
    int error = native.Comm_get_attr(comm, key, value, found);
    if (error || !*found) return error;
    if (key == MPI_TAG_UB) *(const int **)value = &gs_grid.tag_limit;
    if (key == MPI_UNIVERSE_SIZE && gs_world) *(const int **)value = &gs_grid.fixed;
    if (key == MPI_WTIME_IS_GLOBAL) *(const int **)value = &no;
    return MPI_SUCCESS;
}

int gs_Attr_get(MPI_Comm comm, int key, void *value, int *found) {
    return gs_Comm_get_attr(comm, key, value, found);
}
