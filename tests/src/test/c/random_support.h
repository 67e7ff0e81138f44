/* The random test's dice, digest, datatypes and ways to complete requests. */
#ifndef RANDOM_SUPPORT_H
#define RANDOM_SUPPORT_H

#include "assertions.h"

/* Elements are filled with random bits, which a portable rank's long could not hold. */
#ifdef GRIDSPAN_PORTABLE
#define WIDE_INTEGER MPI_INT64_T
#else
#define WIDE_INTEGER MPI_LONG
#endif

#define MAX_RANKS 16
#define MAX_REQUESTS 64
#define MAX_GRAIN 6

/* All members of a communicator draw the same numbers from the shared dice, and so agree on a plan
 * without talking. The private dice differ per rank and decide what MPI lets differ. */
static uint64_t shared_dice, private_dice;
static uint64_t digest;
static int verbose;

static int draw(int bound) {
    shared_dice = scramble(shared_dice);
    return (int)((shared_dice >> 16) % (uint64_t)bound);
}

static int draw_private(int bound) {
    private_dice = scramble(private_dice);
    return (int)((private_dice >> 16) % (uint64_t)bound);
}

static uint64_t hash_bytes(uint64_t hash, const void *memory, size_t bytes) {
    size_t at = 0;
    for (; at + 8 <= bytes; at += 8) {
        uint64_t word;
        memcpy(&word, (const char *)memory + at, 8);
        hash = scramble(hash ^ word);
    }
    for (; at < bytes; at++) {
        hash = scramble(hash ^ ((const unsigned char *)memory)[at]);
    }
    return hash;
}

static void record(uint64_t value) { digest = scramble(digest ^ value); }

/* Appends to the description of the step, which a failed check and the verbose mode print. */
static void note(const char *word) {
    size_t used = strlen(activity);
    snprintf(activity + used, sizeof activity - used, " %s", word);
}

/* Mostly small, often within a few bytes of a size at which the protocol changes, rarely large. */
static int draw_bytes(int limit) {
    static const int edges[] = {2 * KIB, 16 * KIB, 256 * KIB, 512 * KIB};
    int kind = draw(32);
    int bytes = kind < 3    ? 0
                : kind < 15 ? draw(200)
                : kind < 25 ? edges[draw(COUNT_OF(edges))] - 80 + draw(160)
                : kind < 31 ? draw(100 * KIB)
                            : MIB + draw(4 * MIB);
    return bytes <= limit ? bytes : draw(limit);
}

/* What both ends of a transfer agree on: it is made of grains, each some basic elements. */
typedef struct {
    MPI_Datatype element;
    int element_bytes;
    int grain;
} signature;

/* How one end lays grains out in memory: each is `items` of `type` and spans `stride` bytes. */
typedef struct {
    MPI_Datatype type;
    int items;
    int stride;
    int derived;
} layout;

static signature draw_signature(void) {
    const MPI_Datatype elements[] = {MPI_BYTE,  MPI_SHORT,    MPI_INT,
                                     MPI_FLOAT, WIDE_INTEGER, MPI_DOUBLE};
    signature drawn = {.element = elements[draw(COUNT_OF(elements))]};
    drawn.grain = draw(2) ? 1 : 1 + draw(MAX_GRAIN);
    MPI_Type_size(drawn.element, &drawn.element_bytes);
    return drawn;
}

static int draw_grains(signature of, int byte_limit) {
    return draw_bytes(byte_limit) / (of.grain * of.element_bytes);
}

static MPI_Datatype draw_derived_type(signature of) {
    MPI_Datatype type;
    int places[MAX_GRAIN];
    switch (draw_private(6)) {
    case 0:
        MPI_Type_contiguous(of.grain, of.element, &type);
        break;
    case 1:
        MPI_Type_vector(of.grain, 1, 2, of.element, &type);
        break;
    case 2: /* Dense, yet not in memory order: it must not be taken for contiguous. */
        for (int i = 0; i < of.grain; i++) {
            places[i] = of.grain - 1 - i;
        }
        MPI_Type_create_indexed_block(of.grain, 1, places, of.element, &type);
        break;
    case 3: {
        MPI_Datatype dense;
        MPI_Type_contiguous(of.grain, of.element, &dense);
        MPI_Type_create_resized(dense, 0, (MPI_Aint)(of.grain + 1) * of.element_bytes, &type);
        MPI_Type_free(&dense);
        break;
    }
    case 4: /* Contiguous, but its data starts one element after the buffer's address. */
        MPI_Type_create_struct(1, &of.grain, (MPI_Aint[]){of.element_bytes}, &of.element, &type);
        break;
    default:
        MPI_Type_create_subarray(2, (int[]){of.grain, 2}, (int[]){of.grain, 1}, (int[]){0, 1},
                                 MPI_ORDER_C, of.element, &type);
    }
    MPI_Type_commit(&type);
    return type;
}

static layout draw_layout(signature of) {
    if (draw_private(2)) {
        return (layout){of.element, of.grain, of.grain * of.element_bytes, 0};
    }
    MPI_Aint lower, extent;
    MPI_Datatype type = draw_derived_type(of);
    MPI_Type_get_extent(type, &lower, &extent);
    return (layout){type, 1, (int)extent, 1};
}

static void release_layout(layout *used) {
    if (used->derived) {
        MPI_Type_free(&used->type);
        used->derived = 0;
    }
}

typedef struct {
    char *memory;
    size_t bytes;
} buffer;

/* Receive buffers start with noise too, so that the digest covers the gaps of a datatype. */
static buffer draw_buffer(size_t bytes) {
    return (buffer){filled(bytes, (uint64_t)draw_private(1 << 30)), bytes};
}

static buffer draw_buffer_for(layout of, int grains) {
    MPI_Aint lower, extent;
    MPI_Type_get_extent(of.type, &lower, &extent);
    return draw_buffer((size_t)lower + (size_t)grains * (size_t)of.stride);
}

static void complete_one_by_one(int count, MPI_Request *requests, MPI_Status *statuses, int how) {
    for (int i = count - 1; i >= 0; i--) {
        int done = 0;
        while (how == 0 && !done) {
            MPI_Test(&requests[i], &done, &statuses[i]);
        }
        while (how == 1 && !done) {
            MPI_Request_get_status(requests[i], &done, MPI_STATUS_IGNORE);
        }
        if (how != 0) {
            MPI_Wait(&requests[i], &statuses[i]);
        }
    }
}

static void complete_as_they_come(int count, MPI_Request *requests, MPI_Status *statuses, int how) {
    for (;;) {
        int indices[MAX_REQUESTS], done = 1;
        MPI_Status found[MAX_REQUESTS];
        if (how == 0) {
            MPI_Waitany(count, requests, indices, found);
        } else if (how == 1) {
            MPI_Testany(count, requests, indices, &done, found);
        } else if (how == 2) {
            MPI_Waitsome(count, requests, &done, indices, found);
        } else {
            MPI_Testsome(count, requests, &done, indices, found);
        }
        if (done == MPI_UNDEFINED || (done && indices[0] == MPI_UNDEFINED)) {
            return;
        }
        for (int i = 0; i < done; i++) {
            statuses[indices[i]] = found[i];
        }
    }
}

/* Completes all requests by one of the Wait and Test calls. */
static void complete(int count, MPI_Request *requests, MPI_Status *statuses) {
    int how = draw_private(9);
    if (how < 3) {
        complete_one_by_one(count, requests, statuses, how);
    } else if (how < 7) {
        complete_as_they_come(count, requests, statuses, how - 3);
    } else if (how == 7) {
        MPI_Waitall(count, requests, statuses);
    } else {
        for (int done = 0; !done;) {
            MPI_Testall(count, requests, &done, statuses);
        }
    }
    for (int i = 0; i < count; i++) {
        CHECK(requests[i] == MPI_REQUEST_NULL);
    }
}

#endif
