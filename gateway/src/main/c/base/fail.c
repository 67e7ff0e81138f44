#include "base/fail.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/native.h"
#include "link/link.h"

_Noreturn void gs_die(int status, const char *format, ...) {
    char cause[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    fflush(NULL);
    if (!gs_link_abort(status, cause)) fprintf(stderr, "gridspan: %s\n", cause);
    _Exit(status);
}

void gs_must(int error, const char *call) {
    if (error == MPI_SUCCESS) return;
    char text[MPI_MAX_ERROR_STRING] = "";
    int length;
    native.Error_string(error, text, &length);
    gs_die(1, "the site's MPI failed in %s: %s", call, text);
}

static void *checked(void *memory, size_t bytes) {
    if (!memory) gs_die(1, "out of memory: libgridspan could not allocate %zu bytes", bytes);
    return memory;
}

void *gs_alloc(size_t bytes) { return checked(malloc(GS_MAX(bytes, 1)), bytes); }

void *gs_zeroed(size_t count, size_t size) {
    return checked(calloc(GS_MAX(count, 1), size), count * size);
}

void *gs_resize(void *memory, size_t count, size_t size) {
    return checked(realloc(memory, GS_MAX(count * size, 1)), count * size);
}
