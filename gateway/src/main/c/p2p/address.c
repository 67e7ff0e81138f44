#include "p2p/address.h"

#include "base/errors.h"

int gs_bad_address(const gs_comm *comm, int rank, int tag) {
    if (!gs_is_peer(comm, rank)) return gs_comm_bad_rank(comm, MPI_ERR_RANK, rank);
    return gs_raise(comm->handle, MPI_ERR_TAG, "tag %d is not between 0 and %d", tag,
                    gs_grid.tag_limit);
}
