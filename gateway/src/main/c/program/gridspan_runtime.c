#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* for RTLD_DEFAULT */
#endif
#include "gridspan_runtime.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "gridspan_support.h"

#ifdef GRIDSPAN_PORTABLE

static const gridspan_library *find(void) { return gridspan_library_1(); }

#else

#include <dlfcn.h>
#include <time.h>

static int update_fixed(MPI_Comm *comm, gridspan_members *members) {
    static int *ids, room;
    int size, error = MPI_Comm_size(*comm, &size);
    if (error || !members) return error;
    if (size > room) {
        ids = gridspan_grow(ids, &room, size, sizeof *ids);
        for (int i = 0; i < room; i++) ids[i] = i;
    }
    *members = (gridspan_members){.fixed = size, .ids = ids};
    return MPI_SUCCESS;
}

static bool is_never_due(void) { return false; }

static void sleep_for(double seconds) {
    time_t whole = (time_t)seconds;
    nanosleep(&(struct timespec){whole, (long)((seconds - (double)whole) * 1e9)}, NULL);
}

static void show_nothing(int done) { (void)done; }

static const gridspan_library *find(void) {
    static gridspan_library fixed_only = {
        update_fixed, update_fixed, is_never_due, sleep_for, show_nothing, 0, false};
    const gridspan_library *(*entry)(void);
    *(void **)&entry = dlsym(RTLD_DEFAULT, "gridspan_library_1");
    const gridspan_library *library = entry ? entry() : NULL;
    if (library) return library;
    /* A class of its own, which no call will ever return. */
    if (MPI_Add_error_class(&fixed_only.lost_class)) fixed_only.lost_class = -1;
    return &fixed_only;
}

#endif

const gridspan_library *gridspan_runtime(void) {
    static const gridspan_library *found;
    if (found) return found;
    int started;
    MPI_Initialized(&started);
    if (!started) gridspan_fail("call MPI_Init before anything from gridspan.h");
    return found = find();
}

int gridspan_update(MPI_Comm *comm, gridspan_members *members) {
    if (!comm) gridspan_fail("gridspan_update needs the address of a communicator, but got NULL");
    return gridspan_runtime()->update(comm, members);
}

int gridspan_err_lost(void) { return gridspan_runtime()->lost_class; }

void gridspan_fail(const char *format, ...) {
    char text[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    fprintf(stderr, "gridspan: %s\n", text);
    int started;
    MPI_Initialized(&started);
    if (started) MPI_Abort(MPI_COMM_WORLD, 1);
    exit(1);
}
