#include "domain.h"

#include "../common/program.h"

#include <stdlib.h>

domain domain_new(int columns, int rows) {
    domain d = {.cells = {columns, rows}};
    for (int axis = X; axis < AXES; axis++) {
        d.faces[axis] = allocate((size_t)d.cells[axis] + 1, sizeof(double));
        d.spans[axis] = allocate((size_t)d.cells[1 - axis], sizeof(span));
    }
    return d;
}

void domain_free(domain *d) {
    for (int axis = X; axis < AXES; axis++) free(d->faces[axis]), free(d->spans[axis]);
}
