#include "tvd.h"

/* Harten's fix: sound waves slower than this part of the speed of sound are still damped, or an
 * expansion through Mach 1 could stand as a shock. */
static const double SONIC_MARGIN = 0.2;

static double enthalpy(const primitive *p) {
    double u = p->velocity[X], v = p->velocity[Y];
    return p->temperature * (1 / (GAMMA - 1)) + (u * u + v * v) / 2;
}

waves tvd_waves(const primitive *left, const primitive *right) {
    double density = sqrt(left->density * right->density);
    double a = left->density / (left->density + density), b = 1 - a;
    waves w = {.u = a * left->velocity[X] + b * right->velocity[X],
               .v = a * left->velocity[Y] + b * right->velocity[Y],
               .enthalpy = a * enthalpy(left) + b * enthalpy(right)};
    double square = (GAMMA - 1) * (w.enthalpy - (w.u * w.u + w.v * w.v) / 2);
    double per_square = 1 / square, pressure = right->pressure - left->pressure;
    w.sound = sqrt(square);
    double impulse = density * w.sound * (right->velocity[X] - left->velocity[X]);
    w.strength[0] = (pressure - impulse) / 2 * per_square;
    w.strength[1] = right->density - left->density - pressure * per_square;
    w.strength[2] = density * (right->velocity[Y] - left->velocity[Y]);
    w.strength[3] = (pressure + impulse) / 2 * per_square;
    return w;
}

static double lesser(double a, double b) { return a < b ? a : b; }

/* minmod(2 before, 2 here, 2 after, (before + after) / 2) */
static double shared_part(double before, double here, double after) {
    double sign = copysign(1, here);
    before *= sign, after *= sign;
    double least = lesser(2 * lesser(fabs(here), lesser(before, after)), (before + after) / 2);
    return sign * (least + fabs(least)) / 2;
}

state tvd_flux(const waves *face, double ratio) {
    double u = face->u, v = face->v, c = face->sound, h = face->enthalpy;
    double speeds[VARIABLES] = {u - c, u, u, u + c}, f[VARIABLES];
    for (int i = 0; i < VARIABLES; i++) {
        double a = speeds[i], margin = i == 0 || i == 3 ? SONIC_MARGIN * c : 0;
        double upwind = fabs(a) >= margin ? fabs(a) : (a * a + margin * margin) / (2 * margin);
        double strength = face->strength[i];
        double excess = strength - shared_part(face[-1].strength[i], strength, face[1].strength[i]);
        f[i] = (ratio * a * a - upwind) / 2 * excess;
    }
    double mass = f[0] + f[1] + f[3], push = c * (f[3] - f[0]);
    return (state){{mass, u * mass + push, v * mass + f[2],
                    h * (f[0] + f[3]) + u * push + (u * u + v * v) / 2 * f[1] + v * f[2]}};
}
