/* Command lines of the form --name VALUE or --name=VALUE, described by a table. */
#ifndef OPTIONS_H
#define OPTIONS_H

#include <stdbool.h>

/* Exactly one of whole, real and file points to a variable, which holds the default. */
typedef struct {
    const char *name, *help;
    int *whole;
    double *real;
    const char **file; /* the word "none" gives NULL */
    double least, most;
    bool given;
} option;

/* Collective. The table ends with an entry without a name. Ends the program after --help, and
 * after a wrong call. */
void options_read(option *table, const char *summary, int argc, char **argv);

bool option_given(const option *table, const char *name);

#endif
