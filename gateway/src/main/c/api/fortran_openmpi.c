/* Open MPI's Fortran bindings convert as many datatypes as the native communicator has ranks, which
 * is too few for a spanning one. These replace the two functions that do so. */
#include "api/entry_points.h"

#ifdef OPEN_MPI

#include <dlfcn.h>

static void *buffer_of(void *address) {
    if (address == dlsym(RTLD_DEFAULT, "mpi_fortran_in_place_")) return MPI_IN_PLACE;
    return address == dlsym(RTLD_DEFAULT, "mpi_fortran_bottom_") ? MPI_BOTTOM : address;
}

static MPI_Datatype *types_of(const MPI_Fint *handles, int count) {
    MPI_Datatype *types = gs_zeroed((size_t)count, sizeof *types);
    for (int i = 0; i < count; i++) types[i] = MPI_Type_f2c(handles[i]);
    return types;
}

#define ALLTOALLW_PARAMETERS                                                                       \
    void *input, int *input_counts, int *input_displacements, MPI_Fint *input_types, void *output, \
        int *counts, int *displacements, MPI_Fint *types, MPI_Fint *comm
#define ALLTOALLW_ARGUMENTS                                                                        \
    input, input_counts, input_displacements, input_types, output, counts, displacements, types,   \
        comm

/* Blocks if `request` is NULL. A schedule reads the type arrays only during the call. */
static int alltoallw(ALLTOALLW_PARAMETERS, MPI_Fint *request) {
    MPI_Comm handle = MPI_Comm_f2c(*comm);
    int size;
    PMPI_Comm_size(handle, &size);
    input = buffer_of(input);
    output = buffer_of(output);
    MPI_Datatype *outgoing = types_of(input_types, input == MPI_IN_PLACE ? 0 : size);
    MPI_Datatype *incoming = types_of(types, size);
    MPI_Request started = MPI_REQUEST_NULL;
    int error = request ? PMPI_Ialltoallw(input, input_counts, input_displacements, outgoing,
                                          output, counts, displacements, incoming, handle, &started)
                        : PMPI_Alltoallw(input, input_counts, input_displacements, outgoing, output,
                                         counts, displacements, incoming, handle);
    if (request) *request = MPI_Request_c2f(started);
    free(outgoing);
    free(incoming);
    return error;
}

static bool spans(const MPI_Fint *comm) {
    if (!gs_intercepting()) return false;
    gs_enter(NULL);
    return gs_leave(gs_comm_find(MPI_Comm_f2c(*comm)) != NULL);
}

#define ORIGINAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

/* The names that `use mpi_f08` and the two older bindings call. */
GS_EXPORT void ompi_alltoallw_f(ALLTOALLW_PARAMETERS, MPI_Fint *result) {
    if (!spans(comm) && ORIGINAL(ompi_alltoallw_f)) {
        ORIGINAL(ompi_alltoallw_f)(ALLTOALLW_ARGUMENTS, result);
        return;
    }
    int error = alltoallw(ALLTOALLW_ARGUMENTS, NULL);
    if (result) *result = error;
}

GS_EXPORT void ompi_ialltoallw_f(ALLTOALLW_PARAMETERS, MPI_Fint *request, MPI_Fint *result) {
    if (!spans(comm) && ORIGINAL(ompi_ialltoallw_f)) {
        ORIGINAL(ompi_ialltoallw_f)(ALLTOALLW_ARGUMENTS, request, result);
        return;
    }
    int error = alltoallw(ALLTOALLW_ARGUMENTS, request);
    if (result) *result = error;
}

#define ALIAS(name, target) GS_EXPORT __typeof__(target) name __attribute__((alias(#target)))
ALIAS(mpi_alltoallw_, ompi_alltoallw_f);
ALIAS(pmpi_alltoallw_, ompi_alltoallw_f);
ALIAS(mpi_ialltoallw_, ompi_ialltoallw_f);
ALIAS(pmpi_ialltoallw_, ompi_ialltoallw_f);

#endif
