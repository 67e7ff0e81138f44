#include "line.h"

static state turned(state s, int axis) {
    return (state){{s.of[DENSITY], s.of[MOMENTUM + axis], s.of[MOMENTUM + 1 - axis], s.of[ENERGY]}};
}

static boundary boundary_before(const line *l, int ghost) {
    return ghost < l->gas.begin ? l->gas.low : l->gas.high;
}

int line_source(const line *l, int ghost) {
    bool low = ghost < l->gas.begin;
    if (boundary_before(l, ghost) == WALL) return 2 * (low ? l->gas.begin : l->gas.end) - 1 - ghost;
    return low ? l->gas.begin : l->gas.end - 1;
}

state line_ghost(const line *l, int ghost, state source) {
    boundary kind = boundary_before(l, ghost);
    if (kind == INFLOW) return turned(l->domain->stream, l->axis);
    if (kind == WALL) source.of[MOMENTUM + X] *= -1, source.of[MOMENTUM + Y] *= -1;
    return source;
}

/* Differences the velocity between a cell's two neighbours along `axis`. In place of a missing one
 * stands the wall, which is at rest, or at an open edge the cell itself. */
static void differentiate(const block *b, int axis, const int at[AXES], double slope[AXES]) {
    const domain *d = b->domain;
    const span *gas = &d->spans[axis][at[1 - axis]];
    double place[2], velocity[2][AXES] = {{0}};
    for (int side = 0; side < 2; side++) {
        int step = 2 * side - 1;
        if (!span_holds(gas, at[axis] + step)) step = 0;
        if (step == 0 && (side ? gas->high : gas->low) == WALL) {
            place[side] = d->faces[axis][at[axis] + side];
            continue;
        }
        const state *s = block_cell(b, at[X], at[Y]) + step * b->stride[axis];
        double volume = 1 / s->of[DENSITY];
        place[side] = domain_centre(d, axis, at[axis] + step);
        velocity[side][X] = s->of[MOMENTUM + 1 - axis] * volume;
        velocity[side][Y] = s->of[MOMENTUM + axis] * volume;
    }
    double per_length = 1 / (place[1] - place[0]);
    for (int i = X; i < AXES; i++) slope[i] = (velocity[1][i] - velocity[0][i]) * per_length;
}

line line_read(const block *b, int axis, int index, line_cell *buffer) {
    line l = {.cells = buffer + HALO, .domain = b->domain, .axis = axis};
    l.gas = b->domain->spans[axis][index];
    int begin = l.gas.begin > b->begin[axis] ? l.gas.begin : b->begin[axis];
    int end = l.gas.end < b->end[axis] ? l.gas.end : b->end[axis], at[AXES];
    if (begin >= end) return l;
    at[axis] = begin, at[1 - axis] = index;
    l.count = end - begin, l.first = block_index(b, at[X], at[Y]);
    l.gas.begin -= begin, l.gas.end -= begin;

    for (int i = -HALO; i < l.count + HALO; i++) {
        line_cell *cell = &l.cells[i];
        bool is_ghost = !span_holds(&l.gas, i);
        at[axis] = begin + (is_ghost ? line_source(&l, i) : i);
        cell->u = turned(*block_cell(b, at[X], at[Y]), axis);
        cell->width = domain_width(b->domain, axis, at[axis]);
        differentiate(b, 1 - axis, at, cell->across);
        if (!is_ghost) continue;
        cell->u = line_ghost(&l, i, cell->u);
        if (boundary_before(&l, i) == WALL) cell->across[X] *= -1, cell->across[Y] *= -1;
    }
    return l;
}

void line_write(const line *l, block *b) {
    for (int i = 0; i < l->count; i++) {
        b->spare[l->first + i * b->stride[l->axis]] = turned(l->cells[i].u, l->axis);
    }
}
