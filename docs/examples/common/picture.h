/* A canvas to paint on. Its origin is the lower left corner. */
#ifndef PICTURE_H
#define PICTURE_H

#include <stdint.h>

/* Each from 0 to 1. */
typedef struct {
    double red, green, blue;
} colour;

typedef struct {
    int width, height;
    uint8_t (*pixels)[3]; /* by rows, from the top */
} picture;

/* A white canvas. The caller frees its pixels. */
picture picture_new(int width, int height);

/* Pixels outside the canvas are ignored. */
void picture_blend(picture *canvas, int x, int y, colour paint, double opacity);

/* A smooth stroke with round ends. */
void picture_line(picture *canvas, const double from[2], const double to[2], double width,
                  colour paint);

/* From dark blue at 0 through red to pale yellow at 1, growing steadily lighter. */
colour colour_scale(double value);

#endif
