#include "coll/short_allreduce.h"

#include <string.h>

#include "base/fail.h"
#include "base/grid.h"
#include "base/map.h"
#include "comm/group.h"
#include "data/op.h"
#include "p2p/completion.h"
#include "p2p/shadow.h"

enum { SHORT_BYTES = 1024 };

typedef struct {
    gs_group group; /* empty for an intercommunicator */
    int rank;
} membership;

static gs_map memberships;

static const membership *membership_of(MPI_Comm comm) {
    membership *known = gs_map_get(&memberships, GS_KEY(comm));
    if (known) return known;
    known = gs_zeroed(1, sizeof *known);
    int is_inter;
    GS_MUST(native.Comm_test_inter(comm, &is_inter));
    if (!is_inter) {
        MPI_Group group;
        GS_MUST(native.Comm_group(comm, &group));
        GS_MUST(gs_group_read(group, &known->group));
        native.Group_free(&group);
        known->rank = gs_group_rank_of(known->group, gs_grid.endpoint);
    }
    gs_map_put(&memberships, GS_KEY(comm), known);
    return known;
}

void gs_short_forget(MPI_Comm comm) {
    membership *known = gs_map_remove(&memberships, GS_KEY(comm));
    if (known) free(known->group.endpoints);
    free(known);
}

/* Either buffer may be NULL. One tag serves all communicators: without threads, two ranks meet in
 * their blocking collectives in the same order. */
static void trade(const membership *members, int rank, const char *outgoing, char *incoming,
                  int bytes) {
    MPI_Request send, receive;
    int peer = gs_site_rank(members->group.endpoints[rank]);
    MPI_Comm shadow = gs_grid.shadow;
    if (outgoing)
        GS_MUST(native.Isend(outgoing, bytes, MPI_BYTE, peer, GS_SHADOW_SHORT_TAG, shadow, &send));
    if (incoming) {
        GS_MUST(
            native.Irecv(incoming, bytes, MPI_BYTE, peer, GS_SHADOW_SHORT_TAG, shadow, &receive));
        GS_MUST(gs_wait_native(shadow, &receive, MPI_STATUS_IGNORE));
    }
    if (outgoing) GS_MUST(gs_wait_native(shadow, &send, MPI_STATUS_IGNORE));
}

/* Ranks beyond the largest power of two lend their input to a partner. The lower rank's value is
 * always the left operand, so both sides of a trade get the same bits. */
static void double_recursively(const membership *members, MPI_Op op, gs_data mine) {
    _Alignas(16) char spare[SHORT_BYTES];
    gs_data theirs = {spare, mine.count, mine.type};
    int bytes = (int)gs_bytes(mine), rank = members->rank, core = 1;
    while (2 * core <= members->group.size) core *= 2;
    if (rank >= core) {
        trade(members, rank - core, mine.base, NULL, bytes);
        trade(members, rank - core, NULL, mine.base, bytes);
        return;
    }
    bool has_partner = rank + core < members->group.size;
    if (has_partner) {
        trade(members, rank + core, NULL, spare, bytes);
        gs_op_apply(op, theirs, mine);
    }
    for (int bit = 1; bit < core; bit *= 2) {
        trade(members, rank ^ bit, mine.base, spare, bytes);
        if (rank & bit) {
            gs_op_apply(op, theirs, mine);
        } else {
            gs_op_apply(op, mine, theirs);
            memcpy(mine.base, spare, (size_t)bytes);
        }
    }
    if (has_partner) trade(members, rank + core, mine.base, NULL, bytes);
}

bool gs_short_Allreduce(const void *input, void *output, MPI_Count count, MPI_Datatype type,
                        MPI_Op op, MPI_Comm comm) {
    /* Wrong arguments go on to the site's MPI, which names them. */
    if (gs_grid.any_threads || count <= 0 || count > SHORT_BYTES || !gs_op_is_predefined(op) ||
        comm == MPI_COMM_NULL || !input || !output || output == MPI_IN_PLACE ||
        gs_op_check(op, type))
        return false;
    gs_data result = {output, count, gs_type_of(type)};
    const membership *members = membership_of(comm);
    if (!result.type->dense || gs_bytes(result) > SHORT_BYTES || members->group.size == 0)
        return false;
    if (input != MPI_IN_PLACE) memmove(output, input, (size_t)gs_bytes(result));
    double_recursively(members, op, result);
    return true;
}
