/* The liquid-crystal example's energy, derivatives and solvers, on any number of ranks. */
#include "assertions.h"

#include "anchoring.h"
#include "minres.h"
#include "newton.h"

#include <math.h>

#define CHECK_NEAR(found, expected, within) CHECK(fabs((found) - (expected)) <= (within))

enum { SIZE = 6 };
static const material UNEVEN = {.l1 = 0.011, .l2 = 0.023, .l3 = 0.005, .a = -0.7, .b = 3, .c = 2};

/* The five-point difference, which is exact for the energy, as that is a quartic. */
static const double OFFSETS[] = {-2, -1, 1, 2}, WEIGHTS[] = {1, -8, 8, -1}, STEP = 0.1;

static size_t length_of(const slab *grid) { return grid->begin + grid->end; }

static double coordinate(const slab *grid, size_t i, int axis) {
    return (int)((ptrdiff_t)i / grid->stride[axis] % grid->size) + (axis == 2 ? grid->base : 0);
}

static int is_unknown(const slab *grid, size_t i) {
    int inside = 1;
    for (int axis = 0; axis < 3; axis++)
        inside &= (int)coordinate(grid, i, axis) % (grid->size - 1) != 0;
    return inside;
}

/* The same whatever the number of ranks, halo planes included. */
static double *noise(const slab *grid, uint64_t seed, int on_faces) {
    double *field = slab_field(grid);
    for (size_t i = 0; i < length_of(grid); i++) {
        uint64_t bits = scramble(scramble(seed) + i + (size_t)grid->base * grid->begin);
        field[i] = on_faces || is_unknown(grid, i) ? (double)(bits >> 11) / 0x1p52 - 1 : 0;
    }
    return field;
}

static void add(const slab *grid, double *to, double factor, const double *field) {
    for (size_t i = 0; i < length_of(grid); i++) to[i] += factor * field[i];
}

static void energy_has_its_closed_forms(const slab *grid) {
    double *q = slab_field(grid), s = 1.3;
    for (size_t i = 0; i < length_of(grid); i += UNKNOWNS) q[i] = 2 * s / 3, q[i + 3] = -s / 3;
    const material *m = &UNEVEN;
    CHECK_NEAR(energy(grid, m, q), s * s * (m->a / 3 - 2 * m->b * s / 27 + m->c * s * s / 9),
               1e-13);

    /* Qxx = -Qzz = x and Qxy = y. */
    for (size_t i = 0; i < length_of(grid); i += UNKNOWNS) {
        q[i] = coordinate(grid, i, 0) * grid->spacing;
        q[i + 1] = coordinate(grid, i, 1) * grid->spacing;
        q[i + 3] = 0;
    }
    material elastic = {.l1 = m->l1, .l2 = m->l2, .l3 = m->l3};
    CHECK_NEAR(energy(grid, &elastic, q), 2 * m->l1 + 2 * m->l2 + m->l3, 1e-14);
    free(q);
}

static void gradient_matches_differences_at_every_unknown(const slab *grid) {
    double *q = noise(grid, 1, 1), *gradient = slab_field(grid), *unit = slab_field(grid);
    energy_gradient(grid, &UNEVEN, q, gradient);
    int checked = 0;
    for (size_t global = 0; global < grid->begin * SIZE; global++) {
        size_t i = global - (size_t)grid->base * grid->begin;
        if (i < length_of(grid)) unit[i] = is_unknown(grid, i);
        if (slab_dot(grid, unit, unit) == 0) continue;
        double slope = 0;
        for (int k = 0; k < COUNT_OF(OFFSETS); k++) {
            add(grid, q, OFFSETS[k] * STEP, unit);
            slope += WEIGHTS[k] * energy(grid, &UNEVEN, q) / (12 * STEP);
            add(grid, q, -OFFSETS[k] * STEP, unit);
        }
        CHECK_NEAR(slab_dot(grid, gradient, unit), slope / pow(grid->spacing, 3), 1e-9);
        if (i < length_of(grid)) unit[i] = 0;
        checked++;
    }
    CHECK_EQ(checked, UNKNOWNS * (SIZE - 2) * (SIZE - 2) * (SIZE - 2));
    free(q), free(gradient), free(unit);
}

static void hessian_matches_differences_and_is_symmetric(const slab *grid) {
    double *q = noise(grid, 2, 1), *u = noise(grid, 3, 0), *v = noise(grid, 4, 0);
    double *hu = slab_field(grid), *hv = slab_field(grid), *gradient = slab_field(grid);
    energy_hessian_times(grid, &UNEVEN, q, u, hu);
    energy_hessian_times(grid, &UNEVEN, q, v, hv);
    CHECK(slab_dot(grid, hv, hv) > 1);
    CHECK_NEAR(slab_dot(grid, v, hu), slab_dot(grid, u, hv), 1e-10);
    for (int k = 0; k < COUNT_OF(OFFSETS); k++) {
        add(grid, q, OFFSETS[k] * STEP, v);
        energy_gradient(grid, &UNEVEN, q, gradient);
        add(grid, hv, -WEIGHTS[k] / (12 * STEP), gradient);
        add(grid, q, -OFFSETS[k] * STEP, v);
    }
    CHECK_NEAR(sqrt(slab_dot(grid, hv, hv)), 0, 1e-10);
    free(q), free(u), free(v), free(hu), free(hv), free(gradient);
}

typedef struct {
    const slab *grid;
    material m;
    const double *q;
} hessian;

static void times(void *context, double *vector, double *product) {
    const hessian *h = context;
    slab_exchange(h->grid, vector);
    energy_hessian_times(h->grid, &h->m, h->q, vector, product);
}

/* At Q = 0 the Hessian is A plus the elastic part, so A decides whether it is definite. */
static void minres_solves_or_gives_a_way_down(const slab *grid) {
    double *q = slab_field(grid), *b = noise(grid, 5, 0), *x = slab_field(grid),
           *r = slab_field(grid);
    hessian h = {grid, UNEVEN, q};
    minres_system system = {times, &h, 1e-10, 1000};
    h.m.a = 0.1;
    CHECK(!minres(grid, &system, b, x).indefinite);
    times(&h, x, r);
    add(grid, r, -1, b);
    CHECK(sqrt(slab_dot(grid, r, r) / slab_dot(grid, b, b)) < 2e-10);
    for (h.m.a = -1; h.m.a > -100; h.m.a *= 3) {
        CHECK(minres(grid, &system, b, x).indefinite);
        CHECK(slab_dot(grid, x, b) > 0);
    }
    free(q), free(b), free(x), free(r);
}

static void ignore(const newton_progress *now) { (void)now; }

/* From a saddle, a shaken state would end lower. */
static void newton_ends_at_a_minimum(const slab *grid) {
    material m = material_at(0.3);
    newton_limits limits = {100, 500, 1e-9};
    double *q = anchored_field(grid, &m), *shake = noise(grid, 6, 0);
    newton_progress first = newton_minimise(grid, &m, &limits, q, ignore);
    add(grid, q, 0.1, shake);
    newton_progress second = newton_minimise(grid, &m, &limits, q, ignore);
    CHECK(first.residual <= 1e-9 && second.residual <= 1e-9 && second.steps > 0);
    CHECK_NEAR(second.energy, first.energy, 1e-12);
    free(q), free(shake);
}

#define RUN(test, grid) (snprintf(activity, sizeof activity, #test), test(grid))

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    slab small = slab_new(MPI_COMM_WORLD, SIZE), larger = slab_new(MPI_COMM_WORLD, 13);
    RUN(energy_has_its_closed_forms, &small);
    RUN(gradient_matches_differences_at_every_unknown, &small);
    RUN(hessian_matches_differences_and_is_symmetric, &larger);
    RUN(minres_solves_or_gives_a_way_down, &larger);
    RUN(newton_ends_at_a_minimum, &larger);
    if (small.rank == 0) printf("crystal_numerics: ok on %d ranks\n", size_of(MPI_COMM_WORLD));
    return MPI_Finalize();
}
