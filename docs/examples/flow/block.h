/* A rank's rectangle of the domain, with a halo of two cells around it. Cells are named by their
 * place in the whole domain. */
#ifndef BLOCK_H
#define BLOCK_H

#include "domain.h"

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>

enum { HALO = 2 };

typedef struct {
    const domain *domain;
    MPI_Comm comm; /* MPI_COMM_NULL at a rank for which no block is left */
    int rank;
    int blocks[AXES];
    int begin[AXES], end[AXES];
    int neighbours[AXES][2];
    ptrdiff_t stride[AXES];
    MPI_Datatype strips[AXES]; /* what crosses a side */
    state *cells, *spare;      /* a sweep reads the one, writes the other, and swaps them */
} block;

/* Collective. Cuts the domain into so many columns of blocks, or with 0 as squarely as possible. A
 * block is no narrower than the halo, so on a small domain the last ranks may get none. */
block block_new(MPI_Comm comm, const domain *d, int columns);

void block_free(block *b);

static inline ptrdiff_t block_index(const block *b, int x, int y) {
    return x - b->begin[X] + HALO + (y - b->begin[Y] + HALO) * b->stride[Y];
}

static inline state *block_cell(const block *b, int x, int y) {
    return b->cells + block_index(b, x, y);
}

/* Collective: brings the halo up to date, corners included. */
void block_exchange(block *b);

/* Collective: the conserved quantities, integrated over all the gas. */
state block_total(const block *b);

#endif
