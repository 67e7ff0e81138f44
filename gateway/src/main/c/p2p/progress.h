/* The progress engine, and how a rank spends its time while it waits. */
#pragma once

#include "p2p/request.h"

/* Advances the remote side, the site's MPI and all schedules once; says whether anything moved. */
bool gs_progress(void);

extern unsigned gs_ticks, gs_spin_limit;

/* For calls that need only the site's MPI. A look at the link costs as much as a message inside a
 * node, so they take turns, and rarely while nothing is known to be on its way. */
static inline void gs_tick(void) {
    if ((++gs_ticks & (gs_outstanding ? 31 : 1023)) == 0) gs_progress();
}

/* The state of one wait; it starts as all zero. */
typedef struct {
    unsigned spins;
    int64_t quiet_since, resumed_at;
    /* A round that ends later than this has done work, though none was reported. */
    int64_t idle_until;
} gs_patience;

/* One round of a wait: makes progress, and if there is none gives the core to others for a moment.
 */
void gs_idle(gs_patience *patience);

/* One round of a wait that only a frame can end. */
void gs_idle_for_frame(gs_patience *patience);

/* One round of a wait whose caller tests native requests. */
static inline void gs_idle_native(gs_patience *patience) {
    if (patience->spins++ < gs_spin_limit)
        gs_tick();
    else
        gs_idle(patience);
}

/* For a Test or Iprobe that found nothing, since programs wait by repeating those. */
void gs_missed(void);

/* Waits until the request is done, and leaves it to the caller. */
void gs_request_await(gs_request *request);
