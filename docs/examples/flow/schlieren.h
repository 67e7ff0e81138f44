/* Draws the flow: the Mach number as colour, darkened where the density changes fast, as in a
 * schlieren photograph, with streamlines on top. */
#ifndef SCHLIEREN_H
#define SCHLIEREN_H

#include "block.h"

/* Collective. Rank 0 writes the file, and returns whether it could. */
bool draw_flow(const block *b, const char *name);

#endif
