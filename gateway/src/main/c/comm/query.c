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

int gs_Comm_rank(gs_comm *comm, int *rank) { return answer(comm, rank, comm->rank); }

int gs_Comm_size(gs_comm *comm, int *size) { return answer(comm, size, comm->size); }

int gs_Comm_group(gs_comm *comm, MPI_Group *group) {
    return gs_group_make((gs_group){gs_comm_endpoints(comm), comm->size}, group);
}

static gs_group members_of(MPI_Comm handle) {
    const gs_comm *comm = gs_comm_find(handle);
    if (comm) return (gs_group){gs_comm_endpoints(comm), comm->size};
    MPI_Group group;
    gs_group members;
    GS_MUST(native.Comm_group(handle, &group));
    GS_MUST(gs_group_read(group, &members));
    native.Group_free(&group);
    return members;
}

int gs_Comm_compare(MPI_Comm first, MPI_Comm second, int *result) {
    gs_comm *one = gs_comm_find(first), *other = gs_comm_find(second);
    int error = native.Comm_compare(first, second, result);
    if (error || one == other) return error;
    *result = MPI_UNEQUAL;
    /* Only a loose one can have the same members as one that is native. */
    if ((!one && !other->loose) || (!other && !one->loose)) return MPI_SUCCESS;
    gs_group ones = members_of(first), others = members_of(second);
    int likeness = gs_group_likeness(ones, others);
    *result = likeness == MPI_IDENT ? MPI_CONGRUENT : likeness;
    free(ones.endpoints);
    free(others.endpoints);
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
    if (key == MPI_UNIVERSE_SIZE) *(const int **)value = &gs_grid.fixed;
    if (key == MPI_WTIME_IS_GLOBAL) *(const int **)value = &no;
    return MPI_SUCCESS;
}

int gs_Attr_get(MPI_Comm comm, int key, void *value, int *found) {
    return gs_Comm_get_attr(comm, key, value, found);
}
