/* Around a blocking call of the site's MPI that makes a communicator. All members at this site must
 * have met first, since nothing moves between sites while it runs. */
#pragma once

#include "base/grid.h"
#include "p2p/courtesy.h"

/* A call that runs the program's callbacks must not be sealed. */
static inline gs_absence gs_native_call_begin(bool sealed) {
    gs_absence absence = gs_step_out();
    gs_sealed = sealed;
    gs_courtesy_begin();
    return absence;
}

static inline int gs_native_call_end(gs_absence absence, int result) {
    gs_courtesy_end(result);
    gs_sealed = false;
    gs_step_in(absence);
    return result;
}
