/* Failures that a rank cannot go on from, and the allocators that rely on them. */
#pragma once

#include <stdlib.h>

#define GS_PRINTF(at) __attribute__((format(printf, at, at + 1)))
#define GS_MIN(a, b) ((a) < (b) ? (a) : (b))
#define GS_MAX(a, b) ((a) > (b) ? (a) : (b))

/* Ends the whole job with this exit status. The gateway adds the site and rank to the cause. */
_Noreturn void gs_die(int status, const char *format, ...) GS_PRINTF(2);

/* For calls into the site's MPI whose arguments are this library's own. */
#define GS_MUST(call) gs_must(call, #call)
void gs_must(int error, const char *call);

void *gs_alloc(size_t bytes);
void *gs_zeroed(size_t count, size_t size);
void *gs_resize(void *memory, size_t count, size_t size);
