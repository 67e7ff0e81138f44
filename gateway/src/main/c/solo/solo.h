/* solo: what libgridspan asks of a site's MPI, for a site of one rank. Every communicator and group
 * has libgridspan's side table there, so solo carries no message and runs no collective.
 *
 * Every unit of the module starts with this header. solo_NAME has the parameters of MPI_NAME. */
#pragma once

#include <mpi.h>

#include "generated/solo_functions.h"

/* libgridspan's sources name these, but no program can. */
typedef struct solo_window_handle *MPI_Win;
typedef struct solo_file_handle *MPI_File;
#define MPI_LONG_DOUBLE ((MPI_Datatype)-1)
#define MPI_LONG_DOUBLE_INT MPI_LONG_DOUBLE
#define MPI_C_LONG_DOUBLE_COMPLEX MPI_LONG_DOUBLE
#define MPI_CXX_LONG_DOUBLE_COMPLEX MPI_LONG_DOUBLE

/* For libgridspan alone; solo/native_functions.h says what they stand for. */
int solo_packed_size(MPI_Datatype type, MPI_Count *size);
int solo_reduce(const void *input, void *inout, int count, MPI_Datatype type, MPI_Op op);
int solo_set_packed_bytes(MPI_Status *status, MPI_Datatype byte, MPI_Count bytes);
int solo_set_cancelled(MPI_Status *status, int flag);
int solo_inactive_request(void *buffer, int count, MPI_Datatype type, int from, int tag,
                          MPI_Comm comm, MPI_Request *request);
int solo_unreachable(const void *first, ...);
