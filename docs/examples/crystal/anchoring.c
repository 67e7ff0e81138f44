#include "anchoring.h"

#include <math.h>
#include <stdbool.h>

/* The radial field has a point defect, which is a saddle of the energy. The guess opens it into a
 * ring around the x axis, by turning the molecules near the centre towards that axis. */
static const double CORE_RADIUS = 0.15;

static void set_point(double *q, const double p[3], bool on_face, double order) {
    double r2 = p[0] * p[0] + p[1] * p[1] + p[2] * p[2];
    double core = on_face ? 0 : fmax(0, 1 - 4 * r2) * CORE_RADIUS * CORE_RADIUS;
    double scale = order / (r2 + core);
    q[0] = scale * (p[0] * p[0] + core) - order / 3;
    q[1] = scale * p[0] * p[1];
    q[2] = scale * p[0] * p[2];
    q[3] = scale * p[1] * p[1] - order / 3;
    q[4] = scale * p[1] * p[2];
}

double *anchored_field(const slab *grid, const material *m) {
    double *q = slab_field(grid), order = material_order(m);
    int last = grid->size - 1;
    for (int plane = 0; plane <= grid->planes + 1; plane++) {
        int z = grid->base + plane;
        for (int y = 0; y <= last; y++) {
            for (int x = 0; x <= last; x++) {
                double h = grid->spacing, middle = last / 2.0;
                double p[3] = {(x - middle) * h, (y - middle) * h, (z - middle) * h};
                bool on_face = x % last == 0 || y % last == 0 || z % last == 0;
                set_point(q + slab_index(grid, x, y, plane), p, on_face, order);
            }
        }
    }
    return q;
}
