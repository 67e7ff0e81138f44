#include "farm_protocol.h"

#include <string.h>

#include "farm_ledger.h"

enum { BUNDLE_BYTES = 64 << 10 };

/* A message from the same site wakes no sleeper. A portable node gets none such. */
static const double LEAST_PAUSE = 100e-6, LONGEST_PAUSE = 2e-3, PORTABLE_PAUSE = 0.25;

int farm_largest_bundle(const gridspan_farm_setup *setup) {
    size_t size = setup->task_size > setup->result_size ? setup->task_size : setup->result_size;
    size_t count = BUNDLE_BYTES / size;
    return count < 1 ? 1 : count > FARM_MOST_TASKS ? FARM_MOST_TASKS : (int)count;
}

void farm_compute(const gridspan_farm_setup *setup, const void *task, void *result) {
    memset(result, 0, setup->result_size);
    setup->work(task, result, setup->context);
}

void farm_pause(double quiet_since) {
    double pause = LEAST_PAUSE + (MPI_Wtime() - quiet_since) / 4;
    if (pause > LONGEST_PAUSE) pause = LONGEST_PAUSE;
    gridspan_runtime()->doze(GRIDSPAN_IS_PORTABLE ? PORTABLE_PAUSE : pause);
}
