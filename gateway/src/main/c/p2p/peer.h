/* A rank at another site, and the flow control with it that docs/rank-protocol.md describes. */
#pragma once

#include "base/grid.h"
#include "base/list.h"
#include "base/map.h"
#include "link/link.h"

enum { GS_ENVELOPE_COST = 64, GS_INLINE_BYTES = 16 * 1024 };

typedef struct gs_peer {
    int endpoint;
    int64_t first_allowance, most_allowance;

    /* A portable rank, or one of another world, can be lost. Nothing is then sent to it, and
     * nothing taken from it. */
    bool lost;
    gs_node among_lost;
    int posted;              /* internal messages that are not out yet */
    int64_t unmatched_bytes; /* the memory that its waiting messages take */

    /* Sending to it. */
    int64_t credit, window;
    int64_t most_credit; /* the allowance that it has given us, as far as we can tell */
    uint32_t next_id;
    gs_list unannounced, pulled; /* sends that wait for the window */
    gs_list pushable;            /* announced ones that may go unasked once credit returns */

    /* Receiving from it. */
    int64_t allowance, credit_owed, window_owed;
    int64_t pulling, loan; /* bytes of matched messages that are open, and window lent for them */
    bool asking;           /* the gateway, for more credit to give it */
    int64_t next_ask_ns;
} gs_peer;

gs_peer *gs_peer_of(int endpoint);

/* NULL if this rank has never talked to it. */
gs_peer *gs_peer_find(int endpoint);
void gs_peers_each(void (*visit)(gs_peer *));
bool gs_peers_any(bool (*holds)(const gs_peer *));

static inline bool gs_peer_is_guest(const gs_peer *peer) {
    return peer && gs_is_guest(peer->endpoint);
}

/* Takes back what it was granted. */
void gs_peer_lose(gs_peer *peer);

/* Lets its endpoint start afresh. The record itself stays, for the messages that name it. */
void gs_peer_forget(const gs_peer *peer);

/* Names one message among all that are in flight in one direction. */
static inline uint64_t gs_peer_key(const gs_peer *peer, uint32_t id) {
    return (uint64_t)peer->endpoint << 32 | id;
}

/* Moves *at, which starts as 0, to the next slot that has such a key of this peer. The caller must
 * remove that key, which may put another into its slot. */
static inline bool gs_peer_next_key(const gs_map *map, const gs_peer *peer, size_t *at) {
    for (; map->slots && *at <= map->mask; ++*at)
        if (map->slots[*at].value && map->slots[*at].key >> 32 == (uint64_t)peer->endpoint)
            return true;
    return false;
}

static inline gs_frame gs_peer_frame(const gs_peer *peer, uint8_t type, uint8_t flags) {
    return (gs_frame){.channel = GS_CHANNEL_MESSAGES,
                      .type = type,
                      .flags = flags,
                      .destination = (uint32_t)peer->endpoint};
}

/* Returns bytes to the peer's accounts, in batches. */
void gs_peer_repay(gs_peer *peer, int64_t credit, int64_t window);

/* The peer lacked credit for a message of this size; raises its allowance if there is any spare. */
void gs_peer_ran_dry(gs_peer *peer, int64_t bytes);

/* Adds to the bytes that are being pulled from it, and lends or recalls window to suit. */
void gs_peer_pull(gs_peer *peer, int64_t bytes);

/* The gateway's answer to a request for more credit than this rank had to spare. */
void gs_peer_on_grant(const gs_frame *frame);

/* Reads the fixed start of a frame's body, and gives the number of bytes that follow, which must be
 * none if `rest` is NULL. False, after gs_peer_broke_protocol, if the frame does not fit. */
bool gs_peer_read_body(const gs_frame *frame, void *body, size_t bytes, size_t *rest);

/* Ends the job, or if a guest sent the frame expels it and skips the bytes that are unread. */
void gs_peer_broke_protocol(const gs_frame *frame, size_t unread);
