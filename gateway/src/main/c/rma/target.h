/* The target's side of a window: follows each origin's stream of records, in the progress engine.
 *
 * A stream stops at a batch from beyond a fence that this rank has not completed, at a lock that it
 * cannot have yet, and at an access epoch that this rank has not posted. */
#pragma once

#include "rma/window.h"

void gs_target_open(gs_window *window);

/* MPI_Win_post has named this rank. */
void gs_target_expose(gs_window *window, int rank);

/* This rank has completed a fence. */
void gs_target_resume(gs_window *window);

/* Waits for what is under way, and frees this side. */
void gs_target_close(gs_window *window);
