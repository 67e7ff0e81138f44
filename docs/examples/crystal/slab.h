/* A cubic grid, cut along z into a slab for each rank, and fields of five unknowns a point on it.
 *
 * A field holds the rank's own planes, 1 to planes, between two halo planes. Those mirror the
 * neighbours' planes, or are the cube's floor and lid. Points on the cube's faces are no unknowns:
 * there an order tensor holds the anchoring, and every other field zero. */
#ifndef SLAB_H
#define SLAB_H

#include <mpi.h>
#include <stddef.h>

enum { UNKNOWNS = 5 };

typedef struct {
    MPI_Comm comm;
    int rank;
    int size;         /* points along an edge, with those on the faces */
    double spacing;   /* between points; the cube's edge is 1 */
    int base;         /* the height, in the whole grid, of the lower halo plane */
    int planes;       /* none, at ranks beyond the number of inner planes */
    int below, above; /* ranks, or MPI_PROC_NULL */
    ptrdiff_t stride[3];
    size_t begin, end; /* the own planes, as indices into a field */
} slab;

slab slab_new(MPI_Comm comm, int size);

/* A field of zeros. The caller frees it. */
double *slab_field(const slab *grid);

static inline ptrdiff_t slab_index(const slab *grid, int x, int y, int plane) {
    return x * grid->stride[0] + y * grid->stride[1] + plane * grid->stride[2];
}

/* Collective: brings the halo planes up to date. */
void slab_exchange(const slab *grid, double *field);

/* Collective: adds up one number for each height, of which a rank gives its own and leaves the
 * others zero. They are added from the floor up, so any number of ranks gets the same bits. */
double slab_total(const slab *grid, double *by_height);

/* Collective: the sum of products over all unknowns. */
double slab_dot(const slab *grid, const double *a, const double *b);

#endif
