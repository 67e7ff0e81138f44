/* The schedule behind gather, scatter and all-to-all, in which each block has one sender and one
 * receiver. One crossing.
 *
 * Blocks for other sites go to the site's hub, which sends one bundle per link, and the hub there
 * hands them out. A large block would only be delayed by that, so it goes directly, to a receive
 * that is posted from the start, and the bundle just confirms it. Blocks within a site always go
 * directly, and so do all where there are portable ranks, whose bundles could name any sender. */
#pragma once

#include "coll/schedule.h"

enum { GS_EVERYONE = -1 };

typedef struct {
    int sender, receiver; /* a rank, or GS_EVERYONE */
    /* A sender's blocks and a receiver's: one per rank if the other side is everyone, else one. */
    gs_data *outgoing, *incoming;
    bool direct; /* no block is bundled, so ranks without one need not take part */
} gs_exchange;

void gs_plan_exchange(gs_schedule *plan, gs_exchange exchange);
