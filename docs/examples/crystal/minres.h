/* Paige and Saunders's MINRES, for a symmetric matrix that is known only by its products. An
 * iteration costs one product and two sums over all ranks. */
#ifndef MINRES_H
#define MINRES_H

#include "slab.h"

#include <stdbool.h>

typedef struct {
    /* May update the halo planes of the vector. */
    void (*times)(void *context, double *vector, double *product);
    void *context;
    double tolerance; /* of the residual, relative to the right side */
    int most_iterations;
} minres_system;

typedef struct {
    int iterations;
    bool indefinite;
} minres_outcome;

/* Collective: approximates the x with Ax = b, where b is not zero. It stops early if A turns out
 * not to be positive definite, since x could then lead to a saddle point. Thus x.b is positive. */
minres_outcome minres(const slab *grid, const minres_system *system, const double *b, double *x);

#endif
