/* The device: a cube whose faces hold the molecules pointing at its centre. No smooth field of
 * directions continues that inwards, so a defect must form. */
#ifndef ANCHORING_H
#define ANCHORING_H

#include "energy.h"

/* The anchoring on the faces and a first guess inside, halo planes included. The caller frees it.
 */
double *anchored_field(const slab *grid, const material *m);

#endif
