/* Probes and matched probes. */
#pragma once

#include <stdbool.h>

#include "base/native.h"

/* Whether a matched probe on a spanning communicator gave this handle. */
bool gs_probed_message(const MPI_Message *handle);
