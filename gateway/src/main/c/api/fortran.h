/* Fortran's bindings call the C functions, and so span sites by themselves. The files fortran_*.c
 * stand in for the few that go around those, or that look inside a native handle. */
#pragma once

#include "api/entry_points.h"

/* The MPI's own procedure of this name. It is looked up once, and `kept`. */
void *gs_fortran_original(_Atomic(void *) *kept, const char *symbol);

#define GS_ORIGINAL(symbol, kept) ((__typeof__(symbol) *)gs_fortran_original(kept, #symbol))

/* Open MPI's `use mpi_f08` calls ompi_NAME_f or pmpi_NAME_, and the older bindings the others. */
#define GS_ALIAS(alias_, target) GS_EXPORT __typeof__(target) alias_ __attribute__((alias(#target)))
#define GS_OPEN_MPI_NAMES(name)                                                                    \
    GS_ALIAS(name##_, o##name##_f);                                                                \
    GS_ALIAS(name##__, o##name##_f);                                                               \
    GS_ALIAS(p##name##_, o##name##_f);                                                             \
    GS_ALIAS(p##name##__, o##name##_f)
