#include "march.h"

#include "maccormack.h"

/* The limiter is TVD up to 2/3. */
static const double COURANT = 0.65;

/* How often a signal crosses the cell in a unit of time, by sound or by diffusion. */
static double crossing_rate(const domain *d, const state *cell, const int at[AXES]) {
    primitive p = gas_primitive(cell);
    if (!(p.density > 0 && p.pressure > 0)) return INFINITY;
    double diffusion = GAMMA / PRANDTL * d->viscosity * gas_viscosity(p.temperature) / p.density;
    double sound = sqrt(p.temperature), rates[AXES];
    for (int axis = X; axis < AXES; axis++) {
        double per_width = 1 / domain_width(d, axis, at[axis]);
        rates[axis] = (fabs(p.velocity[axis]) + sound + 2 * diffusion * per_width) * per_width;
    }
    return rates[X] > rates[Y] ? rates[X] : rates[Y];
}

double march_stable_step(const block *b) {
    double fastest = 0;
    for (int y = b->begin[Y]; y < b->end[Y]; y++) {
        for (int x = b->begin[X]; x < b->end[X]; x++) {
            if (!span_holds(&b->domain->spans[X][y], x)) continue;
            double rate = crossing_rate(b->domain, block_cell(b, x, y), (int[]){x, y});
            if (rate > fastest) fastest = rate;
        }
    }
    MPI_Allreduce(MPI_IN_PLACE, &fastest, 1, MPI_DOUBLE, MPI_MAX, b->comm);
    return COURANT / fastest;
}

void march_step(block *b, moment *now, double dt) {
    int first = now->step % 2 == 0 ? Y : X;
    for (int i = 0; i < AXES; i++) {
        block_exchange(b);
        maccormack_sweep(b, i == 0 ? first : 1 - first, dt, now->step / 2 % 2 == 0);
    }
    now->step++;
    now->time += dt;
}
