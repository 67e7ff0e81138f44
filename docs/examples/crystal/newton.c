#include "newton.h"

#include "minres.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_HALVINGS = 30 };
static const double SUFFICIENT_DECREASE = 1e-4, LOOSEST_SOLVE = 0.1;
/* Near the minimum a good step changes the energy by less than its round-off. */
static const double ENERGY_NOISE = 1e-13;

typedef struct {
    const slab *grid;
    const material *m;
    double *q, *gradient;
    double *correction; /* to be subtracted from q */
    newton_progress progress;
} solver;

static void hessian_times(void *context, double *vector, double *product) {
    const solver *s = context;
    slab_exchange(s->grid, vector);
    energy_hessian_times(s->grid, s->m, s->q, vector, product);
}

static double integral(const slab *grid, const double *a, const double *b) {
    return slab_dot(grid, a, b) * pow(grid->spacing, 3);
}

static void find_gradient(solver *s) {
    energy_gradient(s->grid, s->m, s->q, s->gradient);
    s->progress.residual = sqrt(integral(s->grid, s->gradient, s->gradient));
}

/* The halo planes move too, so a trial needs no exchange. */
static void move(solver *s, double length) {
    size_t end = s->grid->end + s->grid->begin;
    for (size_t i = 0; i < end; i++) s->q[i] -= length * s->correction[i];
}

/* After a whole step: doubles it for as long as the energy falls. */
static void lengthen(solver *s) {
    for (double length = 1;; length *= 2) {
        move(s, length);
        double reached = energy(s->grid, s->m, s->q);
        if (!(reached < s->progress.energy)) {
            move(s, -length);
            return;
        }
        s->progress.energy = reached;
    }
}

/* Armijo's rule. Returns whether it found a step. Where the Hessian is indefinite, the length of
 * the correction means little. */
static bool search_line(solver *s, bool indefinite) {
    slab_exchange(s->grid, s->correction);
    double slope = integral(s->grid, s->gradient, s->correction), length = 1;
    double ceiling = s->progress.energy + ENERGY_NOISE * (1 + fabs(s->progress.energy));
    move(s, length);
    for (int i = 0; i < MOST_HALVINGS; i++) {
        double reached = energy(s->grid, s->m, s->q);
        if (reached <= ceiling - SUFFICIENT_DECREASE * length * slope) {
            s->progress.energy = reached;
            if (indefinite && i == 0) lengthen(s);
            return true;
        }
        length /= 2;
        move(s, -length);
    }
    move(s, -length);
    return false;
}

newton_progress newton_minimise(const slab *grid, const material *m, const newton_limits *limits,
                                double *q, void (*observe)(const newton_progress *)) {
    solver s = {grid, m, q, slab_field(grid), slab_field(grid), {.energy = energy(grid, m, q)}};
    newton_progress *now = &s.progress;
    find_gradient(&s);
    observe(now);
    while (now->steps < limits->most_steps && now->residual > limits->tolerance) {
        /* This gives convergence of order 1.5, and spares the last step needless digits. */
        double accuracy = fmax(sqrt(now->residual), limits->tolerance / now->residual / 2);
        minres_system system = {hessian_times, &s, fmin(LOOSEST_SOLVE, accuracy),
                                limits->most_iterations};
        minres_outcome outcome = minres(grid, &system, s.gradient, s.correction);
        now->iterations += outcome.iterations;
        if (!search_line(&s, outcome.indefinite)) break;
        now->steps++;
        find_gradient(&s);
        observe(now);
    }
    free(s.gradient), free(s.correction);
    return *now;
}
