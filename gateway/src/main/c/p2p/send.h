/* Starting a program's send on any communicator. */
#pragma once

#include "data/data.h"

/* A standard send of bytes that gs_pack wrote from data of this type. */
int gs_isend_packed(const char *bytes, int64_t count, gs_element element, int destination, int tag,
                    MPI_Comm handle, MPI_Request *started);
