/* The Landau-de Gennes free energy of a nematic, and its first two derivatives. Its density is
 *
 *     L1/2 Qab,c Qab,c + L2/2 Qab,b Qac,c + L3/2 Qab,c Qac,b
 *         + A/2 tr Q^2 - B/3 tr Q^3 + C/4 (tr Q^2)^2.
 *
 * Q is trilinear in each cell of the grid, and the integral takes the cell's corners. The exact
 * derivative of that sum is the Euler-Lagrange equation in centred differences, so the Hessian is
 * symmetric. All fields that are passed in need current halo planes. */
#ifndef ENERGY_H
#define ENERGY_H

#include "slab.h"

typedef struct {
    double l1, l2, l3, a, b, c;
} material;

/* In units where the nematic melts at temperature 1, and the liquid cannot be cooled below 0. */
material material_at(double temperature);

/* The order s for which s (nn - I/3) has the least energy, far from walls and defects. */
double material_order(const material *m);

/* Collective. */
double energy(const slab *grid, const material *m, const double *q);

/* The derivative by each unknown, divided by a cell's volume. */
void energy_gradient(const slab *grid, const material *m, const double *q, double *gradient);

/* The derivative of that gradient in a direction. No matrix is stored. */
void energy_hessian_times(const slab *grid, const material *m, const double *q,
                          const double *direction, double *product);

#endif
