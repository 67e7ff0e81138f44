/* Pictures as PNG files, without compression and so without a library. */
#ifndef PNG_H
#define PNG_H

#include "picture.h"

#include <stdbool.h>

/* Replaces the file at once, so that a reader never sees half of it. Says why if it fails. The
 * canvas may be up to 21,844 pixels wide. */
bool png_save(const picture *canvas, const char *name);

#endif
