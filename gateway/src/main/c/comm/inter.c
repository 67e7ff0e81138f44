#include "comm/inter.h"

#include "base/errors.h"
#include "coll/bcast.h"
#include "coll/meet.h"
#include "coll/short_allreduce.h"
#include "comm/create.h"
#include "comm/from_group.h"
#include "comm/native_call.h"
#include "p2p/departure.h"
#include "p2p/progress.h"

static int join_natively(MPI_Comm side, gs_group both, int other_leader, uint64_t context,
                         MPI_Comm *result) {
    gs_meet_at_birth(both, context);
    gs_absence absence = gs_native_call_begin(true);
    return gs_native_call_end(absence, native.Intercomm_create(side, 0, gs_grid.shadow,
                                                               gs_site_rank(other_leader),
                                                               gs_creation_tag(context), result));
}

static bool overlap(gs_group one, gs_group other) {
    int *ranks = gs_group_index(one);
    bool found = false;
    for (int i = 0; i < other.size; i++) found |= ranks[other.endpoints[i]] != MPI_UNDEFINED;
    free(ranks);
    return found;
}

int gs_inter_join(MPI_Comm side, gs_group remote, uint64_t context, bool first, MPI_Comm *result) {
    gs_group own = gs_comm_members(side);
    gs_group both = first ? gs_group_joined(own, remote) : gs_group_joined(remote, own);
    int error;
    if (overlap(own, remote)) {
        error = gs_raise(side, MPI_ERR_GROUP, "the two sides have a member in common");
    } else if (!gs_endpoints_span(both.endpoints, both.size)) {
        error = join_natively(side, both, remote.endpoints[0], context, result);
    } else if (!(error = gs_raise_code(side, gs_local_part_of(both, context, result)))) {
        gs_comm *made = gs_comm_register_inter(*result, context, both, (first ? own : remote).size);
        gs_comm_inherit_departures(made, gs_comm_find(side));
    }
    if (!error) gs_inherit_errhandler(side, *result);
    free(own.endpoints);
    free(both.endpoints);
    return error;
}

/* What the leaders tell each other, and then their sides. The endpoints follow. */
typedef struct {
    uint64_t context;
    int32_t size, error;
} greeting;

/* The root goes on if a receiver is lost, as the others of its site do. */
static int broadcast(void *buffer, int bytes, int root, MPI_Comm side) {
    gs_comm *comm = gs_comm_find(side);
    if (!comm) {
        const char *function = gs_function;
        int error = PMPI_Bcast(buffer, bytes, MPI_BYTE, root, side);
        gs_function = function;
        return error;
    }
    bool arrived = gs_bcast_quietly(comm, buffer, bytes, root, gs_request_await);
    return arrived ? MPI_SUCCESS : gs_raise_lost(comm, false);
}

static int trade(const void *outgoing, size_t bytes, void *incoming, size_t room, MPI_Comm bridge,
                 int other_leader, int tag) {
    return gs_Sendrecv(outgoing, (MPI_Count)bytes, MPI_BYTE, other_leader, tag, incoming,
                       (MPI_Count)room, MPI_BYTE, other_leader, tag, bridge, MPI_STATUS_IGNORE);
}

/* Returns a raised error. */
static int meet_other_leader(gs_group own, MPI_Comm bridge, int other_leader, int tag,
                             greeting *theirs, gs_group *remote) {
    const gs_comm *spanning = gs_comm_find(bridge);
    if (spanning && spanning->loose) return gs_refuse(bridge);
    if (other_leader < 0) return gs_raise(bridge, MPI_ERR_RANK, "the remote leader is no rank");
    greeting ours = {gs_context_propose(), own.size, MPI_SUCCESS};
    int error = trade(&ours, sizeof ours, theirs, sizeof *theirs, bridge, other_leader, tag);
    if (error) return error;
    if (theirs->size < 1 || theirs->size > gs_grid.endpoints)
        return gs_raise(bridge, MPI_ERR_TAG, "a message of the program's own has the tag %d", tag);
    *remote = (gs_group){gs_zeroed((size_t)theirs->size, sizeof(int)), theirs->size};
    theirs->context = GS_MIN(theirs->context, ours.context);
    return trade(own.endpoints, (size_t)own.size * sizeof(int), remote->endpoints,
                 (size_t)remote->size * sizeof(int), bridge, other_leader, tag);
}

int gs_inter_check_side(MPI_Comm side) {
    const gs_comm *comm = gs_comm_find(side);
    if (comm)
        return comm->loose ? gs_refuse(side) : comm->is_inter ? gs_no_inter(comm) : MPI_SUCCESS;
    int is_inter, error = native.Comm_test_inter(side, &is_inter);
    return error || !is_inter ? error : gs_raise(side, MPI_ERR_COMM, "it is an intercommunicator");
}

static int create(MPI_Comm side, gs_group own, int leader, MPI_Comm bridge, int other_leader,
                  int tag, MPI_Comm *result) {
    greeting theirs = {0};
    gs_group remote = {0};
    int error = MPI_SUCCESS;
    bool leads = own.endpoints[leader] == gs_grid.endpoint;
    if (leads)
        theirs.error = error = meet_other_leader(own, bridge, other_leader, tag, &theirs, &remote);
    int telling = broadcast(&theirs, sizeof theirs, leader, side);
    if (!error) error = telling;
    if (!error && theirs.error)
        error = gs_raise(side, MPI_ERR_OTHER, "the leader could not reach the other side");
    if (!error && !leads)
        remote = (gs_group){gs_zeroed((size_t)theirs.size, sizeof(int)), theirs.size};
    if (!error) error = broadcast(remote.endpoints, remote.size * (int)sizeof(int), leader, side);
    if (!error)
        error = gs_inter_join(side, remote, theirs.context, own.endpoints[0] < remote.endpoints[0],
                              result);
    free(remote.endpoints);
    return error;
}

int gs_Intercomm_create(MPI_Comm side, int leader, MPI_Comm bridge, int other_leader, int tag,
                        MPI_Comm *result) {
    int error = gs_inter_check_side(side);
    if (error) return error;
    gs_group own = gs_comm_members(side);
    error =
        leader >= 0 && leader < own.size
            ? create(side, own, leader, bridge, other_leader, tag, result)
            : gs_raise(side, MPI_ERR_RANK, "the leader %d is not among %d ranks", leader, own.size);
    free(own.endpoints);
    return error;
}

#ifdef GS_HAS_Intercomm_create_from_groups

/* A bridge of the two leaders, in the order of their endpoints. */
static int bridge_between(int leader, int other_leader, const char *name, MPI_Errhandler handler,
                          MPI_Comm *bridge) {
    gs_group leaders = {gs_zeroed(2, sizeof(int)), 2};
    leaders.endpoints[0] = GS_MIN(leader, other_leader);
    leaders.endpoints[1] = GS_MAX(leader, other_leader);
    MPI_Group handle;
    GS_MUST(gs_group_make(leaders, &handle));
    int error = gs_Comm_create_from_group(handle, name, MPI_INFO_NULL, handler, bridge);
    gs_Group_free(&handle);
    return error;
}

int gs_Intercomm_create_from_groups(MPI_Group near, int leader, MPI_Group far, int other_leader,
                                    const char *name, MPI_Info info, MPI_Errhandler handler,
                                    MPI_Comm *result) {
    MPI_Comm side, bridge = MPI_COMM_NULL;
    *result = MPI_COMM_NULL;
    if (near == MPI_GROUP_EMPTY || far == MPI_GROUP_EMPTY) return MPI_SUCCESS;
    int rank, error = gs_Group_rank(near, &rank);
    if (error || (error = gs_Comm_create_from_group(near, name, info, handler, &side)))
        return error;
    gs_group remote = {0};
    if (gs_grid.separate && gs_group_spans(far)) error = gs_refuse(side);
    if (!error && rank == leader && !(error = gs_group_read(far, &remote))) {
        if (other_leader < 0 || other_leader >= remote.size)
            error = gs_raise(side, MPI_ERR_RANK, "the remote group has no rank %d", other_leader);
        else
            error = bridge_between(gs_grid.endpoint, remote.endpoints[other_leader], name, handler,
                                   &bridge);
    }
    int across = bridge != MPI_COMM_NULL && gs_grid.endpoint < remote.endpoints[other_leader];
    if (!error) error = gs_Intercomm_create(side, leader, bridge, across, 0, result);
    free(remote.endpoints);
    if (bridge != MPI_COMM_NULL) gs_Comm_free(&bridge);
    gs_Comm_free(&side);
    return error;
}

#endif

static int require_inter(const gs_comm *comm) {
    return comm->is_inter ? MPI_SUCCESS
                          : gs_raise(comm->handle, MPI_ERR_COMM, "it is no intercommunicator");
}

int gs_Comm_remote_size(gs_comm *comm, int *size) {
    int error = require_inter(comm);
    if (!error) *size = comm->other.size;
    return error;
}

int gs_Comm_remote_group(gs_comm *comm, MPI_Group *group) {
    int error = require_inter(comm);
    return error ? error : gs_group_make(gs_side_members(comm, &comm->other), group);
}

int gs_Intercomm_merge(gs_comm *comm, int high, MPI_Comm *result) {
    int error = require_inter(comm);
    return error ? error : gs_comm_split_whole(comm, 0, high != 0, result);
}

static int disconnect_natively(MPI_Comm *handle) {
    int error = gs_await_comm(*handle);
    if (error) return error;
    MPI_Comm freed = *handle;
    gs_absence absence = gs_native_call_begin(false);
    error = gs_native_call_end(absence, native.Comm_disconnect(handle));
    gs_short_forget(freed);
    return error;
}

/* A communicator whose partner is lost is freed all the same. */
int gs_Comm_disconnect(MPI_Comm *handle) {
    if (!handle || *handle == MPI_COMM_WORLD || *handle == MPI_COMM_SELF)
        return gs_Comm_free(handle);
    gs_comm *comm = gs_comm_find(*handle);
    if (!comm) return disconnect_natively(handle);
    gs_schedule *plan = gs_schedule_new(comm);
    int error = gs_schedule_run(plan, gs_plan_Barrier(plan)), freeing = gs_Comm_free(handle);
    return error ? error : freeing;
}
