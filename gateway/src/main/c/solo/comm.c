#include "solo/comm.h"

#include "base/errors.h"
#include "solo/handle.h"
#include "solo/handlers.h"

static solo_comm world = {MPI_COMM_WORLD, MPI_ERRORS_ARE_FATAL, {0}, "MPI_COMM_WORLD"};
static solo_comm self = {MPI_COMM_SELF, MPI_ERRORS_ARE_FATAL, {0}, "MPI_COMM_SELF"};
static gs_map comms;

solo_comm *solo_comm_of(MPI_Comm handle) {
    if (handle == MPI_COMM_WORLD) return &world;
    return handle == MPI_COMM_SELF ? &self : solo_object(&comms, handle);
}

int solo_bad_comm(MPI_Comm handle) {
    return gs_raise(MPI_COMM_WORLD, MPI_ERR_COMM, "the communicator is %s",
                    handle == MPI_COMM_NULL ? "MPI_COMM_NULL" : "unknown or freed");
}

static solo_comm *child_of(const solo_comm *parent) {
    solo_comm *child = gs_zeroed(1, sizeof *child);
    child->handle = solo_handle_new(&comms, child);
    solo_handler_retain(child->handler = parent->handler);
    return child;
}

int solo_Comm_dup(MPI_Comm handle, MPI_Comm *made) {
    solo_comm *parent = solo_comm_of(handle);
    if (!parent) return solo_bad_comm(handle);
    solo_comm *child = child_of(parent);
    *made = child->handle;
    int error = solo_attributes_copy(parent, child);
    if (error) solo_Comm_free(made);
    return error;
}

int solo_Comm_split(MPI_Comm handle, int color, int key, MPI_Comm *made) {
    (void)key;
    solo_comm *parent = solo_comm_of(handle);
    if (!parent) return solo_bad_comm(handle);
    *made = color == MPI_UNDEFINED ? MPI_COMM_NULL : child_of(parent)->handle;
    return MPI_SUCCESS;
}

int solo_Comm_free(MPI_Comm *handle) {
    solo_comm *comm = handle ? solo_comm_of(*handle) : NULL;
    if (!comm) return solo_bad_comm(handle ? *handle : MPI_COMM_NULL);
    if (comm == &world || comm == &self)
        return gs_raise(*handle, MPI_ERR_COMM, "a predefined communicator cannot be freed");
    int error = solo_attributes_delete(comm);
    if (error) return error;
    solo_handler_release(comm->handler);
    free(gs_map_remove(&comms, GS_KEY(comm->handle)));
    *handle = MPI_COMM_NULL;
    return MPI_SUCCESS;
}

int solo_Comm_compare(MPI_Comm one, MPI_Comm other, int *result) {
    if (!solo_comm_of(one)) return solo_bad_comm(one);
    if (!solo_comm_of(other)) return solo_bad_comm(other);
    *result = one == other ? MPI_IDENT : MPI_CONGRUENT;
    return MPI_SUCCESS;
}

int solo_Comm_test_inter(MPI_Comm handle, int *flag) {
    *flag = 0;
    return solo_comm_of(handle) ? MPI_SUCCESS : solo_bad_comm(handle);
}

int solo_Comm_get_name(MPI_Comm handle, char *name, int *length) {
    solo_comm *comm = solo_comm_of(handle);
    if (!comm) return solo_bad_comm(handle);
    *length = solo_copy_name(name, comm->name);
    return MPI_SUCCESS;
}

int solo_Comm_set_name(MPI_Comm handle, const char *name) {
    solo_comm *comm = solo_comm_of(handle);
    if (!comm) return solo_bad_comm(handle);
    solo_copy_name(comm->name, name);
    return MPI_SUCCESS;
}
