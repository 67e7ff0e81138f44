/* The random test's collectives that move data, in blocking and nonblocking form. */
#ifndef RANDOM_COLLECTIVES_H
#define RANDOM_COLLECTIVES_H

#include "random_support.h"

#define WHOLE_LIMIT (6 * MIB)
#define PIECE_LIMIT (600 * KIB)

/* Counts and displacements of a v or w form. */
typedef struct {
    int counts[MAX_RANKS], places[MAX_RANKS];
    MPI_Datatype types[MAX_RANKS];
    layout layouts[MAX_RANKS];
} pieces;

/* One collective call with everything that must live until it completes. */
typedef struct {
    MPI_Comm comm;
    int me, members, root, in_place, nonblocking;
    /* The communicator is one MPI's own. Calls that either MPI gets wrong then give way to others
     * with the same result. */
    int native;
    MPI_Request request;
    signature of;
    layout out, in;
    pieces outgoing, incoming;
    buffer sent, received;
    int has_padding; /* `received` holds MPI_DOUBLE_INT, whose padding MPI may overwrite */
} collective;

#define CALL(c, blocking_form, nonblocking_form, ...)                                              \
    (note((c)->nonblocking ? #nonblocking_form : #blocking_form),                                  \
     (c)->nonblocking ? nonblocking_form(__VA_ARGS__, (c)->comm, &(c)->request)                    \
                      : blocking_form(__VA_ARGS__, (c)->comm))

/* Places the pieces in a rotated order with gaps, and returns a buffer that holds them. No gap
 * comes first: MPICH 4.0's MPI_Allgatherv would ignore it before evenly spaced pieces. */
static buffer arrange(pieces *into, const int *grains, int members, layout as) {
    int next = 0, first = draw_private(members);
    for (int i = 0; i < members; i++) {
        int member = (first + i) % members;
        into->counts[member] = grains[member] * as.items;
        into->places[member] = next * as.items;
        next += grains[member] + draw_private(2);
    }
    return draw_buffer_for(as, next);
}

/* Like arrange, with a datatype for each piece and displacements in bytes. */
static buffer arrange_typed(pieces *into, const int *grains, int members, signature of) {
    int next = 0;
    for (int member = members - 1; member >= 0; member--) {
        layout as = into->layouts[member] = draw_layout(of);
        into->types[member] = as.type;
        into->counts[member] = grains[member] * as.items;
        into->places[member] = next;
        next += grains[member] * as.stride + of.element_bytes;
    }
    return draw_buffer((size_t)next);
}

static void draw_shares(const collective *c, int *grains) {
    for (int member = 0; member < c->members; member++) {
        grains[member] = draw_grains(c->of, PIECE_LIMIT);
    }
}

static void start_barrier(collective *c) {
    note("barrier");
    c->nonblocking ? MPI_Ibarrier(c->comm, &c->request) : MPI_Barrier(c->comm);
}

static void start_bcast(collective *c) {
    int grains = draw_grains(c->of, WHOLE_LIMIT);
    c->received = draw_buffer_for(c->in, grains);
    CALL(c, MPI_Bcast, MPI_Ibcast, c->received.memory, grains * c->in.items, c->in.type, c->root);
}

/* Arguments that count only at the root are null elsewhere, as real programs leave them. */
static void start_gather(collective *c) {
    int grains[MAX_RANKS], varying = draw(2), root = c->me == c->root;
    draw_shares(c, grains);
    int mine = grains[varying ? c->me : 0];
    c->sent = draw_buffer_for(c->out, mine);
    void *source = root && c->in_place ? MPI_IN_PLACE : c->sent.memory;
    if (root) {
        c->received = varying ? arrange(&c->incoming, grains, c->members, c->in)
                              : draw_buffer_for(c->in, mine * c->members);
    }
    MPI_Datatype type = root ? c->in.type : MPI_DATATYPE_NULL;
    if (varying) {
        CALL(c, MPI_Gatherv, MPI_Igatherv, source, mine * c->out.items, c->out.type,
             c->received.memory, root ? c->incoming.counts : NULL, root ? c->incoming.places : NULL,
             type, c->root);
    } else {
        CALL(c, MPI_Gather, MPI_Igather, source, mine * c->out.items, c->out.type,
             c->received.memory, root ? mine * c->in.items : 0, type, c->root);
    }
}

static void start_scatter(collective *c) {
    int grains[MAX_RANKS], varying = draw(2), root = c->me == c->root;
    draw_shares(c, grains);
    int mine = grains[varying ? c->me : 0];
    c->received = draw_buffer_for(c->in, mine);
    void *target = root && c->in_place ? MPI_IN_PLACE : c->received.memory;
    if (root) {
        c->sent = varying ? arrange(&c->outgoing, grains, c->members, c->out)
                          : draw_buffer_for(c->out, mine * c->members);
    }
    MPI_Datatype type = root ? c->out.type : MPI_DATATYPE_NULL;
    if (varying) {
        CALL(c, MPI_Scatterv, MPI_Iscatterv, c->sent.memory, root ? c->outgoing.counts : NULL,
             root ? c->outgoing.places : NULL, type, target, mine * c->in.items, c->in.type,
             c->root);
    } else {
        CALL(c, MPI_Scatter, MPI_Iscatter, c->sent.memory, root ? mine * c->out.items : 0, type,
             target, mine * c->in.items, c->in.type, c->root);
    }
}

/* MPICH cuts a long MPI_Allgatherv into chunks by the receiver's datatype, and hangs if they
 * differ. A communicator inside one site would meet that. */
static void share_receive_layout(collective *c) {
    uint64_t own_dice = private_dice;
    private_dice = shared_dice;
    release_layout(&c->in);
    c->in = draw_layout(c->of);
    private_dice = own_dice;
}

static void start_allgather(collective *c) {
    int grains[MAX_RANKS], varying = draw(2);
    draw_shares(c, grains);
    int mine = grains[varying ? c->me : 0];
    c->sent = draw_buffer_for(c->out, mine);
    void *source = c->in_place ? MPI_IN_PLACE : c->sent.memory;
    MPI_Datatype type = c->in_place ? MPI_DATATYPE_NULL : c->out.type;
    int items = c->in_place ? 0 : mine * c->out.items;
    if (varying) {
        share_receive_layout(c);
        c->received = arrange(&c->incoming, grains, c->members, c->in);
        CALL(c, MPI_Allgatherv, MPI_Iallgatherv, source, items, type, c->received.memory,
             c->incoming.counts, c->incoming.places, c->in.type);
    } else {
        c->received = draw_buffer_for(c->in, mine * c->members);
        CALL(c, MPI_Allgather, MPI_Iallgather, source, items, type, c->received.memory,
             mine * c->in.items, c->in.type);
    }
}

static void start_alltoall(collective *c) {
    int grains = draw_grains(c->of, PIECE_LIMIT);
    c->sent = draw_buffer_for(c->out, grains * c->members);
    c->received = draw_buffer_for(c->in, grains * c->members);
    CALL(c, MPI_Alltoall, MPI_Ialltoall, c->in_place ? MPI_IN_PLACE : c->sent.memory,
         grains * c->out.items, c->out.type, c->received.memory, grains * c->in.items, c->in.type);
}

/* In place, a rank sends a peer as much as it gets from it. */
static void draw_exchange(const collective *c, int *to, int *from) {
    int grains[MAX_RANKS][MAX_RANKS];
    for (int sender = 0; sender < c->members; sender++) {
        draw_shares(c, grains[sender]);
        for (int receiver = 0; c->in_place && receiver < sender; receiver++) {
            grains[sender][receiver] = grains[receiver][sender];
        }
    }
    for (int peer = 0; peer < c->members; peer++) {
        to[peer] = grains[c->me][peer];
        from[peer] = grains[peer][c->me];
    }
}

static void start_alltoallv(collective *c) {
    /* Open MPI 4.1's MPI_Ialltoallv can give wrong data in place. */
    c->nonblocking &= !(c->native && c->in_place);
    int to[MAX_RANKS], from[MAX_RANKS];
    draw_exchange(c, to, from);
    c->sent = arrange(&c->outgoing, to, c->members, c->out);
    c->received = arrange(&c->incoming, from, c->members, c->in);
    CALL(c, MPI_Alltoallv, MPI_Ialltoallv, c->in_place ? MPI_IN_PLACE : c->sent.memory,
         c->outgoing.counts, c->outgoing.places, c->out.type, c->received.memory,
         c->incoming.counts, c->incoming.places, c->in.type);
}

static void start_alltoallw(collective *c) {
    /* MPICH 4.0's MPI_Ialltoallw crashes in place if a datatype has gaps. */
    c->nonblocking &= !(c->native && c->in_place);
    int to[MAX_RANKS], from[MAX_RANKS];
    draw_exchange(c, to, from);
    c->sent = arrange_typed(&c->outgoing, to, c->members, c->of);
    c->received = arrange_typed(&c->incoming, from, c->members, c->of);
    CALL(c, MPI_Alltoallw, MPI_Ialltoallw, c->in_place ? MPI_IN_PLACE : c->sent.memory,
         c->outgoing.counts, c->outgoing.places, c->outgoing.types, c->received.memory,
         c->incoming.counts, c->incoming.places, c->incoming.types);
}

#endif
