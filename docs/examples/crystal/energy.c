#include "energy.h"

#include "tensor.h"

#include <math.h>
#include <string.h>

enum { X, Y, Z };

material material_at(double temperature) {
    return (material){
        .l1 = 0.01, .l2 = 0.005, .l3 = 0.005, .a = temperature, .b = 3 * sqrt(6), .c = 2};
}

double material_order(const material *m) {
    return (m->b + sqrt(m->b * m->b - 24 * m->a * m->c)) / (4 * m->c);
}

static double bulk_density(const material *m, tensor q) {
    double square = tensor_dot(q, q), cube = tensor_dot(tensor_product(q, q), q);
    return m->a / 2 * square - m->b / 3 * cube + m->c / 4 * square * square;
}

/* Row a of slope[c] holds Qab,c. */
static double elastic_density(const material *m, double slope[3][3][3]) {
    double first = 0, second = 0, third = 0;
    for (int a = 0; a < 3; a++) {
        double divergence = 0;
        for (int b = 0; b < 3; b++) {
            divergence += slope[b][a][b];
            for (int c = 0; c < 3; c++) {
                first += slope[c][a][b] * slope[c][a][b];
                third += slope[c][a][b] * slope[b][a][c];
            }
        }
        second += divergence * divergence;
    }
    return (m->l1 * first + m->l2 * second + m->l3 * third) / 2;
}

/* The mean density at the corners of the cell whose lowest corner is q. */
static double cell_density(const slab *grid, const material *m, const double *q) {
    double sum = 0, per_length = 1 / grid->spacing;
    for (int corner = 0; corner < 8; corner++) {
        const double *at = q + slab_index(grid, corner & 1, corner >> 1 & 1, corner >> 2);
        double slope[3][3][3];
        for (int axis = X; axis <= Z; axis++) {
            const double *low = at - (corner >> axis & 1) * grid->stride[axis];
            tensor d = tensor_mix(per_length, tensor_of(low + grid->stride[axis]), -per_length,
                                  tensor_of(low));
            double rows[3][3] = {{d.xx, d.xy, d.xz}, {d.xy, d.yy, d.yz}, {d.xz, d.yz, d.zz}};
            memcpy(slope[axis], rows, sizeof rows);
        }
        sum += elastic_density(m, slope) + bulk_density(m, tensor_of(at));
    }
    return sum / 8;
}

double energy(const slab *grid, const material *m, const double *q) {
    double by_height[grid->size];
    memset(by_height, 0, sizeof by_height);
    /* A rank has the cells under each of its planes, and the top rank those under the lid too. */
    int layers = grid->planes + (grid->planes > 0 && grid->above == MPI_PROC_NULL);
    for (int z = 0; z < layers; z++) {
        for (int y = 0; y < grid->size - 1; y++) {
            double row = 0;
            for (int x = 0; x < grid->size - 1; x++) {
                row += cell_density(grid, m, q + slab_index(grid, x, y, z));
            }
            by_height[grid->base + z] += row;
        }
    }
    return slab_total(grid, by_height) * pow(grid->spacing, 3);
}

/* Second differences along one axis, and across two, not yet divided by the spacing. */
static inline tensor along(const double *q, ptrdiff_t s) {
    double d[UNKNOWNS];
    for (int i = 0; i < UNKNOWNS; i++) d[i] = q[i - s] + q[i + s] - 2 * q[i];
    return tensor_of(d);
}

static inline tensor across(const double *q, ptrdiff_t s, ptrdiff_t t) {
    double d[UNKNOWNS];
    for (int i = 0; i < UNKNOWNS; i++) {
        d[i] = ((q[i + s + t] + q[i - s - t]) - (q[i + s - t] + q[i - s + t])) / 4;
    }
    return tensor_of(d);
}

/* -L1 Qab,cc - (L2 + L3) Qac,cb, made symmetric. It is linear, and so its own derivative. */
static tensor elastic_force(const slab *grid, const material *m, const double *q) {
    const ptrdiff_t *s = grid->stride;
    tensor xx = along(q, s[X]), yy = along(q, s[Y]), zz = along(q, s[Z]);
    tensor xy = across(q, s[X], s[Y]), xz = across(q, s[X], s[Z]), yz = across(q, s[Y], s[Z]);
    tensor laplacian = tensor_mix(1, tensor_mix(1, xx, 1, yy), 1, zz);
    tensor grad_div = {.xx = xx.xx + xy.xy + xz.xz,
                       .yy = xy.xy + yy.yy + yz.yz,
                       .zz = xz.xz + yz.yz + zz.zz,
                       .xy = (xy.xx + yy.xy + yz.xz + xx.xy + xy.yy + xz.yz) / 2,
                       .xz = (xz.xx + yz.xy + zz.xz + xx.xz + xy.yz + xz.zz) / 2,
                       .yz = (xz.xy + yz.yy + zz.yz + xy.xz + yy.yz + yz.zz) / 2};
    double per_area = (grid->size - 1) * (grid->size - 1);
    return tensor_mix(-m->l1 * per_area, laplacian, -(m->l2 + m->l3) * per_area, grad_div);
}

static tensor bulk_force(const material *m, tensor q) {
    return tensor_mix(m->a + m->c * tensor_dot(q, q), q, -m->b, tensor_product(q, q));
}

static tensor bulk_force_change(const material *m, tensor q, tensor v) {
    tensor linear = tensor_mix(m->a + m->c * tensor_dot(q, q), v, 2 * m->c * tensor_dot(q, v), q);
    return tensor_mix(1, linear, -2 * m->b, tensor_product(q, v));
}

/* The force at each unknown, or with a direction its change. */
static void forces(const slab *grid, const material *m, const double *q, const double *direction,
                   double *result) {
    for (int z = 1; z <= grid->planes; z++) {
        for (int y = 1; y < grid->size - 1; y++) {
            for (int x = 1; x < grid->size - 1; x++) {
                ptrdiff_t at = slab_index(grid, x, y, z);
                tensor here = tensor_of(q + at);
                tensor bulk = direction ? bulk_force_change(m, here, tensor_of(direction + at))
                                        : bulk_force(m, here);
                tensor elastic = elastic_force(grid, m, (direction ? direction : q) + at);
                tensor_project(tensor_mix(1, bulk, 1, elastic), result + at);
            }
        }
    }
}

void energy_gradient(const slab *grid, const material *m, const double *q, double *gradient) {
    forces(grid, m, q, NULL, gradient);
}

void energy_hessian_times(const slab *grid, const material *m, const double *q,
                          const double *direction, double *product) {
    forces(grid, m, q, direction, product);
}
