/* A block's gas cells in one row or column, copied out with two more at each end. A line is turned
 * so that it always runs along X: a column's two momenta are swapped. */
#ifndef LINE_H
#define LINE_H

#include "block.h"

typedef struct {
    state u;
    double width;
    double across[AXES]; /* each velocity's derivative across the line */
} line_cell;

typedef struct {
    int count;
    line_cell *cells; /* from -HALO to count + HALO - 1 */
    span gas;         /* in the same numbering; the cells outside it are ghosts */
    const domain *domain;
    int axis;
    ptrdiff_t first; /* where cell 0 is in the block */
} line;

/* Copies row or column `index` from a block with a current halo. The buffer has room for that and
 * its halo. A line with no gas in this block has the count 0. */
line line_read(const block *b, int axis, int index, line_cell *buffer);

/* Copies the line's own cells to the block's spare cells. */
void line_write(const line *l, block *b);

/* The cell of gas on which a ghost depends, and the ghost's state given that cell's. */
int line_source(const line *l, int ghost);
state line_ghost(const line *l, int ghost, state source);

/* Face i lies between cells i - 1 and i. */
static inline bool line_has_wall(const line *l, int face) {
    return (face == l->gas.begin && l->gas.low == WALL) ||
           (face == l->gas.end && l->gas.high == WALL);
}

#endif
