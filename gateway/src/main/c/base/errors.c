/* Handlers stay in the site's MPI, so that they are inherited and freed as usual. Two kinds are
 * swapped for functions of this file: MPI_ERRORS_ARE_FATAL, so that the cause reaches the gateway,
 * and the program's own, so that they can be muted. */
#include "base/errors.h"

#include <stdarg.h>
#include <stdio.h>

#include "api/handwritten.h"
#include "base/grid.h"

GS_THREAD_LOCAL bool gs_errors_muted;
static GS_THREAD_LOCAL const char *detail;
static GS_THREAD_LOCAL bool is_mild;
int gs_lost_error = -1;

/* Asking a communicator is the only portable way to a counted reference to a predefined handler. */
static MPI_Comm holds_fatal;
static MPI_Errhandler report;

/* The codes of refused functions. Their texts are kept here, since MPICH 4 garbles that of a code
 * added to a predefined class. The list only grows, so handlers can read it without the lock. */
typedef struct refusal {
    const struct refusal *next;
    const char *function;
    int code;
} refusal;

static _Atomic(const refusal *) refusals;

static const char *refused_function(int code) {
    const refusal *known = refusals;
    while (known && known->code != code) known = known->next;
    return known ? known->function : NULL;
}

static const char *current_function(void) { return gs_function ? gs_function : "an MPI call"; }

void gs_die_of_error(int code, int class, const char *function, const char *why) {
    char text[MPI_MAX_ERROR_STRING] = "";
    int length, status = class > 0 && class < 126 ? class : 1;
    gs_Error_string(code, text, &length);
    if (!function) gs_die(status, "%s", text);
    if (why) gs_die(status, "%s failed: %s (%s)", function, why, text);
    gs_die(status, "%s failed: %s", function, text);
}

static void end_job(MPI_Comm *comm, int *code, ...) {
    (void)comm;
    if (gs_errors_muted || is_mild) return;
    int class = 1;
    native.Error_class(*code, &class);
    gs_die_of_error(*code, class, refused_function(*code) ? NULL : current_function(), detail);
}

/* MPICH calls a handler with its own lock held, so a handler can ask it nothing, not even which
 * handler it is. Each of the program's functions therefore gets a relay of its own. */
#define EACH_RELAY(X)                                                                              \
    X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15)
#define DEFINE_RELAY(index)                                                                        \
    static void relay_##index(MPI_Comm *comm, int *code, ...) { relay(index, comm, code); }
#define NAME_RELAY(index) relay_##index,
enum { RELAYS = 16 };

static MPI_Comm_errhandler_function *user_functions[RELAYS];

static void relay(int index, MPI_Comm *comm, int *code) {
    if (gs_errors_muted) return;
    const char *function = gs_function;
    /* The program's function may never return. */
    detail = NULL;
    is_mild = false;
    user_functions[index](comm, code, function, NULL);
    gs_function = function;
}

EACH_RELAY(DEFINE_RELAY)

/* Functions beyond the last relay are not muted, and may hear of a truncation twice. */
static MPI_Comm_errhandler_function *relay_for(MPI_Comm_errhandler_function *function) {
    static MPI_Comm_errhandler_function *const relays[] = {EACH_RELAY(NAME_RELAY)};
    for (int i = 0; i < RELAYS; i++) {
        if (!user_functions[i]) user_functions[i] = function;
        if (user_functions[i] == function) return relays[i];
    }
    return function;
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

int gs_raise_mildly(MPI_Comm comm, int code) {
    is_mild = true;
    gs_raise_code(comm, code);
    is_mild = false;
    return code;
}

void gs_errors_add_lost_class(void) {
    GS_MUST(native.Add_error_class(&gs_lost_error));
    GS_MUST(native.Add_error_string(
        gs_lost_error, gs_grid.separate ? "GRIDSPAN_ERR_LOST: another world is gone"
                                        : "GRIDSPAN_ERR_LOST: a portable rank is gone"));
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

static int refusal_code(bool *is_new) {
    const refusal *known = refusals;
    while (known && known->function != current_function()) known = known->next;
    if (!(*is_new = !known)) return known->code;
    refusal *added = gs_alloc(sizeof *added);
    *added = (refusal){.next = refusals, .function = current_function()};
    GS_MUST(native.Add_error_code(MPI_ERR_UNSUPPORTED_OPERATION, &added->code));
    refusals = added;
    return added->code;
}

/* A program that asked for error codes may still ignore them, so each name is also printed once. */
static int warn(int code, bool is_new) {
    if (is_new)
        fprintf(stderr,
                "gridspan: rank %d: %s is not supported across sites and returned an error\n",
                gs_world_rank_of(gs_grid.endpoint), refused_function(code));
    return code;
}

int gs_refuse(MPI_Comm comm) {
    bool is_new;
    int code = gs_raise_code(comm, refusal_code(&is_new));
    return warn(code, is_new);
}

int gs_refuse_on_window(MPI_Win window) {
    bool is_new;
    int code = refusal_code(&is_new);
    native.Win_call_errhandler(window, warn(code, is_new));
    return code;
}

/* Open MPI does not take a class that was added for a code of that class. */
int gs_Error_class(int code, int *class) {
    if (code < 0 || code != gs_lost_error || !class) return native.Error_class(code, class);
    *class = code;
    return MPI_SUCCESS;
}

int gs_Error_string(int code, char *text, int *length) {
    const char *function = refused_function(code);
    if (!function) return native.Error_string(code, text, length);
    *length = snprintf(text, MPI_MAX_ERROR_STRING,
                       "MPI_ERR_UNSUPPORTED_OPERATION: gridspan does not support %s across sites",
                       function);
    return MPI_SUCCESS;
}

int gs_Comm_create_errhandler(MPI_Comm_errhandler_function *function, MPI_Errhandler *handler) {
    if (!gs_intercepting() || !function) return native.Comm_create_errhandler(function, handler);
    gs_enter("MPI_Comm_create_errhandler");
    return gs_leave(native.Comm_create_errhandler(relay_for(function), handler));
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
