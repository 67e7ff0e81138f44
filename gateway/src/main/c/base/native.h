/* The functions of the site's own MPI, which this library's symbols hide. */
#pragma once

#include "base/site_mpi.h"

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
typedef struct {
#define GS_NATIVE(member, symbol) __typeof__(symbol) *member;
#include "generated/native_functions.h"
#undef GS_NATIVE
} gs_native_functions;
#pragma GCC diagnostic pop

extern gs_native_functions native;

/* The form of a function that takes any count which this MPI lets a program give. */
#if MPI_VERSION >= 4
#define GS_LARGE(name) native.name##_c
#else
#define GS_LARGE(name) native.name
#endif

/* Fills `native` on first use; for code that may run before MPI_Init. */
const gs_native_functions *gs_native(void);

/* The path of a second MPI library in this process, or NULL. Sets *ours to the path of the one
 * that this library was compiled for. */
const char *gs_native_rival(const char **ours);
