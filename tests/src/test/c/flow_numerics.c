/* The flow example's scheme against exact solutions, along each axis and on any number of ranks. */
#include "assertions.h"

#include "cavity.h"
#include "march.h"

typedef primitive (*solution)(double place, double time);

/* Sod's tube: density and pressure fall from 1 and 1 to 1/8 and 1/10, at 0.5. */
static const double LOW_DENSITY = 0.125, LOW_PRESSURE = 0.1;

static double speed_behind_shock(double p) {
    double b = (GAMMA - 1) / (GAMMA + 1) * LOW_PRESSURE;
    return (p - LOW_PRESSURE) * sqrt(2 / ((GAMMA + 1) * LOW_DENSITY) / (p + b));
}

static double speed_behind_fan(double p) {
    return 2 * sqrt(GAMMA) / (GAMMA - 1) * (1 - pow(p, (GAMMA - 1) / (2 * GAMMA)));
}

static double middle_pressure(void) {
    double low = LOW_PRESSURE, high = 1;
    for (int i = 0; i < 60; i++) {
        double p = (low + high) / 2;
        *(speed_behind_shock(p) < speed_behind_fan(p) ? &low : &high) = p;
    }
    return low;
}

/* Velocities here are along the tube and across it. */
static primitive sod(double place, double time) {
    double p = middle_pressure(), u = speed_behind_fan(p), ray = (place - 0.5) / (time + 1e-300);
    if (ray < u) {
        double speed = fmin(u, fmax(0, 2 / (GAMMA + 1) * (sqrt(GAMMA) + ray)));
        double density = pow(1 - (GAMMA - 1) / 2 * speed / sqrt(GAMMA), 2 / (GAMMA - 1));
        return (primitive){
            .density = density, .velocity = {speed, 0}, .pressure = pow(density, GAMMA)};
    }
    double shock = (p - LOW_PRESSURE) / (LOW_DENSITY * u);
    return ray < shock
               ? (primitive){.density = LOW_DENSITY * shock / (shock - u),
                             .velocity = {u, 0},
                             .pressure = p}
               : (primitive){.density = LOW_DENSITY, .velocity = {0, 0}, .pressure = LOW_PRESSURE};
}

static primitive drifting_bump(double place, double time) {
    return (primitive){.density = 1 + 0.2 * exp(-pow((place - 0.4 - time) / 0.1, 2)),
                       .velocity = {1, 0},
                       .pressure = 1};
}

/* Stokes's first problem: a slow stream along a wall that has just appeared. */
static const double VISCOSITY = 0.01, SLOW = 0.01;

static primitive stokes(double place, double time) {
    double speed = SLOW * erf(place / (2 * sqrt(VISCOSITY * time) + 1e-300));
    return (primitive){.density = 1, .velocity = {0, speed}, .pressure = 1 / GAMMA};
}

/* A viscous tube has a wall at its start, and finer cells there. */
static domain tube(int axis, int cells, double viscosity) {
    enum { ACROSS = 4 };
    domain d = axis == X ? domain_new(cells, ACROSS) : domain_new(ACROSS, cells);
    for (int i = 0; i <= cells; i++) {
        double s = (double)i / cells;
        d.faces[axis][i] = viscosity > 0 ? s * (1 + s) / 2 : s;
    }
    for (int i = 0; i <= ACROSS; i++) d.faces[1 - axis][i] = i;
    for (int i = 0; i < ACROSS; i++)
        d.spans[axis][i] = (span){0, cells, viscosity > 0 ? WALL : OPEN, OPEN};
    for (int i = 0; i < cells; i++) d.spans[1 - axis][i] = (span){0, ACROSS, OPEN, OPEN};
    d.viscosity = viscosity;
    return d;
}

static state exact_cell(const domain *d, int axis, const int at[AXES], solution exact,
                        double time) {
    primitive p = exact(domain_centre(d, axis, at[axis]), time);
    return gas_state(p.density, p.velocity[axis], p.velocity[1 - axis], p.pressure);
}

typedef struct {
    state error;         /* of each variable, integrated along the tube */
    double density_rise; /* the steepest from one cell to the next */
} outcome;

static outcome solve(int axis, int cells, double viscosity, solution exact, double end) {
    domain d = tube(axis, cells, viscosity);
    block b = block_new(MPI_COMM_WORLD, &d, 0);
    CHECK(b.comm != MPI_COMM_NULL);
    for (int y = b.begin[Y]; y < b.end[Y]; y++)
        for (int x = b.begin[X]; x < b.end[X]; x++)
            *block_cell(&b, x, y) = exact_cell(&d, axis, (int[]){x, y}, exact, 0);
    for (moment now = {0}; now.time < end - 1e-14;) {
        double dt = march_stable_step(&b);
        CHECK(dt > 0);
        march_step(&b, &now, fmin(dt, end - now.time));
    }
    block_exchange(&b);
    outcome found = {0};
    for (int y = b.begin[Y]; y < b.end[Y]; y++) {
        for (int x = b.begin[X]; x < b.end[X]; x++) {
            int at[] = {x, y};
            const state *cell = block_cell(&b, x, y),
                        expected = exact_cell(&d, axis, at, exact, end);
            double weight = domain_width(&d, axis, at[axis]) / d.cells[1 - axis];
            for (int i = 0; i < VARIABLES; i++)
                found.error.of[i] += weight * fabs(cell->of[i] - expected.of[i]);
            if (at[axis] == 0) continue;
            found.density_rise =
                fmax(found.density_rise, cell->of[DENSITY] - cell[-b.stride[axis]].of[DENSITY]);
        }
    }
    MPI_Allreduce(MPI_IN_PLACE, found.error.of, VARIABLES, MPI_DOUBLE, MPI_SUM, b.comm);
    MPI_Allreduce(MPI_IN_PLACE, &found.density_rise, 1, MPI_DOUBLE, MPI_MAX, b.comm);
    if (b.rank == 0) {
        const double *e = found.error.of;
        printf("%s, %d cells: errors %.2e %.2e %.2e %.2e, rise %.2e\n", activity, cells, e[0], e[1],
               e[2], e[3], found.density_rise);
    }
    block_free(&b);
    domain_free(&d);
    return found;
}

/* On 100 cells the density errs by 0.016 with plain upwinding. Without the TVD term the pressure
 * turns negative. */
static void shock_tube(int axis) {
    CHECK(fabs(middle_pressure() - 0.30313) < 1e-5);
    outcome coarse = solve(axis, 100, 0, sod, 0.2), fine = solve(axis, 400, 0, sod, 0.2);
    CHECK(coarse.error.of[DENSITY] < 0.008);
    CHECK(coarse.error.of[MOMENTUM + axis] < 0.008 && coarse.error.of[ENERGY] < 0.017);
    CHECK(coarse.error.of[MOMENTUM + 1 - axis] == 0);
    CHECK(fine.error.of[DENSITY] < coarse.error.of[DENSITY] / 2.8);
    CHECK(coarse.density_rise < 0.002 && fine.density_rise < 0.002);
}

static void smooth_flow_has_second_order(int axis) {
    outcome coarse = solve(axis, 100, 0, drifting_bump, 0.2),
            fine = solve(axis, 200, 0, drifting_bump, 0.2);
    CHECK(fine.error.of[DENSITY] < coarse.error.of[DENSITY] / 3.5);
}

static void boundary_layer(int axis) {
    int along_wall = MOMENTUM + 1 - axis;
    outcome coarse = solve(axis, 30, VISCOSITY, stokes, 1),
            fine = solve(axis, 60, VISCOSITY, stokes, 1);
    CHECK(coarse.error.of[along_wall] < 0.002 * SLOW);
    CHECK(fine.error.of[along_wall] < coarse.error.of[along_wall] / 3);
}

/* With walls all round, the stream crashes into one and leaves another. */
static void closed_cavity_keeps_its_mass_and_energy(void) {
    snprintf(activity, sizeof activity, "closed cavity");
    domain d = cavity_domain(&(cavity_setup){23, 1.1, 300});
    block b = block_new(MPI_COMM_WORLD, &d, 0);
    cavity_fill(&b);
    for (int i = 0; i < 23; i++)
        for (int axis = X; axis < AXES; axis++) d.spans[axis][i].low = d.spans[axis][i].high = WALL;
    state before = block_total(&b);
    for (moment now = {0}; now.step < 200;) march_step(&b, &now, march_stable_step(&b));
    state after = block_total(&b);
    CHECK(after.of[MOMENTUM + X] < before.of[MOMENTUM + X] / 2);
    CHECK(fabs(after.of[DENSITY] / before.of[DENSITY] - 1) < 1e-13);
    CHECK(fabs(after.of[ENERGY] / before.of[ENERGY] - 1) < 1e-13);
    block_free(&b);
    domain_free(&d);
}

#define RUN(test, axis)                                                                            \
    (snprintf(activity, sizeof activity, #test " along %c", "xy"[axis]), test(axis))

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    for (int axis = X; axis < AXES; axis++) {
        RUN(shock_tube, axis);
        RUN(smooth_flow_has_second_order, axis);
        RUN(boundary_layer, axis);
    }
    closed_cavity_keeps_its_mass_and_energy();
    if (rank_in(MPI_COMM_WORLD) == 0)
        printf("flow_numerics: ok on %d ranks\n", size_of(MPI_COMM_WORLD));
    return MPI_Finalize();
}
