/* Making communicators from a spanning one. The members agree across sites on who is in it and on
 * its context; then each site makes its local part. A result inside one site is simply native. */
#include "comm/create.h"

#include "base/errors.h"
#include "coll/tree.h"
#include "comm/native_call.h"
#include "elastic/loose.h"
#include "p2p/departure.h"
#include "p2p/progress.h"

enum { NO_COLOR = -1 };

/* The rank whose proposal of a context can be trusted. */
static int proposer_in(const gs_comm *comm) { return comm->loose ? comm->loose->coordinator : 0; }

int gs_plan_context(uint64_t *context, gs_schedule *plan) {
    *context = gs_context_propose();
    return gs_plan_Bcast(context, 1, MPI_UINT64_T, proposer_in(gs_schedule_comm(plan)), plan);
}

static void build_meeting(gs_lane *lane, void *failure) {
    const gs_team *here = gs_lane_comm(lane)->here;
    gs_data nothing = gs_raw(NULL, 0, GS_UNKNOWN);
    gs_lane_fail(lane, *(int *)failure);
    gs_tree_combine(lane, here, nothing);
    gs_lane_wait(lane);
    gs_tree_spread(lane, here, 0, nothing);
}

/* Waits for the members at this site, and for MPI_Comm_idup, with which Open MPI's other calls get
 * out of step. The loss of another world may have failed only some members, and the rest must not
 * go on alone. */
static int await_site(gs_comm *comm, int error) {
    if (comm->loose) return error;
    for (gs_patience patience = {0}; comm->duplicating > 0;) gs_idle(&patience);
    gs_schedule *plan = gs_schedule_new(comm);
    gs_plan_lanes(plan, 1, build_meeting, &error);
    int elsewhere = gs_schedule_run_quietly(plan, MPI_SUCCESS, gs_request_await);
    return error || !elsewhere ? error : gs_raise_lost(comm, false);
}

int gs_comm_private_copy(gs_comm *comm, gs_comm **copy) {
    uint64_t context;
    gs_schedule *plan = gs_schedule_new(comm);
    int error = gs_schedule_run(plan, gs_plan_context(&context, plan));
    if (gs_grid.separate) error = await_site(comm, error);
    if (!error) *copy = gs_comm_register_copy(comm, gs_grid.self, context);
    return error;
}

static int duplicate(gs_comm *comm, const MPI_Info *info, MPI_Comm *result) {
    uint64_t context;
    gs_schedule *plan = gs_schedule_new(comm);
    int error = await_site(comm, gs_schedule_run(plan, gs_plan_context(&context, plan)));
    if (error) return error;
    gs_absence absence = gs_native_call_begin(false);
    error = info ? native.Comm_dup_with_info(comm->handle, *info, result)
                 : native.Comm_dup(comm->handle, result);
    if (!gs_native_call_end(absence, error)) gs_comm_register_copy(comm, *result, context);
    return error;
}

int gs_Comm_dup(gs_comm *comm, MPI_Comm *result) { return duplicate(comm, NULL, result); }

int gs_Comm_dup_with_info(gs_comm *comm, MPI_Info info, MPI_Comm *result) {
    return duplicate(comm, &info, result);
}

typedef struct {
    int64_t color, key, old_rank; /* the key also says the side, if the sides stay apart */
    uint64_t context;
} ballot;

static int by_key(const void *left, const void *right) {
    const ballot *one = left, *other = right;
    return one->key != other->key ? (one->key < other->key ? -1 : 1)
                                  : (int)(one->old_rank - other->old_rank);
}

/* Moves the ballots of one color to the front in their new order, and gives their endpoints. */
static gs_group elect(const gs_comm *comm, ballot *ballots, int color) {
    gs_group group = {0};
    for (int rank = 0; rank < comm->size; rank++) {
        ballots[rank].old_rank = rank;
        if (ballots[rank].color == color) ballots[group.size++] = ballots[rank];
    }
    qsort(ballots, (size_t)group.size, sizeof *ballots, by_key);
    group.endpoints = gs_zeroed((size_t)group.size, sizeof *group.endpoints);
    for (int rank = 0; rank < group.size; rank++)
        group.endpoints[rank] = comm->members[ballots[rank].old_rank].endpoint;
    return group;
}

/* Above every key that a program can give. */
#define SECOND_SIDE (INT64_C(1) << 33)

static int count_first_side(const ballot *ballots, int count) {
    int boundary = 0;
    while (boundary < count && ballots[boundary].key <= INT32_MAX) boundary++;
    return boundary;
}

static int split_by(gs_comm *comm, ballot *ballots, int color, bool inter, MPI_Comm *result) {
    gs_group group = color == MPI_UNDEFINED ? (gs_group){0} : elect(comm, ballots, color);
    int boundary = count_first_side(ballots, group.size);
    if (inter && (boundary == 0 || boundary == group.size)) color = MPI_UNDEFINED;
    int rank = gs_group_rank_of(group, gs_grid.endpoint);
    gs_absence absence = gs_native_call_begin(true);
    int error = gs_native_call_end(absence, native.Comm_split(comm->handle, color, rank, result));
    if (!error && color != MPI_UNDEFINED) {
        uint64_t context = ballots[0].context;
        gs_comm *made = inter ? gs_comm_register_inter(*result, context, group, boundary)
                              : gs_comm_register(*result, context, group.endpoints, group.size);
        gs_comm_inherit_departures(made, comm);
    }
    free(group.endpoints);
    return error;
}

/* The parts have no member in common, so they can share a context. */
static void split_loosely(gs_comm *comm, ballot *ballots, int color, MPI_Comm *result) {
    uint64_t context = ballots[proposer_in(comm)].context;
    *result = MPI_COMM_NULL;
    if (color == MPI_UNDEFINED) return;
    gs_group group = elect(comm, ballots, color);
    *result = gs_loose_create(comm->handle, context, group.endpoints, group.size);
    free(group.endpoints);
}

static int split(gs_comm *comm, int color, int64_t key, bool inter, MPI_Comm *result) {
    if (color < 0 && color != MPI_UNDEFINED)
        return gs_raise(comm->handle, MPI_ERR_ARG, "color %d is negative", color);
    ballot *ballots = gs_zeroed((size_t)comm->size, sizeof *ballots);
    ballots[comm->rank] =
        (ballot){color == MPI_UNDEFINED ? NO_COLOR : color, key, comm->rank, gs_context_propose()};
    gs_schedule *plan = gs_schedule_new(comm);
    int error = gs_schedule_run(plan, gs_plan_Allgather(MPI_IN_PLACE, 0, MPI_BYTE, ballots,
                                                        sizeof *ballots, MPI_BYTE, plan));
    error = await_site(comm, error);
    if (!error && comm->loose) split_loosely(comm, ballots, color, result);
    if (!error && !comm->loose) error = split_by(comm, ballots, color, inter, result);
    free(ballots);
    return error;
}

int gs_comm_split_whole(gs_comm *comm, int color, int key, MPI_Comm *result) {
    return split(comm, color, key, false, result);
}

int gs_Comm_split(gs_comm *comm, int color, int key, MPI_Comm *result) {
    return split(comm, color, key + (comm->own.first ? SECOND_SIDE : 0), comm->is_inter, result);
}

/* Ranks of different sites share no hardware as far as their MPIs know. */
int gs_Comm_split_type(gs_comm *comm, int type, int key, MPI_Info info, MPI_Comm *result) {
    if (comm->loose) return gs_refuse(comm->handle);
    if (comm->is_inter) return gs_no_inter(comm);
    int error = await_site(comm, MPI_SUCCESS);
    if (error) return error;
    gs_absence absence = gs_native_call_begin(true);
    return gs_native_call_end(absence,
                              native.Comm_split_type(comm->handle, type, key, info, result));
}

int gs_read_subgroup(gs_comm *comm, MPI_Group handle, gs_group *group) {
    int error = gs_group_read(handle, group);
    if (error) return error;
    gs_group whole = gs_side_members(comm, &comm->own);
    int *ranks = gs_group_index(whole);
    for (int i = 0; i < group->size && !error; i++)
        if (ranks[group->endpoints[i]] == MPI_UNDEFINED)
            error =
                gs_raise(comm->handle, MPI_ERR_GROUP, "the group is not part of the communicator");
    free(ranks);
    free(whole.endpoints);
    if (error) free(group->endpoints);
    return error;
}

/* Ranks may give different groups if these are disjoint, so a group's first member names it. */
int gs_Comm_create(gs_comm *comm, MPI_Group handle, MPI_Comm *result) {
    gs_group group;
    int error = gs_read_subgroup(comm, handle, &group);
    if (error) return error;
    int rank = gs_group_rank_of(group, gs_grid.endpoint);
    int color = rank == MPI_UNDEFINED ? MPI_UNDEFINED : comm->is_inter ? 0 : group.endpoints[0];
    free(group.endpoints);
    return gs_Comm_split(comm, color, rank, result);
}
