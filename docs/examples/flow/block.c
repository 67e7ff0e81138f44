#include "block.h"

#include "../common/program.h"

#include <stdlib.h>

/* Uses the most ranks, and of such layouts the one with the shortest cuts. */
static void choose_layout(const domain *d, int ranks, int columns, int blocks[AXES]) {
    int most = 0;
    double shortest = 0;
    for (int across = 1; across <= ranks && across <= d->cells[X] / HALO; across++) {
        int up = ranks / across < d->cells[Y] / HALO ? ranks / across : d->cells[Y] / HALO;
        double cuts = (across - 1.0) * d->cells[Y] + (up - 1.0) * d->cells[X];
        if (columns != 0 && across != columns) continue;
        if (across * up > most || (across * up == most && cuts <= shortest)) {
            most = across * up, shortest = cuts;
            blocks[X] = across, blocks[Y] = up;
        }
    }
}

static MPI_Datatype rectangle(const block *b, int columns, int rows) {
    MPI_Datatype type;
    MPI_Type_vector(rows, columns * VARIABLES, (int)b->stride[Y] * VARIABLES, MPI_DOUBLE, &type);
    MPI_Type_commit(&type);
    return type;
}

block block_new(MPI_Comm comm, const domain *d, int columns) {
    block b = {.domain = d};
    int ranks, place[AXES], periodic[AXES] = {0};
    MPI_Comm_size(comm, &ranks);
    choose_layout(d, ranks, columns, b.blocks);
    MPI_Cart_create(comm, AXES, b.blocks, periodic, 0, &b.comm);
    if (b.comm == MPI_COMM_NULL) return b;

    MPI_Comm_rank(b.comm, &b.rank);
    MPI_Cart_coords(b.comm, b.rank, AXES, place);
    for (int axis = X; axis < AXES; axis++) {
        b.begin[axis] = share_start(d->cells[axis], b.blocks[axis], place[axis]);
        b.end[axis] = share_start(d->cells[axis], b.blocks[axis], place[axis] + 1);
        MPI_Cart_shift(b.comm, axis, 1, &b.neighbours[axis][0], &b.neighbours[axis][1]);
    }
    int width = b.end[X] - b.begin[X], height = b.end[Y] - b.begin[Y];
    b.stride[X] = 1, b.stride[Y] = width + 2 * HALO;
    b.strips[X] = rectangle(&b, HALO, height);
    b.strips[Y] = rectangle(&b, width + 2 * HALO, HALO);
    size_t count = (size_t)(b.stride[Y] * (height + 2 * HALO));
    b.cells = allocate(count, sizeof(state));
    b.spare = allocate(count, sizeof(state));
    return b;
}

void block_free(block *b) {
    if (b->comm == MPI_COMM_NULL) return;
    for (int axis = X; axis < AXES; axis++) MPI_Type_free(&b->strips[axis]);
    MPI_Comm_free(&b->comm);
    free(b->cells), free(b->spare);
}

/* The strips along Y are as wide as the halo, and so pass on the corners that came along X. */
void block_exchange(block *b) {
    for (int axis = X; axis < AXES; axis++) {
        state *low = block_cell(b, b->begin[X] - (axis == Y ? HALO : 0), b->begin[Y]);
        state *high = low + (b->end[axis] - b->begin[axis]) * b->stride[axis];
        ptrdiff_t halo = HALO * b->stride[axis];
        const int *ranks = b->neighbours[axis];
        MPI_Request requests[4];
        MPI_Status statuses[4];
        MPI_Irecv(low - halo, 1, b->strips[axis], ranks[0], axis, b->comm, &requests[0]);
        MPI_Irecv(high, 1, b->strips[axis], ranks[1], axis, b->comm, &requests[1]);
        MPI_Isend(low, 1, b->strips[axis], ranks[0], axis, b->comm, &requests[2]);
        MPI_Isend(high - halo, 1, b->strips[axis], ranks[1], axis, b->comm, &requests[3]);
        MPI_Waitall(4, requests, statuses);
    }
}

state block_total(const block *b) {
    const domain *d = b->domain;
    state total = {{0}};
    for (int y = b->begin[Y]; y < b->end[Y]; y++) {
        for (int x = b->begin[X]; x < b->end[X]; x++) {
            if (!span_holds(&d->spans[X][y], x)) continue;
            double area = domain_width(d, X, x) * domain_width(d, Y, y);
            for (int i = 0; i < VARIABLES; i++) total.of[i] += area * block_cell(b, x, y)->of[i];
        }
    }
    MPI_Allreduce(MPI_IN_PLACE, total.of, VARIABLES, MPI_DOUBLE, MPI_SUM, b->comm);
    return total;
}
