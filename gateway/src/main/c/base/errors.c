/* Handlers stay in the site's MPI, so that they are inherited and freed as usual. Two kinds are
 * swapped for functions of this file: MPI_ERRORS_ARE_FATAL, so that the cause reaches the gateway,
 * and the program's own, so that they can be muted. */
#include "base/errors.h"

#include <stdarg.h>
#include <stdio.h>

#include "api/handwritten.h"
#include "base/grid.h"
#include "base/map.h"

GS_THREAD_LOCAL bool gs_errors_muted;
static GS_THREAD_LOCAL const char *detail;

/* Asking a communicator is the only portable way to a counted reference to a predefined handler. */
static MPI_Comm holds_fatal;
static MPI_Errhandler report;
static gs_map user_functions;

/* Codes by function name, and names by code: MPICH 4 garbles the text of a code that is added to a
 * predefined class. */
static gs_map refusal_codes, refusal_names;

static const char *current_function(void) { return gs_function ? gs_function : "an MPI call"; }

static void end_job(MPI_Comm *comm, int *code, ...) {
    (void)comm;
    if (gs_errors_muted) return;
    char text[MPI_MAX_ERROR_STRING] = "";
    int length, class = 1;
    gs_Error_string(*code, text, &length);
    native.Error_class(*code, &class);
    int status = class > 0 && class < 126 ? class : 1;
    if (gs_map_get(&refusal_names, GS_KEY(*code))) gs_die(status, "%s", text);
    if (detail) gs_die(status, "%s failed: %s (%s)", current_function(), detail, text);
    gs_die(status, "%s failed: %s", current_function(), text);
}

static void call_user_function(MPI_Comm *comm, int *code, ...) {
    if (gs_errors_muted) return;
    MPI_Errhandler handler;
    native.Comm_get_errhandler(*comm, &handler);
    if (gs_threads) gs_lock();
    void *function = gs_map_get(&user_functions, GS_KEY(handler));
    if (gs_threads) gs_unlock();
    native.Errhandler_free(&handler);
    detail = NULL; /* The function may never return. */
    gs_absence absence = gs_step_out();
    ((MPI_Comm_errhandler_function *)function)(comm, code, absence.function, NULL);
    gs_step_in(absence);
}

void gs_errors_start(void) {
    GS_MUST(native.Comm_create_errhandler(end_job, &report));
    GS_MUST(native.Comm_dup(gs_grid.self, &holds_fatal));
    GS_MUST(native.Comm_set_errhandler(holds_fatal, MPI_ERRORS_ARE_FATAL));
    GS_MUST(native.Comm_set_errhandler(MPI_COMM_WORLD, report));
    GS_MUST(native.Comm_set_errhandler(MPI_COMM_SELF, report));
}

void gs_errors_stop(void) {
    native.Comm_free(&holds_fatal);
    native.Errhandler_free(&report);
}

int gs_raise_code(MPI_Comm comm, int code) {
    if (code != MPI_SUCCESS) native.Comm_call_errhandler(comm, code);
    return code;
}

int gs_raise(MPI_Comm comm, int code, const char *format, ...) {
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    detail = text;
    gs_raise_code(comm, code);
    detail = NULL;
    return code;
}

static int refusal_code(void) {
    const char *function = current_function();
    int code = (int)(intptr_t)gs_map_get(&refusal_codes, GS_KEY(function));
    if (code) return code;
    GS_MUST(native.Add_error_code(MPI_ERR_UNSUPPORTED_OPERATION, &code));
    gs_map_put(&refusal_codes, GS_KEY(function), (void *)(intptr_t)code);
    gs_map_put(&refusal_names, GS_KEY(code), (void *)function);
    return code;
}

/* A program that asked for error codes may still ignore them, so each name is also printed once. */
static int warn_once(int code) {
    static gs_map warned;
    if (gs_map_get(&warned, GS_KEY(code))) return code;
    gs_map_put(&warned, GS_KEY(code), &warned);
    fprintf(stderr, "gridspan: rank %d: %s is not supported across sites and returned an error\n",
            gs_grid.endpoint, current_function());
    return code;
}

int gs_refuse(MPI_Comm comm) { return warn_once(gs_raise_code(comm, refusal_code())); }

int gs_refuse_on_window(MPI_Win window) {
    int code = warn_once(refusal_code());
    native.Win_call_errhandler(window, code);
    return code;
}

int gs_Error_string(int code, char *text, int *length) {
    if (gs_threads) gs_lock();
    const char *function = gs_map_get(&refusal_names, GS_KEY(code));
    if (gs_threads) gs_unlock();
    if (!function) return native.Error_string(code, text, length);
    *length = snprintf(text, MPI_MAX_ERROR_STRING,
                       "MPI_ERR_UNSUPPORTED_OPERATION: gridspan does not support %s across sites",
                       function);
    return MPI_SUCCESS;
}

int gs_Comm_create_errhandler(MPI_Comm_errhandler_function *function, MPI_Errhandler *handler) {
    if (!gs_intercepting() || !function) return native.Comm_create_errhandler(function, handler);
    gs_enter("MPI_Comm_create_errhandler");
    int error = native.Comm_create_errhandler(call_user_function, handler);
    if (!error) gs_map_put(&user_functions, GS_KEY(*handler), (void *)function);
    return gs_leave(error);
}

int gs_Comm_set_errhandler(MPI_Comm comm, MPI_Errhandler handler) {
    return native.Comm_set_errhandler(comm, handler == MPI_ERRORS_ARE_FATAL ? report : handler);
}

int gs_Comm_get_errhandler(MPI_Comm comm, MPI_Errhandler *handler) {
    int error = native.Comm_get_errhandler(comm, handler);
    if (error || *handler != report) return error;
    native.Errhandler_free(handler);
    return native.Comm_get_errhandler(holds_fatal, handler);
}

int gs_Errhandler_set(MPI_Comm comm, MPI_Errhandler handler) {
    return gs_Comm_set_errhandler(comm, handler);
}

int gs_Errhandler_get(MPI_Comm comm, MPI_Errhandler *handler) {
    return gs_Comm_get_errhandler(comm, handler);
}
