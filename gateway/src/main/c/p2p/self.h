/* A rank's messages to itself on a spanning communicator. They stay out of the site's MPI, because
 * the local part may have one rank, and MPICH treats such a communicator unlike the program's: it
 * buffers nothing there, and loses a send whose request is freed. */
#pragma once

#include "p2p/request.h"

void gs_self_send(gs_request *send);
