#include "schlieren.h"

#include "../common/png.h"
#include "../common/program.h"

#include <stdlib.h>

enum { WIDTH = 960, MOST_SAMPLES = 1024 };
enum { RHO, MACH, MASS_FLUX, STREAM_FUNCTION, FIELDS };
static const colour SOLID = {0.55, 0.57, 0.6}, BLACK = {0, 0, 0}, WHITE = {1, 1, 1};

/* Every cell of a small domain, and every few of a large one. Solid cells are zero. */
typedef struct {
    const domain *domain;
    int every, count[AXES];
    float (*values)[FIELDS];
} samples;

static samples collect(const block *b) {
    const domain *d = b->domain;
    int longest = d->cells[X] > d->cells[Y] ? d->cells[X] : d->cells[Y];
    samples s = {.domain = d, .every = (longest - 1) / MOST_SAMPLES + 1};
    for (int axis = X; axis < AXES; axis++) s.count[axis] = (d->cells[axis] - 1) / s.every + 1;
    int count = s.count[X] * s.count[Y];
    s.values = allocate((size_t)count, sizeof *s.values);
    for (int y = b->begin[Y]; y < b->end[Y]; y++) {
        for (int x = b->begin[X]; x < b->end[X]; x++) {
            if (x % s.every || y % s.every || !span_holds(&d->spans[X][y], x)) continue;
            primitive p = gas_primitive(block_cell(b, x, y));
            float *to = s.values[y / s.every * s.count[X] + x / s.every];
            to[RHO] = (float)p.density;
            to[MACH] = (float)(hypot(p.velocity[X], p.velocity[Y]) / sqrt(p.temperature));
            to[MASS_FLUX] = (float)(p.density * p.velocity[X]);
        }
    }
    MPI_Reduce(b->rank == 0 ? MPI_IN_PLACE : s.values, s.values, count * FIELDS, MPI_FLOAT, MPI_SUM,
               0, b->comm);
    return s;
}

static double place_of(const samples *s, int axis, int sample) {
    return domain_centre(s->domain, axis, sample * s->every);
}

/* The mass that passes below a point. Its contours are the streamlines, if the flow is steady. */
static void integrate_stream_function(samples *s) {
    for (int i = s->count[X]; i < s->count[X] * s->count[Y]; i++) {
        float *here = s->values[i], *below = s->values[i - s->count[X]];
        double height = place_of(s, Y, i / s->count[X]) - place_of(s, Y, i / s->count[X] - 1);
        here[STREAM_FUNCTION] =
            (float)(below[STREAM_FUNCTION] + height * (here[MASS_FLUX] + below[MASS_FLUX]) / 2);
    }
}

/* Where a row or column of pixels lies: in a cell, and some way from one sample to the next. */
typedef struct {
    int cell, sample;
    double way;
} position;

static position locate(const samples *s, int axis, double offset) {
    const double *faces = s->domain->faces[axis];
    double place = faces[0] + offset;
    position at = {0};
    while (at.cell < s->domain->cells[axis] - 1 && faces[at.cell + 1] < place) at.cell++;
    while (at.sample < s->count[axis] - 2 && place_of(s, axis, at.sample + 1) < place) at.sample++;
    double from = place_of(s, axis, at.sample), to = place_of(s, axis, at.sample + 1);
    at.way = fmax(0, fmin(1, (place - from) / (to - from)));
    return at;
}

/* A field's value at a pixel, from the samples of gas around it, and how steep it is there. */
typedef struct {
    double value, slope;
    bool enclosed; /* by four samples, and so not just continued towards an edge */
} reading;

static const float *gas_at(const samples *s, int x, int y) {
    if (x < 0 || x >= s->count[X] || y < 0 || y >= s->count[Y]) return NULL;
    const float *values = s->values[y * s->count[X] + x];
    return values[RHO] > 0 ? values : NULL;
}

static double derivative(const samples *s, int field, int axis, const int at[AXES]) {
    int dx = axis == X, dy = axis == Y;
    int low = gas_at(s, at[X] - dx, at[Y] - dy) ? -1 : 0;
    int high = gas_at(s, at[X] + dx, at[Y] + dy) ? 1 : 0;
    if (low == high) return 0;
    return (gas_at(s, at[X] + high * dx, at[Y] + high * dy)[field] -
            gas_at(s, at[X] + low * dx, at[Y] + low * dy)[field]) /
           (place_of(s, axis, at[axis] + high) - place_of(s, axis, at[axis] + low));
}

static reading read_field(const samples *s, int field, position x, position y) {
    double total = 1e-30, value = 0, slope[AXES] = {0};
    int found = 0;
    for (int corner = 0; corner < 4; corner++) {
        int at[AXES] = {x.sample + (corner & 1), y.sample + (corner >> 1)};
        if (!gas_at(s, at[X], at[Y])) continue;
        double weight = (corner & 1 ? x.way : 1 - x.way) * (corner >> 1 ? y.way : 1 - y.way);
        total += weight, found += weight > 0;
        value += weight * gas_at(s, at[X], at[Y])[field];
        for (int axis = X; axis < AXES; axis++)
            slope[axis] += weight * derivative(s, field, axis, at);
    }
    return (reading){value / total, hypot(slope[X], slope[Y]) / total, found == 4};
}

/* In lengths of the domain. The lines are at multiples of a square root, to show slow eddies too.
 */
static double distance_to_streamline(reading mass, double stream_flux) {
    double unit = 0.004 * stream_flux, nearest = floor(sqrt(fabs(mass.value) / unit)) + 0.5;
    return fabs(fabs(mass.value) - unit * nearest * nearest) / (mass.slope + 1e-30);
}

static picture paint(const samples *s) {
    const domain *d = s->domain;
    double pixel = (d->faces[X][d->cells[X]] - d->faces[X][0]) / WIDTH;
    double height = d->faces[Y][d->cells[Y]] - d->faces[Y][0];
    double mach = d->stream.of[MOMENTUM + X];
    picture canvas = picture_new(WIDTH, (int)lround(height / pixel));
    position columns[WIDTH];
    for (int x = 0; x < WIDTH; x++) columns[x] = locate(s, X, (x + 0.5) * pixel);
    for (int y = 0; y < canvas.height; y++) {
        position row = locate(s, Y, (y + 0.5) * pixel);
        for (int x = 0; x < WIDTH; x++) {
            picture_blend(&canvas, x, y, SOLID, 1);
            if (!span_holds(&d->spans[X][row.cell], columns[x].cell)) continue;
            double speed = read_field(s, MACH, columns[x], row).value / mach;
            double steepness = read_field(s, RHO, columns[x], row).slope;
            reading mass = read_field(s, STREAM_FUNCTION, columns[x], row);
            picture_blend(&canvas, x, y, colour_scale(0.05 + 0.88 * speed), 1);
            picture_blend(&canvas, x, y, BLACK, 0.5 * (1 - exp(-0.6 * steepness)));
            if (!mass.enclosed) continue;
            picture_blend(&canvas, x, y, WHITE,
                          0.6 * (1 - distance_to_streamline(mass, mach) / pixel));
        }
    }
    return canvas;
}

bool draw_flow(const block *b, const char *name) {
    samples s = collect(b);
    bool saved = true;
    if (b->rank == 0) {
        integrate_stream_function(&s);
        picture canvas = paint(&s);
        saved = png_save(&canvas, name);
        free(canvas.pixels);
    }
    free(s.values);
    return saved;
}
