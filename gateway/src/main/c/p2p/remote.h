/* Messages to and from other sites. */
#pragma once

#include "p2p/peer.h"
#include "p2p/request.h"

/* Sends what credit allows before it returns, so the request may already be done. */
void gs_remote_send(gs_request *send, int endpoint);

/* Whether any send still depends on its receiver. */
bool gs_remote_is_sending(void);

/* Handles the frames that have arrived, and says whether there were any. */
bool gs_remote_progress(void);

/* End what is under way with a peer that is lost. Messages that have arrived whole stay. */
void gs_remote_fail_sends(gs_peer *peer);
void gs_remote_fail_receives(gs_peer *peer);

/* Reads the body of a frame on the file channel, which a portable rank does not have. */
void gs_files_on_frame(const gs_frame *frame);

/* One function per frame type. Each reads the frame's body. */
void gs_remote_on_matched(gs_peer *peer, const gs_frame *frame);
void gs_remote_on_credit(gs_peer *peer, const gs_frame *frame);
void gs_remote_on_cancelled(gs_peer *peer, const gs_frame *frame);
void gs_remote_on_envelope(gs_peer *peer, const gs_frame *frame);
void gs_remote_on_data(gs_peer *peer, const gs_frame *frame);
void gs_remote_on_cancel(gs_peer *peer, const gs_frame *frame);
