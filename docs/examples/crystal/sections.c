#include "sections.h"

#include "../common/png.h"
#include "../common/program.h"
#include "tensor.h"

#include <math.h>
#include <stdlib.h>

enum { SECTIONS = 2, SIDE = 475, GAP = 10, DASHES = 25 };
static const colour INK = {0.1, 0.1, 0.2};

/* Section 0 runs along x and section 1 along y. Both have z upwards. */
typedef struct {
    int size;
    float (*points)[UNKNOWNS];
} sections;

static float *point(const sections *cut, int section, int along, int z) {
    return cut->points[(section * cut->size + z) * cut->size + along];
}

/* On a grid of even size the centre lies between two points. */
static void copy_plane(sections *cut, const slab *grid, const double *q, int plane) {
    const double *start = q + slab_index(grid, 0, 0, plane);
    for (int section = 0; section < SECTIONS; section++) {
        ptrdiff_t near = (grid->size - 1) / 2 * grid->stride[1 - section];
        ptrdiff_t far = grid->size / 2 * grid->stride[1 - section];
        for (int along = 0; along < grid->size; along++) {
            const double *from = start + along * grid->stride[section];
            float *to = point(cut, section, along, grid->base + plane);
            for (int i = 0; i < UNKNOWNS; i++) to[i] = (float)(from[near + i] + from[far + i]) / 2;
        }
    }
}

static sections collect(const slab *grid, const double *q) {
    int count = SECTIONS * grid->size * grid->size;
    sections cut = {grid->size, allocate((size_t)count, sizeof *cut.points)};
    if (grid->planes > 0) {
        int last = grid->planes + (grid->above == MPI_PROC_NULL);
        for (int plane = grid->base > 0; plane <= last; plane++) copy_plane(&cut, grid, q, plane);
    }
    MPI_Reduce(grid->rank == 0 ? MPI_IN_PLACE : cut.points, cut.points, count * UNKNOWNS, MPI_FLOAT,
               MPI_SUM, 0, grid->comm);
    return cut;
}

/* Q at a place of a panel, in pixels. */
static tensor sample(const sections *cut, int section, double x, double y) {
    double u = x / SIDE * (cut->size - 1), v = y / SIDE * (cut->size - 1), q[UNKNOWNS] = {0};
    for (int corner = 0; corner < 4; corner++) {
        int along = (int)u + (corner & 1), z = (int)v + (corner >> 1);
        double weight = (1 - fabs(u - along)) * (1 - fabs(v - z));
        for (int i = 0; i < UNKNOWNS; i++) q[i] += weight * point(cut, section, along, z)[i];
    }
    return tensor_of(q);
}

static double largest_eigenvalue(tensor q) {
    double radius = sqrt(tensor_dot(q, q) / 6) + 1e-30;
    double determinant = tensor_dot(tensor_product(q, q), q) / 3;
    return 2 * radius * cos(acos(fmax(-1, fmin(1, determinant / (2 * pow(radius, 3))))) / 3);
}

/* The adjugate of Q minus an eigenvalue is a multiple of nn, for that eigenvalue's vector n. A dash
 * is n as seen in the section. */
static void draw_dash(picture *canvas, tensor q, int section, double x, double y) {
    double value = largest_eigenvalue(q), shift = value * value - tensor_dot(q, q) / 2;
    tensor nn = tensor_mix(1, tensor_product(q, q), value, q);
    double scale = 1 / (nn.xx + nn.yy + nn.zz + 3 * shift + 1e-30), reach = 0.38 * SIDE / DASHES;
    double dx = reach * sqrt(fmax(0, ((section == 0 ? nn.xx : nn.yy) + shift) * scale));
    double dy = reach * sqrt(fmax(0, (nn.zz + shift) * scale));
    dy = copysign(dy, section == 0 ? nn.xz : nn.yz);
    picture_line(canvas, (double[]){x - dx, y - dy}, (double[]){x + dx, y + dy}, 2, INK);
}

static void draw_panel(picture *canvas, const sections *cut, int section, double full_order) {
    int left = section * (SIDE + GAP);
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            double order = 1.5 * largest_eigenvalue(sample(cut, section, x + 0.5, y + 0.5));
            picture_blend(canvas, left + x, y, colour_scale((order / full_order - 0.2) / 0.8), 1);
        }
    }
    for (int i = 0; i < DASHES * DASHES; i++) {
        double x = (i % DASHES + 0.5) * SIDE / DASHES, y = (i / DASHES + 0.5) * SIDE / DASHES;
        draw_dash(canvas, sample(cut, section, x, y), section, left + x, y);
    }
}

bool draw_sections(const slab *grid, const material *m, const double *q, const char *name) {
    sections cut = collect(grid, q);
    bool saved = true;
    if (grid->rank == 0) {
        picture canvas = picture_new(SECTIONS * (SIDE + GAP) - GAP, SIDE);
        for (int i = 0; i < SECTIONS; i++) draw_panel(&canvas, &cut, i, material_order(m));
        saved = png_save(&canvas, name);
        free(canvas.pixels);
    }
    free(cut.points);
    return saved;
}
