/* Raising errors on a window that spans sites. */
#pragma once

#include "rma/window.h"

/* Gives a new window the default handler. */
void gs_window_errors_start(gs_window *window);

/* Calls the window's handler and returns the code. The detail is what the user reads if the handler
 * is fatal. */
int gs_window_raise(gs_window *window, int code, const char *format, ...) GS_PRINTF(3);

/* The same for what went wrong after the call that caused it, at a rank or, with GS_ANY, at some
 * rank. Passes MPI_SUCCESS on. */
int gs_window_raise_late(gs_window *window, int code, int rank);

int gs_window_check_rank(gs_window *window, int rank);
int gs_window_check_assertion(gs_window *window, int assertion, int allowed);

/* Raises MPI_ERR_RMA_SYNC, unless `complaint` is NULL. */
int gs_window_check_epoch(gs_window *window, const char *complaint);

/* Each describes an open epoch, or is NULL: one by a lock or MPI_Win_start; that or operations
 * since a fence; one by MPI_Win_post. */
const char *gs_explicit_access(const gs_window *window);
const char *gs_any_access(const gs_window *window);
const char *gs_exposure(const gs_window *window);
