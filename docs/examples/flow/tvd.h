/* Yee's symmetric TVD term for MacCormack's corrector. The jump at a face is split into Roe's four
 * waves. Each is damped as an upwind scheme would, but only by the part of its strength that the
 * two neighbouring faces do not share. So smooth flow keeps second order, and shocks do not ring.
 */
#ifndef TVD_H
#define TVD_H

#include "gas.h"

typedef struct {
    double u, v, sound, enthalpy; /* Roe's means */
    double strength[VARIABLES];   /* of sound backwards, entropy, shear, and sound forwards */
} waves;

waves tvd_waves(const primitive *left, const primitive *right);

/* What to add to the flux along X at a face, whose waves lie between its neighbours' in memory.
 * The ratio is the time step over the distance between the two cells. */
state tvd_flux(const waves *face, double ratio);

#endif
