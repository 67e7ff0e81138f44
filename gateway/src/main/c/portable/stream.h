/* link/stream.h over the host's imports. */
#pragma once

#include "link/stream.h"

/* Sleeps until the monotonic clock shows this time, and keeps what arrives meanwhile. */
void gs_stream_pause(double until_ms);
