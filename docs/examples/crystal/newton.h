/* Newton's method for the Euler-Lagrange equations. Each step solves its linear system only as
 * well as the residual warrants, and is shortened until the energy falls. */
#ifndef NEWTON_H
#define NEWTON_H

#include "energy.h"

typedef struct {
    int most_steps;
    int most_iterations; /* of MINRES, in one step */
    double tolerance;    /* of the residual */
} newton_limits;

typedef struct {
    int steps;
    long iterations;
    double energy;
    double residual; /* the gradient's L2 norm over the cube */
} newton_progress;

/* Collective: improves q, whose halo planes are and stay current. It ends at a limit, or when no
 * step lowers the energy. The observer sees the start and each step. */
newton_progress newton_minimise(const slab *grid, const material *m, const newton_limits *limits,
                                double *q, void (*observe)(const newton_progress *));

#endif
