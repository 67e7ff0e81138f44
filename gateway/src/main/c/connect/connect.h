/* Ports and names, which the gateways serve. */
#pragma once

#include "link/frame.h"
#include "p2p/peer.h"

/* Reads the body of a frame on the port channel, or of a control frame that follows WELCOME. */
static inline void gs_connect_on_frame(const gs_frame *frame) {
    gs_peer_broke_protocol(frame, frame->length);
}
