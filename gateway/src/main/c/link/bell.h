/* Lets a rank wake another on its node. The site's MPI wakes nobody, so without this a rank could
 * not sleep through a collective's wait for the wide area, and would take the gateway's core. */
#pragma once

#include <stdbool.h>

/* Every rank of the site must have hung its bell before any of them tries the others'. */
void gs_bell_hang(void);
void gs_bells_try(void);
void gs_bell_close(void);

/* Whether every rank of the site can wake every other. */
extern bool gs_bells_work;

void gs_bell_ring(int endpoint);

/* Sleeps until a frame arrives or the bell rings, for at most this long. True if it has rung. */
bool gs_bell_sleep(long nanoseconds);
