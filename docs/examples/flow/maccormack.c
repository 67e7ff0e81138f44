#include "maccormack.h"

#include "../common/program.h"
#include "line.h"
#include "tvd.h"

#include <stdlib.h>

/* Entry i is about cell i of a line, and about the face below it. */
typedef struct {
    state u; /* as it was, and later as predicted */
    primitive p;
    double ratio; /* the time step over the width */
    double per_distance, viscosity, across[AXES];
    state flux;
} scratch;

static state convective_flux(const scratch *cell) {
    const double *u = cell->u.of;
    double speed = cell->p.velocity[X], pressure = cell->p.pressure;
    return (state){{u[MOMENTUM + X], u[MOMENTUM + X] * speed + pressure, u[MOMENTUM + Y] * speed,
                    (u[ENERGY] + pressure) * speed}};
}

/* With the convective part from cell face + side. At a wall both cells have the same pressure. */
static state face_flux(const line *l, const scratch *s, int face, int side) {
    const scratch *here = &s[face];
    const primitive *low = &here[-1].p, *high = &here->p;
    state flux =
        line_has_wall(l, face) ? (state){{0, high->pressure, 0, 0}} : convective_flux(here + side);
    double du = (high->velocity[X] - low->velocity[X]) * here->per_distance;
    double dv = (high->velocity[Y] - low->velocity[Y]) * here->per_distance;
    double dT = (high->temperature - low->temperature) * here->per_distance;
    double normal = here->viscosity * (2.0 / 3) * (2 * du - here->across[Y]);
    double shear = here->viscosity * (dv + here->across[X]);
    flux.of[MOMENTUM + X] -= normal;
    flux.of[MOMENTUM + Y] -= shear;
    flux.of[ENERGY] -= normal * (high->velocity[X] + low->velocity[X]) / 2 +
                       shear * (high->velocity[Y] + low->velocity[Y]) / 2 +
                       here->viscosity * dT * (1 / ((GAMMA - 1) * PRANDTL));
    return flux;
}

static void apply_fluxes(state *u, const scratch *cell) {
    for (int i = 0; i < VARIABLES; i++) {
        u->of[i] -= cell->ratio * (cell[1].flux.of[i] - cell->flux.of[i]);
    }
}

static void prepare(const line *l, scratch *s, waves *w, double dt) {
    for (int i = -HALO; i < l->count + HALO; i++) {
        const line_cell *cell = &l->cells[i];
        s[i].u = cell->u, s[i].p = gas_primitive(&cell->u), s[i].ratio = dt / cell->width;
        if (i == -HALO) continue;
        double temperature = (s[i - 1].p.temperature + s[i].p.temperature) / 2;
        s[i].per_distance = 2 / (cell[-1].width + cell->width);
        s[i].viscosity = l->domain->viscosity * gas_viscosity(temperature);
        for (int k = X; k < AXES; k++) s[i].across[k] = (cell[-1].across[k] + cell->across[k]) / 2;
        w[i] = tvd_waves(&s[i - 1].p, &s[i].p);
    }
}

/* Also one cell beyond each end, which spares the corrector an exchange. */
static void predict(const line *l, scratch *s, int side) {
    for (int face = -1; face <= l->count + 1; face++) s[face].flux = face_flux(l, s, face, side);
    for (int i = -1; i <= l->count; i++) apply_fluxes(&s[i].u, &s[i]);
    for (int i = -1; i <= l->count; i++) {
        if (!span_holds(&l->gas, i)) s[i].u = line_ghost(l, i, s[line_source(l, i)].u);
        s[i].p = gas_primitive(&s[i].u);
    }
}

static void correct(line *l, scratch *s, const waves *w, double dt, int side) {
    for (int face = 0; face <= l->count; face++) {
        state second = face_flux(l, s, face, side);
        state damping = tvd_flux(&w[face], dt * s[face].per_distance);
        if (line_has_wall(l, face)) damping = (state){{0, damping.of[MOMENTUM + X], 0, 0}};
        double *flux = s[face].flux.of;
        for (int i = 0; i < VARIABLES; i++) flux[i] = (flux[i] + second.of[i]) / 2 + damping.of[i];
    }
    for (int i = 0; i < l->count; i++) apply_fluxes(&l->cells[i].u, &s[i]);
}

void maccormack_sweep(block *b, int axis, double dt, bool predict_forwards) {
    size_t length = (size_t)(b->end[axis] - b->begin[axis] + 2 * HALO);
    line_cell *buffer = allocate(length, sizeof *buffer);
    scratch *s = allocate(length, sizeof *s);
    waves *w = allocate(length, sizeof *w);
    for (int index = b->begin[1 - axis]; index < b->end[1 - axis]; index++) {
        line l = line_read(b, axis, index, buffer);
        if (l.count == 0) continue;
        prepare(&l, s + HALO, w + HALO, dt);
        predict(&l, s + HALO, predict_forwards ? 0 : -1);
        correct(&l, s + HALO, w + HALO, dt, predict_forwards ? -1 : 0);
        line_write(&l, b);
    }
    free(buffer), free(s), free(w);
    state *old = b->cells;
    b->cells = b->spare, b->spare = old;
}
