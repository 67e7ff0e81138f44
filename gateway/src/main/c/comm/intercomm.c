/* Intercommunicators, which exist only inside one site. */
#include "base/errors.h"
#include "coll/meet.h"
#include "coll/short_allreduce.h"
#include "comm/comm.h"
#include "comm/native_call.h"
#include "p2p/completion.h"

/* Only the leaders know whether the bridge between the two sides spans sites, so they tell the
 * others. On the way, both sides learn that the other has come. */
int gs_site_Intercomm_create(MPI_Comm side, int leader, MPI_Comm bridge, int other_leader, int tag,
                             MPI_Comm *result) {
    int rank, refused = 0, error = gs_await_comm(side);
    if (error || (error = native.Comm_rank(side, &rank))) return error;
    if (rank == leader && !(refused = gs_comm_find(bridge) != NULL))
        error = gs_Sendrecv(NULL, 0, MPI_BYTE, other_leader, tag, NULL, 0, MPI_BYTE, other_leader,
                            tag, bridge, MPI_STATUS_IGNORE);
    MPI_Request told;
    if (error || (error = native.Ibcast(&refused, 1, MPI_INT, leader, side, &told)) ||
        (error = gs_wait_native(side, &told, MPI_STATUS_IGNORE)))
        return error;
    if (refused) return gs_refuse(side);
    gs_absence absence = gs_native_call_begin(false);
    return gs_native_call_end(
        absence, native.Intercomm_create(side, leader, bridge, other_leader, tag, result));
}

int gs_site_Comm_disconnect(MPI_Comm *comm) {
    int error = gs_await_comm(*comm);
    if (error) return error;
    MPI_Comm freed = *comm;
    gs_absence absence = gs_native_call_begin(false);
    error = gs_native_call_end(absence, native.Comm_disconnect(comm));
    gs_short_forget(freed);
    return error;
}
