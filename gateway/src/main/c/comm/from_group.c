#include "comm/from_group.h"

#include "base/errors.h"
#include "coll/meet.h"
#include "comm/create.h"
#include "comm/native_call.h"
#include "p2p/departure.h"
#include "p2p/internal.h"
#include "p2p/shadow.h"

/* Above every schedule's tags, with room for a program's tag, a name's hash or a context. */
#define GROUP_TAGS (INT64_C(1) << 62)
#define BIRTH_TAGS (INT64_C(1) << 61)
#define NAME_MASK ((INT64_C(1) << 59) - 1)

static gs_group local_members(gs_group group) {
    gs_group local = {gs_zeroed((size_t)group.size, sizeof(int)), 0};
    for (int i = 0; i < group.size; i++)
        if (gs_is_local(group.endpoints[i])) local.endpoints[local.size++] = group.endpoints[i];
    return local;
}

static int create_natively(MPI_Comm parent, gs_group group, int tag, MPI_Comm *result) {
    MPI_Group handle, whole;
    /* MPICH 4.0 crashes unless the parent has been asked for its group before. */
    if (native.Comm_group(parent, &whole) == MPI_SUCCESS) native.Group_free(&whole);
    GS_MUST(gs_group_make(local_members(group), &handle));
    gs_absence absence = gs_native_call_begin(true);
    int error = gs_native_call_end(absence, native.Comm_create_group(parent, handle, tag, result));
    native.Group_free(&handle);
    return error;
}

static void meet_in_site(gs_group group, gs_envelope envelope) {
    gs_group local = local_members(group);
    gs_meet(local, envelope);
    free(local.endpoints);
}

void gs_meet_at_birth(gs_group group, uint64_t context) {
    meet_in_site(group, (gs_envelope){.context = GS_SITE_CONTEXT,
                                      .tag = BIRTH_TAGS | (int64_t)(context >> 1)});
}

int gs_creation_tag(uint64_t context) {
    uint64_t mixed = context * 0x9E3779B97F4A7C15u >> 32;
    return GS_SHADOW_FIRST_CREATION_TAG + (int)(mixed % GS_SHADOW_CREATION_TAGS);
}

int gs_local_part_of(gs_group group, uint64_t context, MPI_Comm *result) {
    gs_meet_at_birth(group, context);
    return create_natively(gs_grid.shadow, group, gs_creation_tag(context), result);
}

/* `leader` is what the envelope calls the first member. The error is not raised. */
static int agree(gs_group group, gs_envelope envelope, int leader, uint64_t *context) {
    *context = gs_context_propose();
    gs_data data = gs_raw(context, sizeof *context, GS_UNKNOWN);
    gs_batch batch = {0};
    bool leads = group.endpoints[0] == gs_grid.endpoint;
    envelope.source = leader;
    if (!leads) gs_batch_receive(&batch, data, envelope);
    for (int i = 1; leads && i < group.size; i++)
        gs_batch_send(&batch, data, envelope, group.endpoints[i]);
    gs_batch_await(&batch);
    /* The leader's site goes on, and learns of a loss from the new communicator. */
    return leads ? MPI_SUCCESS : batch.error;
}

static int agree_by_name(gs_group group, const char *name, uint64_t *context) {
    uint64_t hash = 0;
    for (const char *next = name; *next; next++) hash = (hash ^ (uint8_t)*next) * 0x100000001B3;
    gs_envelope envelope = {.context = GS_SITE_CONTEXT,
                            .tag = GROUP_TAGS | ((int64_t)hash & NAME_MASK)};
    return agree(group, envelope, group.endpoints[0], context);
}

static int rank_of(const gs_comm *comm, int endpoint) {
    int rank = 0;
    while (comm->members[rank].endpoint != endpoint) rank++;
    return rank;
}

static int create_in(gs_comm *comm, gs_group group, int tag, MPI_Comm *result) {
    uint64_t context;
    gs_envelope envelope = {.context = gs_comm_internal_context(comm), .tag = GROUP_TAGS | tag};
    if (agree(group, envelope, rank_of(comm, group.endpoints[0]), &context))
        return gs_raise_lost(comm, false);
    /* Open MPI sends on the parent, so every member stops listening there before any begins. */
    gs_meet_at_birth(group, context);
    comm->unwatched++;
    gs_meet_at_birth(group, context);
    int error = create_natively(comm->handle, group, tag, result);
    comm->unwatched--;
    if (error) return error;
    gs_comm_inherit_departures(gs_comm_register(*result, context, group.endpoints, group.size),
                               comm);
    return MPI_SUCCESS;
}

int gs_Comm_create_group(MPI_Comm parent, MPI_Group handle, int tag, MPI_Comm *result) {
    gs_comm *comm = gs_comm_find(parent);
    if (comm && comm->loose) return gs_refuse(parent);
    if (comm && comm->is_inter) return gs_no_inter(comm);
    if (!comm && gs_group_spans(handle))
        return gs_raise(parent, MPI_ERR_GROUP, "the group is not part of the communicator");
    if (tag < 0) return gs_raise(parent, MPI_ERR_TAG, "tag %d is negative", tag);
    gs_group group;
    int error = comm ? gs_read_subgroup(comm, handle, &group) : gs_group_read(handle, &group);
    if (error) return error;
    *result = MPI_COMM_NULL;
    if (gs_group_rank_of(group, gs_grid.endpoint) == MPI_UNDEFINED) {
        /* Not a member. */
    } else if (comm) {
        error = create_in(comm, group, tag, result);
    } else {
        meet_in_site(group, (gs_envelope){.context = GS_SITE_CONTEXT, .tag = BIRTH_TAGS | tag});
        error = create_natively(parent, group, tag, result);
    }
    free(group.endpoints);
    return error;
}

/* A group does not know whether such members are still there. */
static bool may_be_lost(gs_group group) {
    for (int i = 0; i < group.size; i++)
        if (!gs_is_local(group.endpoints[i]) &&
            (gs_grid.separate || gs_is_guest(group.endpoints[i])))
            return true;
    return false;
}

int gs_Comm_create_from_group(MPI_Group handle, const char *name, MPI_Info info,
                              MPI_Errhandler handler, MPI_Comm *result) {
    (void)info;
    gs_group group;
    int error = gs_group_read(handle, &group);
    if (error) return error;
    *result = MPI_COMM_NULL;
    uint64_t context;
    if (may_be_lost(group)) {
        error = gs_refuse(MPI_COMM_WORLD);
    } else if (gs_group_rank_of(group, gs_grid.endpoint) != MPI_UNDEFINED) {
        error = agree_by_name(group, name, &context);
        if (!error) error = gs_local_part_of(group, context, result);
        if (!error) gs_comm_register(*result, context, group.endpoints, group.size);
        error =
            error ? gs_raise_code(MPI_COMM_WORLD, error) : gs_Comm_set_errhandler(*result, handler);
    }
    free(group.endpoints);
    return error;
}
