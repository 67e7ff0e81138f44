/* Air as a perfect gas. Density and the speed of sound are 1 in the free stream. */
#ifndef GAS_H
#define GAS_H

#include <math.h>

enum { X, Y, AXES };
/* The momentum along an axis is at MOMENTUM + axis. */
enum { DENSITY, MOMENTUM, ENERGY = MOMENTUM + AXES, VARIABLES };

static const double GAMMA = 1.4, PRANDTL = 0.72;

/* The conserved quantities, per volume. */
typedef struct {
    double of[VARIABLES];
} state;

typedef struct {
    double density, velocity[AXES], pressure;
    double temperature; /* 1 in the free stream, and so the square of the speed of sound */
} primitive;

static inline state gas_state(double density, double u, double v, double pressure) {
    double energy = pressure / (GAMMA - 1) + density * (u * u + v * v) / 2;
    return (state){{density, density * u, density * v, energy}};
}

static inline primitive gas_primitive(const state *s) {
    double volume = 1 / s->of[DENSITY];
    double u = s->of[MOMENTUM + X] * volume, v = s->of[MOMENTUM + Y] * volume;
    double pressure = (GAMMA - 1) * (s->of[ENERGY] - s->of[DENSITY] * (u * u + v * v) / 2);
    return (primitive){s->of[DENSITY], {u, v}, pressure, GAMMA * pressure * volume};
}

/* Sutherland's law for a free stream at 288 K, relative to the viscosity there. */
static inline double gas_viscosity(double temperature) {
    const double constant = 110.4 / 288;
    return temperature * sqrt(temperature) * (1 + constant) / (temperature + constant);
}

#endif
