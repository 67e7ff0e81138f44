/* Error handlers. One lives while the program or a communicator holds it. */
#pragma once

void solo_handler_retain(MPI_Errhandler handler);
void solo_handler_release(MPI_Errhandler handler);
