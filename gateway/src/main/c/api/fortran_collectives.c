/* Open MPI's collectives for Fortran that go wrong on a communicator that spans sites. Those with
 * arrays of datatypes take their length from the native communicator, or mistake it for the number
 * of neighbours. From version 5 on, some also write into the request as if it were their own. */
#include "api/fortran.h"

#ifdef OPEN_MPI

#include <dlfcn.h>

static bool spans(const MPI_Fint *comm) {
    if (!gs_intercepting()) return false;
    MPI_Comm handle = MPI_Comm_f2c(*comm);
    gs_enter(NULL);
    return gs_leave(gs_comm_find(handle) != NULL);
}

static void *buffer_of(void *address) {
    static _Atomic(void *) in_place, bottom;
    if (!in_place) in_place = dlsym(RTLD_DEFAULT, "mpi_fortran_in_place_");
    if (!bottom) bottom = dlsym(RTLD_DEFAULT, "mpi_fortran_bottom_");
    return address == in_place ? MPI_IN_PLACE : address == bottom ? MPI_BOTTOM : address;
}

/* What one call needs in C. A schedule reads the arrays only during the call. */
typedef struct {
    MPI_Comm comm;
    MPI_Datatype *outgoing, *incoming;
    MPI_Request started;
} translation;

static MPI_Datatype *types_of(const MPI_Fint *handles, int count) {
    MPI_Datatype *types = gs_zeroed((size_t)count, sizeof *types);
    for (int i = 0; i < count; i++) types[i] = MPI_Type_f2c(handles[i]);
    return types;
}

static void type_each_rank(translation *call, void *input, void *input_types, void *types) {
    int is_inter, size;
    PMPI_Comm_test_inter(call->comm, &is_inter);
    (is_inter ? PMPI_Comm_remote_size : PMPI_Comm_size)(call->comm, &size);
    call->outgoing = types_of(input_types, buffer_of(input) == MPI_IN_PLACE ? 0 : size);
    call->incoming = types_of(types, size);
}

/* Without a topology there are none, and the collective will say so. */
static void type_each_neighbour(translation *call, void *input_types, void *types) {
    int kind = MPI_UNDEFINED, sources = 0, destinations = 0, other;
    PMPI_Topo_test(call->comm, &kind);
    if (kind == MPI_CART) {
        PMPI_Cartdim_get(call->comm, &other);
        destinations = sources = 2 * other;
    } else if (kind == MPI_GRAPH) {
        PMPI_Comm_rank(call->comm, &other);
        PMPI_Graph_neighbors_count(call->comm, other, &sources);
        destinations = sources;
    } else if (kind == MPI_DIST_GRAPH) {
        PMPI_Dist_graph_neighbors_count(call->comm, &sources, &destinations, &other);
    }
    call->outgoing = types_of(input_types, destinations);
    call->incoming = types_of(types, sources);
}

static void finish(translation *call, int error, MPI_Fint *request, MPI_Fint *result) {
    if (request && !error) *request = MPI_Request_c2f(call->started);
    if (result) *result = error;
    free(call->outgoing);
    free(call->incoming);
}

/* A shape has the names of its first parameters, which are all addresses; what they become in C;
 * and what must be done before. */
#define NUMBER(name) (*(MPI_Fint *)name)
#define TYPE(name) MPI_Type_f2c(NUMBER(name))

#define TYPED(X)                                                                                   \
    X(input), X(sent), X(from), X(input_types), X(output), X(counts), X(places), X(types)
#define TYPED_IN_C                                                                                 \
    buffer_of(input), sent, from, call.outgoing, buffer_of(output), counts, places, call.incoming
#define TYPED_BEFORE type_each_rank(&call, input, input_types, types)

#define NEIGHBOURS TYPED
#define NEIGHBOURS_IN_C TYPED_IN_C
#define NEIGHBOURS_BEFORE type_each_neighbour(&call, input_types, types)

#define VARIED TYPED
#define VARIED_IN_C                                                                                \
    buffer_of(input), sent, from, TYPE(input_types), buffer_of(output), counts, places, TYPE(types)
#define VARIED_BEFORE

#define ALLGATHER(X) X(input), X(sent), X(input_type), X(output), X(counts), X(places), X(type)
#define ALLGATHER_IN_C                                                                             \
    buffer_of(input), NUMBER(sent), TYPE(input_type), buffer_of(output), counts, places, TYPE(type)
#define ALLGATHER_BEFORE

#define GATHER(X) ALLGATHER(X), X(root)
#define GATHER_IN_C ALLGATHER_IN_C, NUMBER(root)
#define GATHER_BEFORE

#define SCATTER(X) X(input), X(sent), X(from), X(input_type), X(output), X(count), X(type), X(root)
#define SCATTER_IN_C                                                                               \
    buffer_of(input), sent, from, TYPE(input_type), buffer_of(output), NUMBER(count), TYPE(type),  \
        NUMBER(root)
#define SCATTER_BEFORE

#define REDUCE(X) X(input), X(output), X(counts), X(type), X(op)
#define REDUCE_IN_C buffer_of(input), buffer_of(output), counts, TYPE(type), MPI_Op_f2c(NUMBER(op))
#define REDUCE_BEFORE

/* A form has the same for the last parameters, and says where the request goes. */
#define BLOCKING(X) X(comm)
#define BLOCKING_IN_C call.comm
#define BLOCKING_REQUEST NULL

#define IMMEDIATE(X) X(comm), X(request)
#define IMMEDIATE_IN_C call.comm, &call.started
#define IMMEDIATE_REQUEST request

#define PERSISTENT(X) X(comm), X(info), X(request)
#define PERSISTENT_IN_C call.comm, MPI_Info_f2c(NUMBER(info)), &call.started
#define PERSISTENT_REQUEST request

#define DECLARED(name) void *name
#define PASSED(name) name

#define REPLACE(name, function, SHAPE, FORM)                                                       \
    GS_EXPORT void o##name##_f(SHAPE(DECLARED), FORM(DECLARED), MPI_Fint *result) {                \
        static _Atomic(void *) kept;                                                               \
        if (!spans(comm)) {                                                                        \
            GS_ORIGINAL(o##name##_f, &kept)(SHAPE(PASSED), FORM(PASSED), result);                  \
            return;                                                                                \
        }                                                                                          \
        translation call = {.comm = MPI_Comm_f2c(NUMBER(comm))};                                   \
        SHAPE##_BEFORE;                                                                            \
        finish(&call, function(SHAPE##_IN_C, FORM##_IN_C), FORM##_REQUEST, result);                \
    }                                                                                              \
    GS_OPEN_MPI_NAMES(name)

REPLACE(mpi_alltoallw, PMPI_Alltoallw, TYPED, BLOCKING);
REPLACE(mpi_ialltoallw, PMPI_Ialltoallw, TYPED, IMMEDIATE);
REPLACE(mpi_neighbor_alltoallw, PMPI_Neighbor_alltoallw, NEIGHBOURS, BLOCKING);
REPLACE(mpi_ineighbor_alltoallw, PMPI_Ineighbor_alltoallw, NEIGHBOURS, IMMEDIATE);

#if OMPI_MAJOR_VERSION >= 5
REPLACE(mpi_alltoallw_init, PMPI_Alltoallw_init, TYPED, PERSISTENT);
REPLACE(mpi_neighbor_alltoallw_init, PMPI_Neighbor_alltoallw_init, NEIGHBOURS, PERSISTENT);
REPLACE(mpi_alltoallv_init, PMPI_Alltoallv_init, VARIED, PERSISTENT);
REPLACE(mpi_neighbor_alltoallv_init, PMPI_Neighbor_alltoallv_init, VARIED, PERSISTENT);
REPLACE(mpi_allgatherv_init, PMPI_Allgatherv_init, ALLGATHER, PERSISTENT);
REPLACE(mpi_neighbor_allgatherv_init, PMPI_Neighbor_allgatherv_init, ALLGATHER, PERSISTENT);
REPLACE(mpi_ineighbor_allgatherv, PMPI_Ineighbor_allgatherv, ALLGATHER, IMMEDIATE);
REPLACE(mpi_gatherv_init, PMPI_Gatherv_init, GATHER, PERSISTENT);
REPLACE(mpi_scatterv_init, PMPI_Scatterv_init, SCATTER, PERSISTENT);
REPLACE(mpi_reduce_scatter_init, PMPI_Reduce_scatter_init, REDUCE, PERSISTENT);
#elif defined(GS_HAS_MPIX_Alltoallw_init)
REPLACE(mpix_alltoallw_init, PMPIX_Alltoallw_init, TYPED, PERSISTENT);
REPLACE(mpix_neighbor_alltoallw_init, PMPIX_Neighbor_alltoallw_init, NEIGHBOURS, PERSISTENT);
#endif

#endif
