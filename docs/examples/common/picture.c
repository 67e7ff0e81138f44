#include "picture.h"

#include "program.h"

#include <math.h>
#include <string.h>

static double within_unit(double value) { return fmin(fmax(value, 0), 1); }

picture picture_new(int width, int height) {
    size_t count = (size_t)width * (size_t)height;
    picture canvas = {width, height, allocate(count, 3)};
    memset(canvas.pixels, 255, 3 * count);
    return canvas;
}

void picture_blend(picture *canvas, int x, int y, colour paint, double opacity) {
    if (x < 0 || x >= canvas->width || y < 0 || y >= canvas->height) return;
    uint8_t *pixel = canvas->pixels[(canvas->height - 1 - y) * canvas->width + x];
    double parts[3] = {paint.red, paint.green, paint.blue};
    for (int i = 0; i < 3; i++) {
        pixel[i] = (uint8_t)(pixel[i] + within_unit(opacity) * (255 * parts[i] - pixel[i]) + 0.5);
    }
}

void picture_line(picture *canvas, const double from[2], const double to[2], double width,
                  colour paint) {
    double dx = to[0] - from[0], dy = to[1] - from[1], reach = width / 2 + 0.5;
    int left = (int)(fmin(from[0], to[0]) - reach), right = (int)(fmax(from[0], to[0]) + reach);
    int low = (int)(fmin(from[1], to[1]) - reach), high = (int)(fmax(from[1], to[1]) + reach);
    for (int y = low; y <= high; y++) {
        for (int x = left; x <= right; x++) {
            double px = x + 0.5 - from[0], py = y + 0.5 - from[1];
            double along = within_unit((px * dx + py * dy) / (dx * dx + dy * dy + 1e-12));
            picture_blend(canvas, x, y, paint, reach - hypot(px - along * dx, py - along * dy));
        }
    }
}

colour colour_scale(double value) {
    static const colour stops[] = {{0.05, 0.05, 0.25},
                                   {0.36, 0.14, 0.52},
                                   {0.76, 0.25, 0.42},
                                   {0.97, 0.58, 0.27},
                                   {0.99, 0.95, 0.72}};
    enum { SPANS = sizeof stops / sizeof *stops - 1 };
    double place = within_unit(value) * SPANS;
    int span = place < SPANS ? (int)place : SPANS - 1;
    colour a = stops[span], b = stops[span + 1];
    double t = place - span;
    return (colour){a.red + t * (b.red - a.red), a.green + t * (b.green - a.green),
                    a.blue + t * (b.blue - a.blue)};
}
