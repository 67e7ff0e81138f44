/* A flat plate at y = 0 that begins at x = 0, with a cavity three times as long as deep. The depth
 * is the unit of length. Cells are smallest at the walls and across the cavity's mouth. */
#ifndef CAVITY_H
#define CAVITY_H

#include "block.h"

typedef struct {
    int size; /* cells along each axis, solid ones included */
    double mach;
    double reynolds; /* by the cavity's depth */
} cavity_setup;

static const cavity_setup CAVITY_LEAST = {16, 1.1, 10}, CAVITY_MOST = {16384, 3, 1e6};

domain cavity_domain(const cavity_setup *setup);

/* The stream above the plate, and gas at rest below it. */
void cavity_fill(block *b);

/* Collective: the pressure's force on the end walls, over the stream's dynamic pressure. */
double cavity_drag(const block *b);

#endif
