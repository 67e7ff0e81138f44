/* Portable ranks that are gone: lost, or expelled for breaking the rules. */
#pragma once

#include "p2p/peer.h"

/* How many losses the first site's gateway has announced here. All ranks hear them in one order. */
extern int gs_losses_heard;

/* On a portable node: its guest has asked it to leave; the job has ended. */
extern bool gs_asked_to_leave, gs_job_is_over;

bool gs_is_lost(int endpoint);

void gs_losses_on_lost(gs_peer *peer, const gs_frame *frame);
void gs_losses_on_control(const gs_frame *frame);

/* Ignores the guest from now on, and has its gateway drop it. */
void gs_expel(gs_peer *guest, const char *why);

/* News is only noted where it arrives, which may be inside a frame. Acting on it sends messages,
 * and so waits for this call from the engine. */
extern bool gs_review_is_due;
void gs_losses_review(void);
