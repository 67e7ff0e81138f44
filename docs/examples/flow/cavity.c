#include "cavity.h"

#include "../common/program.h"

static const double FRONT = 1.5, BACK = 4.5, OUTLET = 6, FLOOR = -1, TOP = 2;

/* A stretch's cell widths follow a cosine. These are its phases at the two ends, in half turns. */
typedef struct {
    int from, to;
} phases;
static const phases FINE_AT_START = {0, 1}, FINE_AT_END = {1, 2}, FINE_AT_BOTH = {0, 2};

/* Places faces first to last. The finest cells have 0.4 of the mean width. */
static void stretch(double *faces, int first, int last, double from, double to, phases fine) {
    double turn = PI * (fine.to - fine.from);
    for (int i = first; i <= last; i++) {
        double s = (double)(i - first) / (last - first);
        faces[i] = from + (to - from) * (s - 0.6 * sin(PI * fine.from + turn * s) / turn);
    }
}

domain cavity_domain(const cavity_setup *setup) {
    int n = setup->size, front = n / 4, back = n - n / 4, plate = 3 * n / 8;
    domain d = domain_new(n, n);
    stretch(d.faces[X], 0, front, 0, FRONT, FINE_AT_END);
    stretch(d.faces[X], front, back, FRONT, BACK, FINE_AT_BOTH);
    stretch(d.faces[X], back, n, BACK, OUTLET, FINE_AT_START);
    stretch(d.faces[Y], 0, plate, FLOOR, 0, FINE_AT_BOTH);
    stretch(d.faces[Y], plate, n, 0, TOP, FINE_AT_START);
    for (int i = 0; i < n; i++) {
        d.spans[X][i] = i < plate ? (span){front, back, WALL, WALL} : (span){0, n, INFLOW, OPEN};
        d.spans[Y][i] = (span){i >= front && i < back ? 0 : plate, n, WALL, OPEN};
    }
    d.stream = gas_state(1, setup->mach, 0, 1 / GAMMA);
    d.viscosity = setup->mach / setup->reynolds;
    return d;
}

void cavity_fill(block *b) {
    for (int y = b->begin[Y]; y < b->end[Y]; y++) {
        for (int x = b->begin[X]; x < b->end[X]; x++) {
            if (!span_holds(&b->domain->spans[X][y], x)) continue;
            bool above = b->domain->spans[X][y].low == INFLOW;
            *block_cell(b, x, y) = above ? b->domain->stream : gas_state(1, 0, 0, 1 / GAMMA);
        }
    }
}

static double own_pressure(const block *b, int x, int y) {
    return x >= b->begin[X] && x < b->end[X] ? gas_primitive(block_cell(b, x, y)).pressure : 0;
}

double cavity_drag(const block *b) {
    const domain *d = b->domain;
    double force = 0, speed = gas_primitive(&d->stream).velocity[X];
    for (int y = b->begin[Y]; y < b->end[Y]; y++) {
        const span *row = &d->spans[X][y];
        if (row->low != WALL) continue;
        force += (own_pressure(b, row->end - 1, y) - own_pressure(b, row->begin, y)) *
                 domain_width(d, Y, y);
    }
    MPI_Allreduce(MPI_IN_PLACE, &force, 1, MPI_DOUBLE, MPI_SUM, b->comm);
    return force / (speed * speed / 2);
}
