/* MPI_Comm_accept and MPI_Comm_connect. Each side's root waits at the port, and tells its side what
 * came of it. The two sides say nothing to each other. */
#include "base/crowding.h"
#include "base/errors.h"
#include "coll/bcast.h"
#include "comm/inter.h"
#include "connect/ask.h"
#include "connect/news.h"
#include "p2p/departure.h"

typedef struct {
    MPI_Comm handle;
    gs_comm *spanning; /* or NULL */
    gs_group members;
    int root;
} side;

/* A partner may take hours to come, so these waits sleep. */
static void doze_until_done(gs_request *request) {
    for (int64_t since = gs_now_ns(); !gs_request_test(request);) gs_port_doze(since);
}

static void finish_native(MPI_Request *started) {
    for (int64_t since = gs_now_ns();; gs_port_doze(since)) {
        int done;
        GS_MUST(native.Test(started, &done, MPI_STATUS_IGNORE));
        if (done) return;
    }
}

static bool is_root(const side *own) {
    return own->members.endpoints[own->root] == gs_grid.endpoint;
}

static void await_members(const side *own) {
    if (own->spanning) {
        gs_schedule *plan = gs_schedule_new(own->spanning);
        gs_schedule_run_quietly(plan, gs_plan_Barrier(plan), doze_until_done);
        return;
    }
    MPI_Request started;
    GS_MUST(native.Ibarrier(own->handle, &started));
    finish_native(&started);
}

/* Returns whether this rank now has what the root has, and raises nothing: whoever is lost
 * meanwhile, the ranks of a site must stay in step, since they make their part of the result
 * together. */
static bool spread(const side *own, void *data, size_t bytes) {
    if (own->spanning)
        return gs_bcast_quietly(own->spanning, data, (int64_t)bytes, own->root, doze_until_done);
    MPI_Request started;
    GS_MUST(native.Ibcast(data, (int)bytes, MPI_BYTE, own->root, own->handle, &started));
    finish_native(&started);
    return true;
}

static gs_port_answer lost_members(void) {
    return gs_port_refusal(GS_VERDICT_LOST, "a site has gone, which had ranks of the communicator");
}

/* Every rank gets the root's answer. The caller frees the other side's endpoints. */
static gs_port_answer find_partner(const side *own, gs_port_question question, int **others) {
    gs_port_answer answer = {0};
    await_members(own);
    if (is_root(own)) {
        question.number = gs_context_propose();
        answer = own->spanning && own->spanning->departed ? lost_members()
                                                          : gs_port_ask(question, others);
    }
    if (!spread(own, &answer, sizeof answer)) return lost_members();
    if (answer.verdict != GS_VERDICT_DONE) return answer;
    size_t count = (size_t)answer.member_count;
    if (!*others) *others = gs_zeroed(count, sizeof(int));
    return spread(own, *others, count * sizeof(int)) ? answer : lost_members();
}

/* A site may go, and even come back, at any moment from the pairing on. */
static int join_worlds(const side *own, gs_group others, gs_port_answer pairing, bool first,
                       MPI_Comm *result) {
    bool is_near_root = gs_is_local(own->members.endpoints[own->root]);
    gs_port_question question = {.type = GS_PORT_MEET,
                                 .info = MPI_INFO_NULL,
                                 .number = is_near_root ? pairing.departures : UINT64_MAX,
                                 .name = "",
                                 .port = "",
                                 .members = others};
    gs_port_answer meeting = gs_port_ask(question, NULL);
    int error = gs_inter_join(own->handle, others, pairing.number, first, result);
    gs_comm *made = error ? NULL : gs_comm_find(*result);
    uint64_t gone = meeting.number | gs_sites_gone_since(meeting.departures);
    for (int site = 0; made && site < gs_grid.site_count; site++)
        if (gone >> site & 1) gs_comm_mark_departed(made, site);
    return error;
}

static int pair(const side *own, gs_port_question question, MPI_Comm *result) {
    gs_group others = {0};
    gs_port_answer answer = find_partner(own, question, &others.endpoints);
    others.size = answer.member_count;
    bool first = question.type == GS_PORT_ACCEPT;
    int error;
    if (answer.verdict != GS_VERDICT_DONE)
        error = gs_raise(own->handle, gs_verdict_class(answer.verdict), "%s", answer.text);
    else if (gs_grid.separate)
        error = join_worlds(own, others, answer, first, result);
    else
        error = gs_inter_join(own->handle, others, answer.number, first, result);
    free(others.endpoints);
    return error;
}

static int pair_up(gs_port_type type, const char *port, MPI_Info info, int root, MPI_Comm comm,
                   MPI_Comm *result) {
    int error = gs_grid.visiting ? gs_refuse(comm) : gs_inter_check_side(comm);
    if (error) return error;
    if (!result) return gs_raise(comm, MPI_ERR_ARG, "the room for the result is a null pointer");
    *result = MPI_COMM_NULL;
    side own = {comm, gs_comm_find(comm), gs_comm_members(comm), root};
    gs_port_question question = {
        .type = type, .info = info, .name = "", .port = port, .members = own.members};
    error = root >= 0 && root < own.members.size
                ? pair(&own, question, result)
                : gs_raise(comm, MPI_ERR_ROOT, "the root %d is not among %d ranks", root,
                           own.members.size);
    free(own.members.endpoints);
    return error;
}

int gs_Comm_accept(const char *port, MPI_Info info, int root, MPI_Comm comm, MPI_Comm *result) {
    return pair_up(GS_PORT_ACCEPT, port, info, root, comm, result);
}

int gs_Comm_connect(const char *port, MPI_Info info, int root, MPI_Comm comm, MPI_Comm *result) {
    return pair_up(GS_PORT_CONNECT, port, info, root, comm, result);
}
