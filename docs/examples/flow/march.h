/* Explicit time steps. One step costs a reduction over all ranks and two exchanges of the halo. */
#ifndef MARCH_H
#define MARCH_H

#include "block.h"

#include <stdint.h>

typedef struct {
    int64_t step;
    double time;
} moment;

/* Collective: the longest step that is stable everywhere, or 0 if the density or pressure of some
 * cell is not positive. */
double march_stable_step(const block *b);

/* Collective: sweeps along both axes. Their order and the predictor's side change from step to
 * step, which keeps second order in time and favours no direction. */
void march_step(block *b, moment *now, double dt);

#endif
