/* Making communicators from a spanning one. The members agree across sites on who is in it and on
 * its context; then each site makes its local part. A result inside one site is simply native. */
#include "base/errors.h"
#include "coll/meet.h"
#include "coll/schedule.h"
#include "comm/cart.h"
#include "comm/comm.h"
#include "comm/group.h"
#include "comm/native_call.h"
#include "elastic/loose.h"
#include "p2p/internal.h"

enum { NO_COLOR = -1 };

/* Above every schedule's tags. */
#define GROUP_TAGS (INT64_C(1) << 62)

/* The rank whose proposal of a context can be trusted. */
static int proposer_in(const gs_comm *comm) { return comm->loose ? comm->loose->coordinator : 0; }

static int duplicate(gs_comm *comm, const MPI_Info *info, MPI_Comm *result) {
    uint64_t context = gs_context_propose();
    gs_schedule *plan = gs_schedule_new(comm);
    int error =
        gs_schedule_run(plan, gs_plan_Bcast(&context, 1, MPI_UINT64_T, proposer_in(comm), plan));
    if (error || (!comm->loose && (error = gs_await_comm(comm->handle)))) return error;
    gs_absence absence = gs_native_call_begin(false);
    error = info ? native.Comm_dup_with_info(comm->handle, *info, result)
                 : native.Comm_dup(comm->handle, result);
    if (gs_native_call_end(absence, error)) return error;
    int *endpoints = gs_comm_endpoints(comm);
    gs_comm *copy = comm->loose ? gs_comm_register_loose(*result, context, endpoints, comm->size)
                                : gs_comm_register(*result, context, endpoints, comm->size);
    copy->cart = gs_cart_copy(comm->cart);
    free(endpoints);
    return MPI_SUCCESS;
}

int gs_Comm_dup(gs_comm *comm, MPI_Comm *result) { return duplicate(comm, NULL, result); }

int gs_Comm_dup_with_info(gs_comm *comm, MPI_Info info, MPI_Comm *result) {
    return duplicate(comm, &info, result);
}

typedef struct {
    int64_t color, key, old_rank;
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

static int split_by(gs_comm *comm, ballot *ballots, int color, int key, MPI_Comm *result) {
    int error = gs_await_comm(comm->handle);
    if (error) return error;
    /* Ties between keys go by old rank, in the local part as in the whole. */
    gs_absence absence = gs_native_call_begin(true);
    error = gs_native_call_end(absence, native.Comm_split(comm->handle, color, key, result));
    if (error || color == MPI_UNDEFINED) return error;
    gs_group group = elect(comm, ballots, color);
    gs_comm_register(*result, ballots[0].context, group.endpoints, group.size);
    free(group.endpoints);
    return MPI_SUCCESS;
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

int gs_Comm_split(gs_comm *comm, int color, int key, MPI_Comm *result) {
    if (color < 0 && color != MPI_UNDEFINED)
        return gs_raise(comm->handle, MPI_ERR_ARG, "color %d is negative", color);
    ballot *ballots = gs_zeroed((size_t)comm->size, sizeof *ballots);
    ballots[comm->rank] =
        (ballot){color == MPI_UNDEFINED ? NO_COLOR : color, key, comm->rank, gs_context_propose()};
    gs_schedule *plan = gs_schedule_new(comm);
    int error = gs_schedule_run(plan, gs_plan_Allgather(MPI_IN_PLACE, 0, MPI_BYTE, ballots,
                                                        sizeof *ballots, MPI_BYTE, plan));
    if (!error && comm->loose) split_loosely(comm, ballots, color, result);
    if (!error && !comm->loose) error = split_by(comm, ballots, color, key, result);
    free(ballots);
    return error;
}

/* Ranks of different sites share no hardware as far as their MPIs know. */
int gs_Comm_split_type(gs_comm *comm, int type, int key, MPI_Info info, MPI_Comm *result) {
    if (comm->loose) return gs_refuse(comm->handle);
    int error = gs_await_comm(comm->handle);
    if (error) return error;
    gs_absence absence = gs_native_call_begin(true);
    return gs_native_call_end(absence,
                              native.Comm_split_type(comm->handle, type, key, info, result));
}

static int read_subgroup(gs_comm *comm, MPI_Group handle, gs_group *group) {
    int error = gs_group_read(handle, group);
    if (error) return error;
    gs_group whole = {gs_comm_endpoints(comm), comm->size};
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
    int error = read_subgroup(comm, handle, &group);
    if (error) return error;
    int rank = gs_group_rank_of(group, gs_grid.endpoint);
    int color = rank == MPI_UNDEFINED ? MPI_UNDEFINED : group.endpoints[0];
    free(group.endpoints);
    return gs_Comm_split(comm, color, rank, result);
}

static uint64_t agree_in_group(gs_group group, gs_envelope envelope) {
    uint64_t context = gs_context_propose();
    gs_data data = gs_raw(&context, sizeof context, GS_UNKNOWN);
    gs_batch batch = {0};
    envelope.source = group.endpoints[0];
    if (envelope.source != gs_grid.endpoint) gs_batch_receive(&batch, data, envelope);
    for (int i = 1; i < group.size && envelope.source == gs_grid.endpoint; i++)
        gs_batch_send(&batch, data, envelope, group.endpoints[i]);
    gs_batch_await(&batch);
    return context;
}

static int create_local_part(MPI_Comm parent, gs_group group, gs_envelope envelope, int tag,
                             MPI_Comm *result) {
    gs_group local = {gs_zeroed((size_t)group.size, sizeof(int)), 0};
    for (int i = 0; i < group.size; i++)
        if (gs_is_local(group.endpoints[i])) local.endpoints[local.size++] = group.endpoints[i];
    gs_meet(local, envelope);
    MPI_Group handle, whole;
    /* MPICH 4.0 crashes unless the parent has been asked for its group before. */
    if (native.Comm_group(parent, &whole) == MPI_SUCCESS) native.Group_free(&whole);
    GS_MUST(gs_group_make(local, &handle));
    gs_absence absence = gs_native_call_begin(true);
    int error = gs_native_call_end(absence, native.Comm_create_group(parent, handle, tag, result));
    native.Group_free(&handle);
    return error;
}

int gs_Comm_create_group(MPI_Comm parent, MPI_Group handle, int tag, MPI_Comm *result) {
    gs_comm *comm = gs_comm_find(parent);
    if (comm && comm->loose) return gs_refuse(parent);
    if (!comm && gs_group_spans(handle))
        return gs_raise(parent, MPI_ERR_GROUP, "the group is not part of the communicator");
    if (tag < 0) return gs_raise(parent, MPI_ERR_TAG, "tag %d is negative", tag);
    gs_group group;
    int error = comm ? read_subgroup(comm, handle, &group) : gs_group_read(handle, &group);
    if (error) return error;
    *result = MPI_COMM_NULL;
    if (gs_group_rank_of(group, gs_grid.endpoint) != MPI_UNDEFINED) {
        gs_envelope envelope = {.context = comm ? gs_comm_internal_context(comm) : GS_SITE_CONTEXT,
                                .tag = GROUP_TAGS | tag};
        uint64_t context = gs_group_spans(handle) ? agree_in_group(group, envelope) : 0;
        error = create_local_part(parent, group, envelope, tag, result);
        if (!error) gs_comm_register(*result, context, group.endpoints, group.size);
    }
    free(group.endpoints);
    return error;
}
