/* Draws two sections through the cube's centre: across the y axis and across the x axis. Dashes
 * show the molecules' mean direction, and the colour darkens where they lose their order. */
#ifndef SECTIONS_H
#define SECTIONS_H

#include "energy.h"

#include <stdbool.h>

/* Collective. Rank 0 writes the file, and returns whether it could. */
bool draw_sections(const slab *grid, const material *m, const double *q, const char *name);

#endif
