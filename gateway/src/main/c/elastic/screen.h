/* What stands before the arbiter in an elastic job. A guest's message passes only on a communicator
 * that has that guest at the rank it claims; until the communicator exists here, it waits aside.
 * Notices and reports end here too. */
#pragma once

#include "p2p/match.h"

typedef enum { GS_PASSED, GS_SET_ASIDE, GS_CONSUMED } gs_screening;

gs_screening gs_screen(gs_message *message);

/* A communicator has come to exist, and gets what was set aside for it. */
void gs_screen_open(uint64_t context);

/* A loose one is freed. Messages may still be on their way, and their senders must not hang. */
void gs_screen_close(uint64_t context);

void gs_screen_forget(int lost_endpoint);
