/* random SEED STEPS [verbose]
 *
 * Random messages and collectives on random communicators. Prints a digest of all that each rank
 * received, which is the same under every correct MPI with the same number of ranks. With
 * "verbose", each rank prints its digest after every step: sort two outputs and compare them.
 *
 * A program with portable ranks defines RANDOM_LOOSE and includes this file. It gets the same
 * digests without the two calls that loose communicators refuse. */
#include "random_messages.h"
#include "random_reductions.h"

#define SLOTS 6
#define MAX_OVERLAP 5

/* Slot 0 is the world. After a split, ranks hold different communicators in a slot, or none. */
static MPI_Comm slots[SLOTS];
static int slot_is_native[SLOTS];

static void fill_slot(int slot, MPI_Comm comm) {
    slots[slot] = comm;
#ifndef RANDOM_LOOSE
    if (comm != MPI_COMM_NULL) {
        MPI_Comm node;
        MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
        slot_is_native[slot] = size_of(node) == size_of(comm);
        MPI_Comm_free(&node);
    }
#endif
}

/* Ranks that sat a part out, or were in another half of a split, draw alike again after this. */
static void reseed(uint64_t seed) {
    shared_dice = scramble(seed);
    private_dice = scramble(shared_dice + (uint64_t)rank_in(slots[0]) + 1);
}

static MPI_Comm draw_subgroup_communicator(MPI_Comm parent, int by_members_alone) {
    int order[MAX_RANKS], members = size_of(parent);
    for (int i = 0; i < members; i++) {
        int other = draw(i + 1);
        order[i] = i;
        order[i] = order[other];
        order[other] = i;
    }
    MPI_Group whole, part;
    MPI_Comm made = MPI_COMM_NULL;
    int me;
    MPI_Comm_group(parent, &whole);
    MPI_Group_incl(whole, members - draw(members / 2 + 1), order, &part);
    MPI_Group_rank(part, &me);
#ifdef RANDOM_LOOSE
    (void)by_members_alone;
    MPI_Comm_create(parent, part, &made);
#else
    if (!by_members_alone) {
        MPI_Comm_create(parent, part, &made);
    } else if (me != MPI_UNDEFINED) {
        MPI_Comm_create_group(parent, part, 5, &made);
    }
#endif
    MPI_Group_free(&whole);
    MPI_Group_free(&part);
    return made;
}

static MPI_Comm draw_communicator(MPI_Comm parent) {
    static const char *const names[] = {"shuffle", "split", "dup", "create", "create_group"};
    int kind = draw(COUNT_OF(names));
    note(names[kind]);
    MPI_Comm made;
    if (kind == 0) {
        MPI_Comm_split(parent, 0, draw_private(1000) - 500, &made);
    } else if (kind == 1) {
        int color = draw_private(8) ? draw_private(2) : MPI_UNDEFINED;
        MPI_Comm_split(parent, color, draw_private(3), &made);
    } else if (kind == 2) {
        MPI_Comm_dup(parent, &made);
    } else {
        made = draw_subgroup_communicator(parent, kind == 4);
    }
    return made;
}

static void step_replace_communicator(int slot) {
    MPI_Comm parent = slots[draw(3) ? 0 : draw(SLOTS)];
    MPI_Comm made = parent == MPI_COMM_NULL ? MPI_COMM_NULL : draw_communicator(parent);
    if (slots[slot] != MPI_COMM_NULL) {
        MPI_Comm_free(&slots[slot]);
    }
    fill_slot(slot, made);
    if (made != MPI_COMM_NULL) {
        record((uint64_t)(rank_in(made) * MAX_RANKS + size_of(made)));
    }
}

static void start_collective(collective *c, int slot, int nonblocking) {
    static void (*const starts[])(collective *) = {
        start_barrier,   start_bcast,     start_gather,         start_gather,
        start_scatter,   start_scatter,   start_allgather,      start_allgather,
        start_alltoall,  start_alltoallv, start_alltoallw,      start_reduction,
        start_reduction, start_reduction, start_reduce_scatter, start_reduce_scatter,
        start_reduction, start_reduction,
    };
    c->comm = slots[slot];
    c->native = slot_is_native[slot];
    c->me = rank_in(c->comm);
    c->members = size_of(c->comm);
    c->nonblocking = nonblocking;
    c->root = draw(c->members);
    c->in_place = draw(3) == 0;
    c->of = draw_signature();
    c->out = draw_layout(c->of);
    c->in = draw_layout(c->of);
    if (c->in_place) {
        note("in-place");
    }
    starts[draw(COUNT_OF(starts))](c);
}

static void finish_collective(collective *c) {
    if (c->has_padding) {
        for (size_t at = 0; at < c->received.bytes; at += sizeof(located)) {
            digest = hash_bytes(digest, c->received.memory + at, sizeof(double) + sizeof(int));
        }
    } else {
        digest = hash_bytes(digest, c->received.memory, c->received.bytes);
    }
    free(c->sent.memory);
    free(c->received.memory);
    release_layout(&c->out);
    release_layout(&c->in);
    for (int member = 0; member < c->members; member++) {
        release_layout(&c->outgoing.layouts[member]);
        release_layout(&c->incoming.layouts[member]);
    }
}

static void step_messages(MPI_Comm comm) {
    static void (*const steps[])(MPI_Comm) = {step_posted, step_unexpected, step_race, step_shift};
    if (comm != MPI_COMM_NULL) {
        steps[draw(COUNT_OF(steps))](comm);
    }
}

/* With `overlap`, several collectives run at once, on one communicator or several, and blocking
 * collectives and messages come between their start and their end. */
static void step_collectives(int overlap) {
    static collective calls[MAX_OVERLAP];
    MPI_Request requests[MAX_OVERLAP];
    MPI_Status statuses[MAX_OVERLAP];
    int count = overlap ? 1 + draw(MAX_OVERLAP) : 1, usual_slot = draw(SLOTS);
    uint64_t seed = shared_dice;
    for (int i = 0; i < count; i++) {
        reseed(seed + (uint64_t)i);
        int slot = draw(2) ? usual_slot : draw(SLOTS);
        calls[i] = (collective){.request = MPI_REQUEST_NULL};
        if (slots[slot] != MPI_COMM_NULL) {
            start_collective(&calls[i], slot, overlap && draw(5));
        }
        requests[i] = calls[i].request;
    }
    reseed(seed + MAX_OVERLAP);
    if (overlap && draw(4) == 0) {
        step_messages(slots[usual_slot]);
    }
    complete(count, requests, statuses);
    for (int i = 0; i < count; i++) {
        finish_collective(&calls[i]);
    }
}

static void run_step(int step) {
    int kind = draw(10);
    if (step < SLOTS - 1) {
        step_replace_communicator(step + 1);
    } else if (kind < 1) {
        step_replace_communicator(1 + draw(SLOTS - 1));
    } else if (kind < 4) {
        step_messages(slots[draw(SLOTS)]);
    } else {
        step_collectives(kind >= 8);
    }
}

static void report(void) {
    uint64_t digests[MAX_RANKS];
    int ranks = size_of(slots[0]);
    MPI_Gather(&digest, 1, MPI_UINT64_T, digests, 1, MPI_UINT64_T, 0, slots[0]);
    if (rank_in(slots[0]) == 0) {
        for (int member = 0; member < ranks; member++) {
            printf("digest of rank %d: %016llx\n", member, (unsigned long long)digests[member]);
        }
        printf("random: ok on %d ranks\n", ranks);
    }
}

static void run_random(MPI_Comm world, const char *seed_text, int steps) {
    uint64_t seed = scramble(strtoull(seed_text, NULL, 10));
    create_reductions();
    for (int slot = 0; slot < SLOTS; slot++) {
        fill_slot(slot, slot == 0 ? world : MPI_COMM_NULL);
    }
    for (int step = 0; step < steps; step++) {
        snprintf(activity, sizeof activity, "step %05d rank %02d", step, rank_in(world));
        reseed(seed + (uint64_t)step);
        run_step(step);
        if (verbose) {
            printf("%s: %016llx\n", activity, (unsigned long long)digest);
            fflush(stdout);
        }
    }
    for (int slot = 1; slot < SLOTS; slot++) {
        if (slots[slot] != MPI_COMM_NULL) {
            MPI_Comm_free(&slots[slot]);
        }
    }
    free_reductions();
    report();
}

#ifndef RANDOM_LOOSE
int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    if (argc < 3 || size_of(MPI_COMM_WORLD) > MAX_RANKS) {
        fprintf(stderr, "usage: random SEED STEPS [verbose], on at most %d ranks\n", MAX_RANKS);
        MPI_Abort(MPI_COMM_WORLD, 2);
    }
    verbose = argc > 3;
    run_random(MPI_COMM_WORLD, argv[1], atoi(argv[2]));
    MPI_Finalize();
    return 0;
}
#endif
