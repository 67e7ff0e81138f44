/* Standard output and error. They leave as whole lines, so that ranks' lines do not mix. */
#pragma once

#include <stddef.h>

/* The stream is 1 or 2. */
void gs_output_write(int stream, const char *bytes, size_t count);

/* Ends unfinished lines, and so sends them. */
void gs_output_finish(void);
