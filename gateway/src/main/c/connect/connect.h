/* Ports and names, which the gateways serve. */
#pragma once

#include "link/frame.h"

/* Reads the body of a frame on the port channel, or of a control frame that follows WELCOME. */
void gs_connect_on_frame(const gs_frame *frame);
