/* What the module's generated entry points call. */
#pragma once

#include "api/handwritten.h"
#include "base/errors.h"
#include "coll/schedule.h"
#include "comm/comm.h"
#include "solo/comm.h"

/* gs_enter for a function that may be called only between MPI_Init and MPI_Finalize. */
void gs_enter_running(const char *function);
