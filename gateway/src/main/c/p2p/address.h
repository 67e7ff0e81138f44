/* Checking a program's ranks and tags on a spanning communicator. Errors are raised. */
#pragma once

#include "base/grid.h"
#include "comm/comm.h"
#include "p2p/request.h"

int gs_bad_address(const gs_comm *comm, int rank, int tag);

static inline bool gs_is_tag(int tag) { return (unsigned)tag <= (unsigned)gs_grid.tag_limit; }

static inline bool gs_is_peer(const gs_comm *comm, int rank) {
    return (unsigned)rank < (unsigned)comm->other.size;
}

/* Makes *rank count in the whole communicator. MPI_PROC_NULL is the caller's to handle. */
static inline int gs_check_destination(const gs_comm *comm, int *rank, int tag) {
    if (!gs_is_peer(comm, *rank) || !gs_is_tag(tag)) return gs_bad_address(comm, *rank, tag);
    *rank += comm->other.first;
    return MPI_SUCCESS;
}

static inline int gs_check_pattern(const gs_comm *comm, int source, int tag, gs_envelope *pattern) {
    int rank = source == MPI_ANY_SOURCE ? 0 : source;
    int error = gs_check_destination(comm, &rank, tag == MPI_ANY_TAG ? 0 : tag);
    *pattern = (gs_envelope){.context = comm->context,
                             .tag = tag == MPI_ANY_TAG ? GS_ANY : tag,
                             .source = source == MPI_ANY_SOURCE ? GS_ANY : rank};
    return error;
}
