#include "slab.h"

#include "../common/program.h"

#include <string.h>

slab slab_new(MPI_Comm comm, int size) {
    slab grid = {.comm = comm, .size = size, .spacing = 1.0 / (size - 1)};
    int ranks, inner = size - 2;
    MPI_Comm_rank(comm, &grid.rank);
    MPI_Comm_size(comm, &ranks);
    grid.base = share_start(inner, ranks, grid.rank);
    grid.planes = share_start(inner, ranks, grid.rank + 1) - grid.base;
    grid.below = grid.planes > 0 && grid.base > 0 ? grid.rank - 1 : MPI_PROC_NULL;
    grid.above = grid.base + grid.planes < inner ? grid.rank + 1 : MPI_PROC_NULL;
    grid.stride[0] = UNKNOWNS;
    grid.stride[1] = grid.stride[0] * size;
    grid.stride[2] = grid.stride[1] * size;
    grid.begin = (size_t)slab_index(&grid, 0, 0, 1);
    grid.end = (size_t)slab_index(&grid, 0, 0, grid.planes + 1);
    return grid;
}

double *slab_field(const slab *grid) { return allocate(grid->end + grid->begin, sizeof(double)); }

void slab_exchange(const slab *grid, double *field) {
    int plane = (int)grid->stride[2];
    double *top = field + grid->end;
    MPI_Request requests[4];
    MPI_Status statuses[4];
    MPI_Irecv(field, plane, MPI_DOUBLE, grid->below, 0, grid->comm, &requests[0]);
    MPI_Irecv(top, plane, MPI_DOUBLE, grid->above, 0, grid->comm, &requests[1]);
    MPI_Isend(field + plane, plane, MPI_DOUBLE, grid->below, 0, grid->comm, &requests[2]);
    MPI_Isend(top - plane, plane, MPI_DOUBLE, grid->above, 0, grid->comm, &requests[3]);
    MPI_Waitall(4, requests, statuses);
}

double slab_total(const slab *grid, double *by_height) {
    MPI_Allreduce(MPI_IN_PLACE, by_height, grid->size, MPI_DOUBLE, MPI_SUM, grid->comm);
    double total = 0;
    for (int z = 0; z < grid->size; z++) total += by_height[z];
    return total;
}

double slab_dot(const slab *grid, const double *a, const double *b) {
    double by_height[grid->size];
    memset(by_height, 0, sizeof by_height);
    for (int plane = 1; plane <= grid->planes; plane++) {
        double sums[UNKNOWNS] = {0};
        ptrdiff_t end = slab_index(grid, 0, 0, plane + 1);
        for (ptrdiff_t at = slab_index(grid, 0, 0, plane); at < end; at += UNKNOWNS) {
            for (int i = 0; i < UNKNOWNS; i++) sums[i] += a[at + i] * b[at + i];
        }
        for (int i = 0; i < UNKNOWNS; i++) by_height[grid->base + plane] += sums[i];
    }
    return slab_total(grid, by_height);
}
