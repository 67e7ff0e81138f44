#include "minres.h"

#include <math.h>
#include <stdlib.h>

static void swap(double **a, double **b) {
    double *kept = *a;
    *a = *b;
    *b = kept;
}

minres_outcome minres(const slab *grid, const minres_system *system, const double *b, double *x) {
    size_t begin = grid->begin, end = grid->end;
    /* The last two Lanczos vectors and the next, and the last two directions in which x moved. */
    double *v = slab_field(grid), *v_old = slab_field(grid), *v_new = slab_field(grid);
    double *d = slab_field(grid), *d_old = slab_field(grid);
    double norm = sqrt(slab_dot(grid, b, b));
    for (size_t i = begin; i < end; i++) v[i] = b[i] / norm, x[i] = 0;

    /* Reflections keep the tridiagonal matrix of Lanczos triangular; this is the last one. */
    double cosine = -1, sine = 0;
    double beta = 0, delta = 0, epsilon = 0, residual = norm;
    minres_outcome outcome = {0};
    while (outcome.iterations < system->most_iterations && residual > system->tolerance * norm) {
        outcome.iterations++;
        system->times(system->context, v, v_new);
        for (size_t i = begin; i < end; i++) v_new[i] -= beta * v_old[i];
        double alpha = slab_dot(grid, v, v_new);
        double above = cosine * delta + sine * alpha, diagonal = sine * delta - cosine * alpha;
        /* The residual r has r.Ar = -cosine * diagonal * r.r. */
        outcome.indefinite = cosine * diagonal >= 0;
        if (outcome.indefinite) break;

        for (size_t i = begin; i < end; i++) v_new[i] -= alpha * v[i];
        beta = sqrt(slab_dot(grid, v_new, v_new));
        double two_above = epsilon, pivot = hypot(diagonal, beta);
        epsilon = sine * beta, delta = -cosine * beta;
        cosine = diagonal / pivot, sine = beta / pivot;
        double length = cosine * residual, per_pivot = 1 / pivot,
               per_beta = beta > 0 ? 1 / beta : 0;
        residual *= sine;
        for (size_t i = begin; i < end; i++) {
            d_old[i] = (v[i] - above * d[i] - two_above * d_old[i]) * per_pivot;
            x[i] += length * d_old[i];
            v_new[i] *= per_beta;
        }
        swap(&d, &d_old);
        swap(&v_old, &v);
        swap(&v, &v_new);
    }
    if (outcome.indefinite && outcome.iterations == 1) {
        for (size_t i = begin; i < end; i++) x[i] = b[i];
    }
    free(v), free(v_old), free(v_new), free(d), free(d_old);
    return outcome;
}
