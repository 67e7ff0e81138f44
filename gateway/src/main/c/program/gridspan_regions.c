/* Marked regions, for C and for Fortran. Only a recorded rank has the function that notes them. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* for RTLD_DEFAULT */
#endif
#include "gridspan.h"

#ifdef GRIDSPAN_PORTABLE

void gridspan_region_begin(const char *name) { (void)name; }

void gridspan_region_end(const char *name) { (void)name; }

#else

#include <dlfcn.h>

static void (*note)(int begins, const char *name, size_t most_bytes);

/* Before main, so that threads need no lock. */
__attribute__((constructor(101))) static void find_recorder(void) {
    *(void **)&note = dlsym(RTLD_DEFAULT, "gridspan_mark_1");
}

void gridspan_region_begin(const char *name) {
    if (note && name) note(1, name, (size_t)-1);
}

void gridspan_region_end(const char *name) {
    if (note && name) note(0, name, (size_t)-1);
}

/* Fortran pads a name with blanks. Older compilers pass its length as an int. */
static void note_padded(int begins, const char *name, int length) {
    if (!note) return;
    while (length > 0 && name[length - 1] == ' ') length--;
    note(begins, name, (size_t)length);
}

void gridspan_region_begin_(const char *name, int length) { note_padded(1, name, length); }

void gridspan_region_end_(const char *name, int length) { note_padded(0, name, length); }

#endif
