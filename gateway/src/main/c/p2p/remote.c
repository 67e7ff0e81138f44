#include "p2p/remote.h"

#include "base/grid.h"
#include "connect/connect.h"
#include "elastic/losses.h"

/* A flood must not keep a rank from its own site for long. */
enum { MAX_BATCH = 256 };

static void (*const message_handlers[])(gs_peer *, const gs_frame *) = {
    [GS_ENVELOPE] = gs_remote_on_envelope, [GS_DATA] = gs_remote_on_data,
    [GS_MATCHED] = gs_remote_on_matched,   [GS_CREDIT] = gs_remote_on_credit,
    [GS_CANCEL] = gs_remote_on_cancel,     [GS_CANCELLED] = gs_remote_on_cancelled,
    [GS_LOST] = gs_losses_on_lost};

static void dispatch(const gs_frame *frame) {
    if (gs_grid.visiting && frame->channel == GS_CHANNEL_CONTROL) {
        gs_losses_on_control(frame);
        return;
    }
    if (frame->channel == GS_CHANNEL_CONTROL && frame->type == GS_GRANT) {
        gs_peer_on_grant(frame);
        return;
    }
    if (!GS_IS_PORTABLE && frame->channel == GS_CHANNEL_FILES) {
        gs_files_on_frame(frame);
        return;
    }
    if (!GS_IS_PORTABLE &&
        (frame->channel == GS_CHANNEL_CONTROL || frame->channel == GS_CHANNEL_PORTS)) {
        gs_connect_on_frame(frame);
        return;
    }
    if (frame->channel != GS_CHANNEL_MESSAGES || frame->type < GS_ENVELOPE ||
        frame->type > GS_LOST || (!gs_grid.elastic && frame->source >= (uint32_t)gs_grid.fixed)) {
        gs_peer_broke_protocol(frame, frame->length);
        return;
    }
    gs_peer *peer = gs_peer_of((int)frame->source);
    if (peer->lost && frame->type != GS_LOST)
        gs_link_read(NULL, frame->length);
    else
        message_handlers[frame->type](peer, frame);
}

bool gs_remote_progress(void) {
    int count = 0;
    for (gs_frame frame; count < MAX_BATCH && gs_link_next(&frame); count++) dispatch(&frame);
    return count > 0;
}
