/* An update at a fixed rank. The fixed ranks meet in one allreduce, which is all that it costs
 * while there are no portable ones. Rank 0 then waits for the portable members, and decides. */
#include "base/crowding.h"
#include "base/errors.h"
#include "base/grid.h"
#include "elastic/loose.h"
#include "elastic/losses.h"
#include "elastic/members.h"
#include "p2p/internal.h"
#include "p2p/progress.h"

enum {
    /* A look at the link costs as much as the allreduce. */
    LOOK_INTERVAL_NS = 20000,
    ROUNDS_PER_LOOK = 64,
    MAX_UNREAD_VERDICTS = 4096,
    MAX_MACHINE_RANKS = 500,
};

/* What rank 0 knows of a guest that has asked to join. */
typedef struct {
    gs_node node; /* among the waiting */
    int endpoint;
    int first, ranks; /* of its machine, by its own word */
    int64_t reports;  /* for updates that rank 0 has not finished */
    bool leaving;
} candidate;

static gs_map candidates;
static gs_list waiting;
static bool change_wanted, renewal_wanted;

static MPI_Comm all_fixed;

static void start(void) { GS_MUST(PMPI_Comm_dup(MPI_COMM_WORLD, &all_fixed)); }

static void stop(void) { PMPI_Comm_free(&all_fixed); }

/* Only one that names the same machine counts, so a guest that lies harms nobody else. */
static candidate *sibling(const candidate *guest, int index) {
    candidate *other = gs_map_get(&candidates, GS_KEY(guest->first + index));
    return other && other->first == guest->first && other->ranks == guest->ranks ? other : NULL;
}

/* A machine's ranks start to wait when the last of them has asked. */
static bool hear_join(int endpoint, int64_t report) {
    int64_t others = report >> GS_JOIN_OTHERS_SHIFT,
            index = (uint32_t)report >> GS_JOIN_INDEX_SHIFT;
    if (others >= MAX_MACHINE_RANKS || index > others) return false;
    candidate *guest = gs_alloc(sizeof *guest);
    *guest =
        (candidate){.endpoint = endpoint, .first = endpoint - (int)index, .ranks = (int)others + 1};
    gs_map_put(&candidates, GS_KEY(endpoint), guest);
    for (int i = 0; i < guest->ranks; i++)
        if (!sibling(guest, i)) return true;
    for (int i = 0; i < guest->ranks; i++) gs_list_append(&waiting, &sibling(guest, i)->node);
    change_wanted = true;
    return true;
}

static void hear_leave(const candidate *guest) {
    for (int i = 0; i < guest->ranks; i++) {
        candidate *other = sibling(guest, i);
        if (other) other->leaving = true;
    }
}

static bool hear(int guest, int64_t report) {
    candidate *known = gs_map_get(&candidates, GS_KEY(guest));
    if (gs_grid.endpoint != 0 || report < 0) return false;
    if ((uint8_t)report == GS_REPORT_JOIN) return !known && hear_join(guest, report);
    if (!known || report > GS_REPORT_LEAVE) return false;
    known->reports += report == GS_REPORT_STAY || report == GS_REPORT_RENEW;
    if (report == GS_REPORT_LEAVE && !known->leaving) hear_leave(known);
    renewal_wanted |= report == GS_REPORT_RENEW;
    change_wanted |= report != GS_REPORT_STAY;
    return true;
}

static void catch_up(void) {
    static int64_t next_look;
    if (!gs_members.portable && gs_now_ns() < next_look) return;
    for (int round = 0; round < ROUNDS_PER_LOOK && gs_progress();) round++;
    next_look = gs_now_ns() + LOOK_INTERVAL_NS;
}

static bool is_spoilt(void) {
    const gs_comm *comm = gs_members_comm();
    return comm && gs_loose_is_spoilt(comm);
}

static bool is_due(void) {
    if (gs_grid.endpoint != 0) return false;
    gs_enter(NULL);
    catch_up();
    return gs_leave(change_wanted || is_spoilt());
}

static candidate *portable_member(int index) {
    return gs_map_get(&candidates, GS_KEY(gs_members.ids[gs_grid.fixed + index]));
}

/* A machine is lost as a whole, and the news of its first rank comes first. */
static bool stays(const candidate *guest) {
    return !guest->leaving && !gs_is_lost(guest->endpoint) && !gs_is_lost(guest->first);
}

/* Also hears of every loss that another fixed rank has heard of. */
static void await_reports(int losses) {
    gs_patience patience = {0};
    while (gs_losses_heard < losses) gs_idle(&patience);
    for (int i = 0; i < gs_members.portable; i++) {
        candidate *guest = portable_member(i);
        while (guest->reports == 0 && stays(guest)) gs_idle(&patience);
        if (guest->reports > 0) guest->reports--;
    }
}

static gs_blob decide(bool renew) {
    size_t most = (size_t)gs_members.portable;
    GS_LIST_EACH (node, &waiting) most++;
    gs_verdict *change = gs_zeroed(1, sizeof *change + most * sizeof(int32_t));
    for (int i = 0; i < gs_members.portable; i++) {
        const candidate *guest = portable_member(i);
        if (stays(guest)) change->endpoints[change->portable++] = guest->endpoint;
    }
    change->left = gs_members.portable - change->portable;
    for (gs_node *node; (node = gs_list_shift(&waiting));) {
        const candidate *guest = GS_ITEM(node, candidate, node);
        if (!stays(guest)) continue;
        change->endpoints[change->portable++] = guest->endpoint;
        change->joined++;
    }
    renew |= renewal_wanted;
    change_wanted = renewal_wanted = false;
    if (!change->joined && !change->left && !renew) return (gs_blob){(char *)change, 0};
    change->context = gs_context_propose();
    change->tag_limit = gs_grid.tag_limit;
    size_t bytes = sizeof *change + (size_t)change->portable * sizeof(int32_t);
    return (gs_blob){(char *)change, (int64_t)bytes};
}

static void tell(gs_blob verdict, int endpoint) {
    gs_envelope envelope = {.context = GS_MEMBERS_CONTEXT, .tag = GS_VERDICT};
    gs_internal_post(verdict.bytes, verdict.size, envelope, endpoint);
    gs_peer *guest = gs_is_guest(endpoint) ? gs_peer_of(endpoint) : NULL;
    if (guest && guest->posted > MAX_UNREAD_VERDICTS)
        gs_expel(guest, "it takes no part in updates");
}

static void announce(gs_blob verdict) {
    const gs_verdict *change = (const gs_verdict *)verdict.bytes;
    for (int rank = 1; rank < gs_grid.fixed + gs_members.portable; rank++)
        tell(verdict, gs_members.ids[rank]);
    for (int i = change->portable - change->joined; i < change->portable; i++)
        tell(verdict, change->endpoints[i]);
}

static int update(MPI_Comm *comm, gridspan_members *members, bool ahead) {
    enum { LOSSES, SPOILT, WANTED, FACTS };
    gs_enter("gridspan_update");
    int error = gs_members_check(comm);
    if (error) return gs_leave(error);
    bool decides = gs_grid.endpoint == 0;
    if (decides) catch_up();
    int most[FACTS] = {gs_losses_heard, is_spoilt(), change_wanted};
    if (!ahead) {
        gs_members_release_others();
        GS_MUST(PMPI_Allreduce(MPI_IN_PLACE, most, FACTS, MPI_INT, MPI_MAX, all_fixed));
    }
    gs_blob verdict = {0};
    if (ahead || most[SPOILT] || most[WANTED] || gs_members.portable) {
        if (decides && !ahead) await_reports(most[LOSSES]);
        if (decides)
            announce(verdict = decide(most[SPOILT] || is_spoilt()));
        else
            gs_members_await(&verdict, NULL);
    }
    gs_members_adopt(verdict, comm, members);
    free(verdict.bytes);
    return gs_leave(MPI_SUCCESS);
}

const gs_role gs_fixed_role = {start, stop, update, is_due, hear};
