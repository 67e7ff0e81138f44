/* A rectangle of cells, of which some may be solid, and what happens at its edges. */
#ifndef DOMAIN_H
#define DOMAIN_H

#include "gas.h"

typedef enum {
    WALL,   /* no slip, and no heat passes */
    INFLOW, /* supersonic, so the stream sets everything */
    OPEN    /* the gas outside is like that inside */
} boundary;

/* The cells of a row or column that hold gas, and what bounds them on the low and the high side. */
typedef struct {
    int begin, end;
    boundary low, high;
} span;

typedef struct {
    int cells[AXES];
    double *faces[AXES]; /* the coordinates between cells, one more than cells */
    span *spans[AXES];   /* along X for each row, and along Y for each column */
    state stream;
    double viscosity; /* of the stream */
} domain;

/* Allocates the faces and spans, for the caller to fill. */
domain domain_new(int columns, int rows);

void domain_free(domain *d);

static inline double domain_width(const domain *d, int axis, int cell) {
    return d->faces[axis][cell + 1] - d->faces[axis][cell];
}

static inline double domain_centre(const domain *d, int axis, int cell) {
    return (d->faces[axis][cell + 1] + d->faces[axis][cell]) / 2;
}

static inline int span_holds(const span *s, int cell) { return s->begin <= cell && cell < s->end; }

#endif
