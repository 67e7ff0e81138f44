/* One direction of the split Navier-Stokes equations, in finite volumes. The predictor takes a
 * face's convective flux from the cell on one side, and the corrector from the predicted cell on
 * the other. Viscous fluxes are centred; the viscosity and derivatives across the line stay as they
 * were at the start of the sweep. A new state depends on two cells each way. */
#ifndef MACCORMACK_H
#define MACCORMACK_H

#include "block.h"

/* Advances the block's cells along one axis. It needs a current halo, and leaves a stale one. */
void maccormack_sweep(block *b, int axis, double dt, bool predict_forwards);

#endif
