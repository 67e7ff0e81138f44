/* The random test's point-to-point steps. Each has one outcome under MPI's matching rules. */
#ifndef RANDOM_MESSAGES_H
#define RANDOM_MESSAGES_H

#include "random_support.h"

#define MAX_MESSAGES (MAX_REQUESTS / 2)
#define MESSAGE_LIMIT (8 * MIB)

enum mode { ISEND, ISSEND, IBSEND, BSEND, SEND, SSEND, RSEND, IRSEND };

typedef struct {
    int from, to, tag, grains;
    signature of;
    buffer sent, received;
} message;

typedef struct {
    MPI_Comm comm;
    int me, count;
    message messages[MAX_MESSAGES];
    /* Message i is received by request i and sent by request count + i. */
    MPI_Request requests[MAX_REQUESTS];
    MPI_Status statuses[MAX_REQUESTS];
} traffic;

/* A tag names its sender, so a receive from MPI_ANY_SOURCE with that tag has one outcome. */
static void plan_traffic(traffic *plan, MPI_Comm comm, int unique_tags) {
    *plan = (traffic){.comm = comm, .me = rank_in(comm), .count = 1 + draw(MAX_MESSAGES)};
    int attached = 0, hub = draw(2) ? draw(size_of(comm)) : -1;
    for (int i = 0; i < plan->count; i++) {
        message *next = &plan->messages[i];
        next->from = draw(size_of(comm));
        next->to = hub >= 0 ? hub : draw(size_of(comm));
        next->tag = next->from * MAX_MESSAGES + (unique_tags ? i : draw(2));
        next->of = draw_signature();
        next->grains = draw_grains(next->of, MESSAGE_LIMIT);
        if (next->from == plan->me) {
            attached += next->grains * next->of.grain * next->of.element_bytes + MPI_BSEND_OVERHEAD;
        }
        plan->requests[i] = plan->requests[plan->count + i] = MPI_REQUEST_NULL;
    }
    attached += MPI_BSEND_OVERHEAD;
    MPI_Buffer_attach(allocate((size_t)attached), attached);
}

static void send_all(traffic *plan, enum mode last_mode) {
    for (int i = 0; i < plan->count; i++) {
        message *m = &plan->messages[i];
        if (m->from != plan->me) {
            continue;
        }
        layout as = draw_layout(m->of);
        m->sent = draw_buffer_for(as, m->grains);
        int mode = draw_private((int)last_mode + 1), items = m->grains * as.items;
        int (*const nonblocking[IRSEND + 1])(const void *, int, MPI_Datatype, int, int, MPI_Comm,
                                             MPI_Request *) = {[ISEND] = MPI_Isend,
                                                               [ISSEND] = MPI_Issend,
                                                               [IBSEND] = MPI_Ibsend,
                                                               [IRSEND] = MPI_Irsend};
        int (*const blocking[IRSEND + 1])(const void *, int, MPI_Datatype, int, int, MPI_Comm) = {
            [BSEND] = MPI_Bsend, [SEND] = MPI_Send, [SSEND] = MPI_Ssend, [RSEND] = MPI_Rsend};
        if (blocking[mode]) {
            blocking[mode](m->sent.memory, items, as.type, m->to, m->tag, plan->comm);
            memset(m->sent.memory, 0, m->sent.bytes);
        } else {
            nonblocking[mode](m->sent.memory, items, as.type, m->to, m->tag, plan->comm,
                              &plan->requests[plan->count + i]);
        }
        release_layout(&as);
    }
}

static void check_status(const message *m, const MPI_Status *status) {
    CHECK_EQ(status->MPI_SOURCE, m->from);
    CHECK_EQ(status->MPI_TAG, m->tag);
    CHECK_EQ(count_of(status, m->of.element), m->grains * m->of.grain);
}

static void finish_traffic(traffic *plan) {
    void *attached;
    int bytes;
    MPI_Buffer_detach(&attached, &bytes);
    free(attached);
    for (int i = 0; i < plan->count; i++) {
        message *m = &plan->messages[i];
        digest = hash_bytes(digest, m->received.memory, m->received.bytes);
        free(m->sent.memory);
        free(m->received.memory);
    }
}

/* Receives are posted first, so every send mode is allowed; ready mode needs a barrier too. */
static void step_posted(MPI_Comm comm) {
    note("posted");
    traffic plan;
    plan_traffic(&plan, comm, 0);
    for (int i = 0; i < plan.count; i++) {
        message *m = &plan.messages[i];
        if (m->to == plan.me) {
            layout as = draw_layout(m->of);
            int room = m->grains + draw_private(3), wildcard = draw_private(3);
            m->received = draw_buffer_for(as, room);
            MPI_Irecv(m->received.memory, room * as.items, as.type,
                      wildcard == 1 ? MPI_ANY_SOURCE : m->from,
                      wildcard == 2 ? MPI_ANY_TAG : m->tag, comm, &plan.requests[i]);
            release_layout(&as);
        }
    }
    int ready = draw(2);
    if (ready) {
        MPI_Barrier(comm);
    }
    send_all(&plan, ready ? IRSEND : SSEND);
    complete(2 * plan.count, plan.requests, plan.statuses);
    for (int i = 0; i < plan.count; i++) {
        if (plan.messages[i].to == plan.me) {
            check_status(&plan.messages[i], &plan.statuses[i]);
        }
    }
    finish_traffic(&plan);
}

static void receive_somehow(message *m, int source, int tag, MPI_Comm comm) {
    enum { RECV, PROBE, IPROBE, MPROBE, IMPROBE } how = draw_private(IMPROBE + 1);
    MPI_Status status;
    MPI_Message matched = MPI_MESSAGE_NULL;
    for (int found = how == RECV; !found;) {
        if (how == PROBE) {
            found = MPI_Probe(source, tag, comm, &status) == MPI_SUCCESS;
        } else if (how == IPROBE) {
            MPI_Iprobe(source, tag, comm, &found, &status);
        } else if (how == MPROBE) {
            found = MPI_Mprobe(source, tag, comm, &matched, &status) == MPI_SUCCESS;
        } else {
            MPI_Improbe(source, tag, comm, &found, &matched, &status);
        }
        if (found) {
            check_status(m, &status);
        }
    }
    layout as = draw_layout(m->of);
    int room = m->grains + draw_private(3);
    m->received = draw_buffer_for(as, room);
    if (how == MPROBE) {
        MPI_Mrecv(m->received.memory, room * as.items, as.type, &matched, &status);
    } else if (how == IMPROBE) {
        MPI_Request request;
        MPI_Imrecv(m->received.memory, room * as.items, as.type, &matched, &request);
        complete(1, &request, &status);
    } else {
        MPI_Recv(m->received.memory, room * as.items, as.type, source, tag, comm, &status);
    }
    CHECK(matched == MPI_MESSAGE_NULL);
    check_status(m, &status);
    CHECK_EQ(count_of(&status, as.type), m->grains * as.items);
    release_layout(&as);
}

/* Sends start first, and are received in their order or, by tag, against it. */
static void step_unexpected(MPI_Comm comm) {
    int backwards = draw(2);
    note(backwards ? "unexpected-backwards" : "unexpected");
    traffic plan;
    plan_traffic(&plan, comm, backwards);
    send_all(&plan, BSEND);
    for (int i = 0; i < plan.count; i++) {
        message *m = &plan.messages[backwards ? plan.count - 1 - i : i];
        if (m->to == plan.me) {
            int wildcard = draw_private(backwards ? 2 : 3);
            receive_somehow(m, wildcard == 1 ? MPI_ANY_SOURCE : m->from,
                            wildcard == 2 ? MPI_ANY_TAG : m->tag, comm);
        }
    }
    complete(2 * plan.count, plan.requests, plan.statuses);
    finish_traffic(&plan);
}

/* Senders race. Whoever wins, the message must be that sender's oldest. */
static void step_race(MPI_Comm comm) {
    note("race");
    traffic plan;
    plan_traffic(&plan, comm, 0);
    send_all(&plan, BSEND);
    uint64_t dice_before = private_dice;
    for (int i = 0; i < plan.count; i++) {
        if (plan.messages[i].to != plan.me) {
            continue;
        }
        MPI_Status status;
        MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &status);
        message *m = plan.messages;
        while (m->to != plan.me || m->from != status.MPI_SOURCE || m->received.memory) {
            CHECK(++m < plan.messages + plan.count);
        }
        check_status(m, &status);
        /* The order of arrival must not steer the dice. */
        private_dice = dice_before + (uint64_t)(m - plan.messages);
        receive_somehow(m, m->from, MPI_ANY_TAG, comm);
    }
    private_dice = dice_before;
    complete(2 * plan.count, plan.requests, plan.statuses);
    finish_traffic(&plan);
    /* Keeps the next step's messages away from these wildcards. */
    MPI_Barrier(comm);
}

static void step_shift(MPI_Comm comm) {
    note("shift");
    int me = rank_in(comm), members = size_of(comm), distance = draw(members), ring = draw(2);
    int to = ring || me + distance < members ? (me + distance) % members : MPI_PROC_NULL;
    int from = ring || me >= distance ? (me - distance + members) % members : MPI_PROC_NULL;
    signature of = draw_signature();
    int grains = draw_grains(of, MESSAGE_LIMIT);
    layout out = draw_layout(of), in = draw_layout(of);
    buffer sent = draw_buffer_for(out, grains), received = draw_buffer_for(in, grains);
    MPI_Status status;
    if (draw_private(2)) {
        MPI_Sendrecv(sent.memory, grains * out.items, out.type, to, 7, received.memory,
                     grains * in.items, in.type, from, 7, comm, &status);
    } else {
        MPI_Sendrecv_replace(received.memory, grains * in.items, in.type, to, 7, from, 7, comm,
                             &status);
    }
    CHECK_EQ(status.MPI_SOURCE, from);
    digest = hash_bytes(digest, received.memory, received.bytes);
    release_layout(&out);
    release_layout(&in);
    free(sent.memory);
    free(received.memory);
}

#endif
