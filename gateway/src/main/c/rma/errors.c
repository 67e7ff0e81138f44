/* As on communicators, MPI_ERRORS_ARE_FATAL is swapped for a function of this file, so that the
 * cause reaches the gateway. */
#include "rma/errors.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/errors.h"

static _Noreturn void end_job(int code, const char *detail) {
    int class = 1;
    gs_Error_class(code, &class);
    gs_die_of_error(code, class, gs_function ? gs_function : "an MPI call on a window", detail);
}

static void on_native_error(MPI_Win *handle, int *code, ...) {
    (void)handle;
    end_job(*code, NULL);
}

void gs_window_errors_start(gs_window *window) {
    MPI_Errhandler report;
    GS_MUST(native.Win_create_errhandler(on_native_error, &report));
    GS_MUST(native.Win_set_errhandler(window->handle, report));
    native.Errhandler_free(&report);
    window->is_fatal = true;
}

int gs_Win_set_errhandler(gs_window *window, MPI_Errhandler handler) {
    if (handler == MPI_ERRORS_ARE_FATAL) return gs_window_errors_start(window), MPI_SUCCESS;
    int error = native.Win_set_errhandler(window->handle, handler);
    if (!error) window->is_fatal = false;
    return error;
}

/* Asking a window is the only portable way to a counted reference to a predefined handler. */
int gs_Win_get_errhandler(gs_window *window, MPI_Errhandler *handler) {
    if (!window->is_fatal || !handler) return native.Win_get_errhandler(window->handle, handler);
    GS_MUST(native.Win_set_errhandler(window->handle, MPI_ERRORS_ARE_FATAL));
    GS_MUST(native.Win_get_errhandler(window->handle, handler));
    gs_window_errors_start(window);
    return MPI_SUCCESS;
}

static int call_handler(gs_window *window, int code, const char *detail) {
    if (window->is_fatal) end_job(code, detail);
    MPI_Win handle = window->handle;
    gs_absence absence = gs_step_out();
    int error = native.Win_call_errhandler(handle, code);
    gs_step_in(absence);
    return error;
}

int gs_Win_call_errhandler(gs_window *window, int code) { return call_handler(window, code, NULL); }

int gs_window_raise(gs_window *window, int code, const char *format, ...) {
    char detail[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(detail, sizeof detail, format, arguments);
    va_end(arguments);
    call_handler(window, code, detail);
    return code;
}

int gs_window_raise_late(gs_window *window, int code, int rank) {
    if (code == MPI_SUCCESS) return code;
    if (code == MPI_ERR_RMA_RANGE)
        return gs_window_raise(window, code,
                               "an access lay outside the memory that rank %d attached", rank);
    if (rank == GS_ANY)
        return gs_window_raise(window, code, "a rank of the window is out of reach");
    return gs_window_raise(window, code, "rank %d of the window is out of reach", rank);
}

int gs_window_check_rank(gs_window *window, int rank) {
    if (gs_comm_has(window->comm, rank)) return MPI_SUCCESS;
    return gs_window_raise(window, MPI_ERR_RANK, "there is no rank %d in a window of %d", rank,
                           window->comm->size);
}

int gs_window_check_assertion(gs_window *window, int assertion, int allowed) {
    if (!(assertion & ~allowed)) return MPI_SUCCESS;
    return gs_window_raise(window, MPI_ERR_ASSERT, "%d is not an assertion for this call",
                           assertion);
}

int gs_window_check_epoch(gs_window *window, const char *complaint) {
    return complaint ? gs_window_raise(window, MPI_ERR_RMA_SYNC, "%s", complaint) : MPI_SUCCESS;
}

const char *gs_explicit_access(const gs_window *window) {
    if (window->epochs.locks_all) return "MPI_Win_lock_all is still in force";
    if (window->epochs.locks > 0) return "a lock is still held";
    return window->epochs.is_started ? "MPI_Win_start has had no MPI_Win_complete" : NULL;
}

const char *gs_any_access(const gs_window *window) {
    return window->epochs.used_in_fence ? "operations since the last fence need another fence"
                                        : gs_explicit_access(window);
}

const char *gs_exposure(const gs_window *window) {
    return window->epochs.is_posted ? "MPI_Win_post has had no MPI_Win_wait" : NULL;
}
