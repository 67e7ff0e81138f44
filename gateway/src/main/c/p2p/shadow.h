/* This library's own messages inside a site, all on one shadow communicator.
 *
 * A native tag is too short for a context and an operation, so each message starts with a header
 * that goes to the arbiter. A small payload rides in one header or a few; a large one follows under
 * a tag of its own, and the site's MPI moves it once the receive is known. */
#pragma once

#include "p2p/request.h"

/* The shadow communicator's fixed tags. Payloads use those above. */
enum {
    GS_SHADOW_HEADER_TAG,
    GS_SHADOW_SHORT_TAG,
    GS_SHADOW_FIRST_CREATION_TAG,
    GS_SHADOW_CREATION_TAGS = 16384,
    GS_SHADOW_FIRST_PAYLOAD_TAG = GS_SHADOW_FIRST_CREATION_TAG + GS_SHADOW_CREATION_TAGS
};

void gs_shadow_start(void);
void gs_shadow_stop(void);

void gs_shadow_send(gs_request *send, int endpoint);

/* Also lets the site's MPI advance whatever else it has to do. */
bool gs_shadow_progress(void);
