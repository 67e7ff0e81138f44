#include "sections.h"

#include "../common/png.h"
#include "../common/program.h"
#include "tensor.h"

#include <math.h>
#include <stdlib.h>

enum { SECTIONS = 2, WIDTH = 480, HEIGHT = 420, PIXELS_PER_EDGE = 330 };
/* In pixels: the steps between samples of Q, and between dashes. */
enum { PITCH = 4, DASH_PITCH = 15, COLUMNS = WIDTH / PITCH + 1, ROWS = HEIGHT / PITCH + 1 };

#define ROOT_2 1.4142135623730951
#define ROOT_6 2.4494897427831781
static const struct {
    double right[3], up[3];
} VIEWS[SECTIONS] = {{{1 / ROOT_2, 1 / ROOT_2, 0}, {0, 0, 1}},
                     {{-1 / ROOT_2, 1 / ROOT_2, 0}, {-1 / ROOT_6, -1 / ROOT_6, 2 / ROOT_6}}};

typedef float section[ROWS][COLUMNS][UNKNOWNS];

/* Finds the point of the cube that is nearest to a pixel, and returns whether the pixel is inside.
 */
static bool locate(int view, double x, double y, double point[3]) {
    bool inside = true;
    for (int i = 0; i < 3; i++) {
        double offset =
            (x - WIDTH / 2) * VIEWS[view].right[i] + (y - HEIGHT / 2) * VIEWS[view].up[i];
        double place = 0.5 + offset / PIXELS_PER_EDGE;
        point[i] = fmax(0, fmin(1, place));
        inside = inside && point[i] == place;
    }
    return inside;
}

/* Interpolates Q, if the point is in one of this rank's cells. */
static void sample(const slab *grid, const double *q, const double point[3], float *to) {
    int cell[3];
    double way[3];
    for (int i = 0; i < 3; i++) {
        cell[i] = (int)fmin(point[i] * (grid->size - 1), grid->size - 2);
        way[i] = point[i] * (grid->size - 1) - cell[i];
    }
    cell[2] -= grid->base;
    if (cell[2] < 0 || cell[2] >= grid->layers) return;
    for (int corner = 0; corner < 8; corner++) {
        const double *from = q + slab_index(grid, cell[0], cell[1], cell[2]);
        double weight = 1;
        for (int i = 0; i < 3; i++) {
            weight *= corner >> i & 1 ? way[i] : 1 - way[i];
            from += (corner >> i & 1) * grid->stride[i];
        }
        for (int i = 0; i < UNKNOWNS; i++) to[i] += (float)(weight * from[i]);
    }
}

static void collect(const slab *grid, const double *q, int view, section cut) {
    for (int i = 0; i < ROWS * COLUMNS; i++) {
        double point[3];
        locate(view, i % COLUMNS * PITCH, i / COLUMNS * PITCH, point);
        sample(grid, q, point, cut[i / COLUMNS][i % COLUMNS]);
    }
    MPI_Reduce(grid->rank == 0 ? MPI_IN_PLACE : cut, cut, ROWS * COLUMNS * UNKNOWNS, MPI_FLOAT,
               MPI_SUM, 0, grid->comm);
}

static tensor at_pixel(section cut, double x, double y) {
    double u = x / PITCH, v = y / PITCH, q[UNKNOWNS] = {0};
    for (int corner = 0; corner < 4; corner++) {
        int column = (int)u + (corner & 1), row = (int)v + (corner >> 1);
        double weight = (1 - fabs(u - column)) * (1 - fabs(v - row));
        for (int i = 0; i < UNKNOWNS; i++) q[i] += weight * cut[row][column][i];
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
static void draw_dash(picture *canvas, tensor q, int view, double x, double y, colour ink) {
    const double *right = VIEWS[view].right, *up = VIEWS[view].up;
    double value = largest_eigenvalue(q), shift = value * value - tensor_dot(q, q) / 2;
    tensor nn = tensor_mix(1, tensor_product(q, q), value, q);
    double scale = 1 / (nn.xx + nn.yy + nn.zz + 3 * shift + 1e-30), reach = 0.38 * DASH_PITCH;
    double dx = reach * sqrt(fmax(0, (tensor_between(right, nn, right) + shift) * scale));
    double dy = reach * sqrt(fmax(0, (tensor_between(up, nn, up) + shift) * scale));
    dy = copysign(dy, tensor_between(right, nn, up));
    picture_line(canvas, (double[]){x - dx, y - dy}, (double[]){x + dx, y + dy}, 1.7, ink);
}

/* From 0 at a fifth of the full order, which is less than a defect keeps, to 1. */
static double brightness(tensor q, const material *m) {
    return (1.5 * largest_eigenvalue(q) / material_order(m) - 0.2) / 0.8;
}

static void draw_view(picture *canvas, section cut, int view, const material *m) {
    double point[3];
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        int x = i % WIDTH, y = i / WIDTH;
        if (!locate(view, x + 0.5, y + 0.5, point)) continue;
        colour paint = colour_scale(brightness(at_pixel(cut, x + 0.5, y + 0.5), m));
        picture_blend(canvas, view * WIDTH + x, y, paint, 1);
    }
    for (double y = DASH_PITCH / 2.0; y < HEIGHT; y += DASH_PITCH) {
        for (double x = DASH_PITCH / 2.0; x < WIDTH; x += DASH_PITCH) {
            if (!locate(view, x, y, point)) continue;
            tensor q = at_pixel(cut, x, y);
            draw_dash(canvas, q, view, view * WIDTH + x, y, colour_scale(brightness(q, m) < 0.35));
        }
    }
}

bool draw_sections(const slab *grid, const material *m, const double *q, const char *name) {
    section *cuts = zeroed(SECTIONS, sizeof *cuts);
    for (int view = 0; view < SECTIONS; view++) collect(grid, q, view, cuts[view]);
    bool saved = true;
    if (grid->rank == 0) {
        picture canvas = picture_new(SECTIONS * WIDTH, HEIGHT);
        for (int view = 0; view < SECTIONS; view++) draw_view(&canvas, cuts[view], view, m);
        saved = png_save(&canvas, name);
        free(canvas.pixels);
    }
    free(cuts);
    return saved;
}
