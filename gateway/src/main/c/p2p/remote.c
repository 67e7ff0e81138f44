#include "p2p/remote.h"

#include "base/grid.h"

/* A flood must not keep a rank from its own site for long. */
enum { MAX_BATCH = 256 };

static void (*const message_handlers[])(gs_peer *, const gs_frame *) = {
    [GS_ENVELOPE] = gs_remote_on_envelope, [GS_DATA] = gs_remote_on_data,
    [GS_MATCHED] = gs_remote_on_matched,   [GS_CREDIT] = gs_remote_on_credit,
    [GS_CANCEL] = gs_remote_on_cancel,     [GS_CANCELLED] = gs_remote_on_cancelled};

static void dispatch(const gs_frame *frame) {
    if (frame->channel != GS_CHANNEL_MESSAGES || frame->type < GS_ENVELOPE ||
        frame->type > GS_CANCELLED || frame->source >= (uint32_t)gs_grid.endpoints)
        gs_peer_broke_protocol(frame);
    message_handlers[frame->type](gs_peer_of((int)frame->source), frame);
}

bool gs_remote_progress(void) {
    int count = 0;
    for (gs_frame frame; count < MAX_BATCH && gs_link_next(&frame); count++) dispatch(&frame);
    return count > 0;
}
