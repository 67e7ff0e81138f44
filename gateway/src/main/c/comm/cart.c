#include "comm/cart.h"

#include <string.h>

#include "base/errors.h"
#include "comm/native_call.h"

static size_t bytes_of(int dimensions) {
    return sizeof(gs_cart) + (size_t)dimensions * sizeof((gs_cart *)NULL)->axes[0];
}

gs_cart *gs_cart_copy(const gs_cart *cart) {
    if (!cart) return NULL;
    return memcpy(gs_alloc(bytes_of(cart->dimensions)), cart, bytes_of(cart->dimensions));
}

static int count_points(const gs_comm *comm, int dimensions, const int sizes[], int *points) {
    if (comm->is_inter) return gs_no_inter(comm);
    if (dimensions < 0)
        return gs_raise(comm->handle, MPI_ERR_DIMS, "%d dimensions were asked for", dimensions);
    int64_t product = 1;
    for (int i = 0; i < dimensions; i++) {
        if (sizes[i] <= 0)
            return gs_raise(comm->handle, MPI_ERR_DIMS, "dimension %d has size %d", i, sizes[i]);
        if ((product *= sizes[i]) > comm->size)
            return gs_raise(comm->handle, MPI_ERR_ARG, "the grid has more than %d points",
                            comm->size);
    }
    *points = (int)product;
    return MPI_SUCCESS;
}

/* A result inside one site is native, so the site's MPI must know its topology. */
static int give_natively(const gs_cart *cart, MPI_Comm *handle) {
    int *sizes = gs_zeroed(2 * (size_t)cart->dimensions, sizeof *sizes);
    int *periodic = sizes + cart->dimensions;
    for (int i = 0; i < cart->dimensions; i++)
        sizes[i] = cart->axes[i].size, periodic[i] = cart->axes[i].periodic;
    MPI_Comm plain = *handle;
    gs_absence absence = gs_native_call_begin(true);
    int error = native.Cart_create(plain, cart->dimensions, sizes, periodic, 0, handle);
    native.Comm_free(&plain);
    free(sizes);
    return gs_native_call_end(absence, error);
}

/* Takes over `cart`. */
static int split_with(gs_comm *comm, int color, gs_cart *cart, MPI_Comm *result) {
    int error = gs_Comm_split(comm, color, 0, result);
    gs_comm *spanning = error ? NULL : gs_comm_find(*result);
    if (spanning) return spanning->cart = cart, MPI_SUCCESS;
    if (!error && *result != MPI_COMM_NULL) error = give_natively(cart, result);
    free(cart);
    return error;
}

int gs_Cart_create(gs_comm *comm, int dimensions, const int sizes[], const int periodic[],
                   int reorder, MPI_Comm *result) {
    (void)reorder;
    int points = 0, error = count_points(comm, dimensions, sizes, &points);
    if (error) return error;
    gs_cart *cart = gs_alloc(bytes_of(dimensions));
    cart->dimensions = dimensions;
    for (int i = 0; i < dimensions; i++)
        cart->axes[i].size = sizes[i], cart->axes[i].periodic = periodic[i];
    return split_with(comm, comm->rank < points ? 0 : MPI_UNDEFINED, cart, result);
}

int gs_Cart_map(gs_comm *comm, int dimensions, const int sizes[], const int periodic[], int *rank) {
    (void)periodic;
    int points = 0, error = count_points(comm, dimensions, sizes, &points);
    if (!error) *rank = comm->rank < points ? comm->rank : MPI_UNDEFINED;
    return error;
}

static int require_cart(const gs_comm *comm) {
    return comm->cart ? MPI_SUCCESS
                      : gs_raise(comm->handle, MPI_ERR_TOPOLOGY, "it has no Cartesian topology");
}

/* Ranks count along the last axis first. */
static int stride_of(const gs_cart *cart, int axis) {
    int stride = 1;
    for (int i = axis + 1; i < cart->dimensions; i++) stride *= cart->axes[i].size;
    return stride;
}

static int coordinate_of(const gs_cart *cart, int rank, int axis) {
    return rank / stride_of(cart, axis) % cart->axes[axis].size;
}

/* -1 if it is off the edge. */
static int wrap(const gs_cart *cart, int axis, int64_t coordinate) {
    int size = cart->axes[axis].size;
    if (cart->axes[axis].periodic) return (int)((coordinate % size + size) % size);
    return coordinate >= 0 && coordinate < size ? (int)coordinate : -1;
}

int gs_Cart_sub(gs_comm *comm, const int remains[], MPI_Comm *result) {
    int error = require_cart(comm), color = 0;
    if (error) return error;
    gs_cart *part = gs_cart_copy(comm->cart);
    part->dimensions = 0;
    for (int i = 0; i < comm->cart->dimensions; i++) {
        if (remains[i])
            part->axes[part->dimensions++] = comm->cart->axes[i];
        else
            color = color * comm->cart->axes[i].size + coordinate_of(comm->cart, comm->rank, i);
    }
    return split_with(comm, color, part, result);
}

int gs_Cart_coords(gs_comm *comm, int rank, int capacity, int coordinates[]) {
    int error = require_cart(comm);
    if (error) return error;
    if (!gs_comm_has(comm, rank)) return gs_comm_bad_rank(comm, MPI_ERR_RANK, rank);
    if (capacity < 0) return gs_raise(comm->handle, MPI_ERR_ARG, "maxdims is %d", capacity);
    for (int i = 0; i < GS_MIN(capacity, comm->cart->dimensions); i++)
        coordinates[i] = coordinate_of(comm->cart, rank, i);
    return MPI_SUCCESS;
}

int gs_Cart_get(gs_comm *comm, int capacity, int sizes[], int periodic[], int coordinates[]) {
    int error = gs_Cart_coords(comm, comm->rank, capacity, coordinates);
    for (int i = 0; !error && i < GS_MIN(capacity, comm->cart->dimensions); i++)
        sizes[i] = comm->cart->axes[i].size, periodic[i] = comm->cart->axes[i].periodic;
    return error;
}

int gs_Cart_rank(gs_comm *comm, const int coordinates[], int *rank) {
    int error = require_cart(comm), found = 0;
    if (error) return error;
    for (int i = 0; i < comm->cart->dimensions; i++) {
        int coordinate = wrap(comm->cart, i, coordinates[i]);
        if (coordinate < 0)
            return gs_raise(comm->handle, MPI_ERR_ARG, "coordinate %d is outside dimension %d",
                            coordinates[i], i);
        found = found * comm->cart->axes[i].size + coordinate;
    }
    *rank = found;
    return MPI_SUCCESS;
}

static int neighbour(const gs_comm *comm, int axis, int64_t distance) {
    int from = coordinate_of(comm->cart, comm->rank, axis);
    int to = wrap(comm->cart, axis, from + distance);
    return to < 0 ? MPI_PROC_NULL : comm->rank + (to - from) * stride_of(comm->cart, axis);
}

int gs_Cart_shift(gs_comm *comm, int axis, int distance, int *source, int *destination) {
    int error = require_cart(comm);
    if (error) return error;
    if (axis < 0 || axis >= comm->cart->dimensions)
        return gs_raise(comm->handle, MPI_ERR_DIMS, "there is no dimension %d", axis);
    *source = neighbour(comm, axis, -(int64_t)distance);
    *destination = neighbour(comm, axis, distance);
    return MPI_SUCCESS;
}

int gs_Cartdim_get(gs_comm *comm, int *dimensions) {
    int error = require_cart(comm);
    if (!error) *dimensions = comm->cart->dimensions;
    return error;
}

int gs_Topo_test(gs_comm *comm, int *kind) {
    *kind = comm->cart ? MPI_CART : comm->graph ? comm->graph->kind : MPI_UNDEFINED;
    return MPI_SUCCESS;
}
