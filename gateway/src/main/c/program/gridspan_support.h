/* Memory and fatal errors for the sources in this folder. This header needs no MPI. */
#pragma once

#include <stddef.h>

/* Prints one line and aborts the job. A portable node can only end itself. */
_Noreturn void gridspan_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Zeroed, and never NULL. */
void *gridspan_allocate(size_t count, size_t size);

/* Makes an array of `*room` items hold at least `count`. New items are zeroed. */
void *gridspan_grow(void *items, int *room, int count, size_t size);
