/* MPI-4's calls for test programs that must also build with an older MPI at another site. */
#ifndef NEWER_CALLS_H
#define NEWER_CALLS_H

#include <mpi.h>

#if MPI_VERSION >= 4
#define LARGE(name) MPI_##name##_c
typedef MPI_Count large_count;
typedef MPI_Aint large_offset;
#else
#define LARGE(name) MPI_##name
typedef int large_count;
typedef int large_offset;
#endif

#if defined(OPEN_MPI) && OMPI_MAJOR_VERSION < 5
#include <mpi-ext.h>
#define PERSISTENT(name) MPIX_##name##_init
#else
#define PERSISTENT(name) MPI_##name##_init
#define HAS_ISENDRECV
#endif

#endif
