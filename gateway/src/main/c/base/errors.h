/* Raising MPI errors. Every function of this library returns an error that is already raised. */
#pragma once

#include "base/fail.h"
#include "base/lock.h"
#include "base/native.h"

/* Calls the communicator's error handler and returns the code. The detail is what the user reads
 * if the handler is fatal. */
int gs_raise(MPI_Comm comm, int code, const char *format, ...) GS_PRINTF(3);

/* The same for a code that the site's MPI returned without raising it. Passes MPI_SUCCESS on. */
int gs_raise_code(MPI_Comm comm, int code);

/* The same for an error that a portable rank has caused, and that therefore never ends the job. */
int gs_raise_mildly(MPI_Comm comm, int code);

/* What a fatal handler does. The function is NULL if the code's text names it, and `why` may be. */
_Noreturn void gs_die_of_error(int code, int class, const char *function, const char *why);

/* GRIDSPAN_ERR_LOST, in an elastic job or one of separate worlds; else no error's code. */
extern int gs_lost_error;
void gs_errors_add_lost_class(void);

/* Raises MPI_ERR_UNSUPPORTED_OPERATION with the name of the current function. */
int gs_refuse(MPI_Comm comm);
int gs_refuse_on_window(MPI_Win window);

/* While set, error handlers do nothing: the engine is testing a native request, and will raise its
 * error later, on the right communicator and from the right call. */
extern GS_THREAD_LOCAL bool gs_errors_muted;

void gs_errors_start(void);
void gs_errors_stop(void);
