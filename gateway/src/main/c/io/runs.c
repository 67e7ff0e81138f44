#include "io/runs.h"

#include <stdbool.h>

#include "base/fail.h"

static bool join(gs_run *last, gs_run next) {
    int64_t gone = next.offset - last->offset;
    if (last->count == 1 && next.count == 1 && gone == last->length) {
        last->length += next.length;
        return true;
    }
    int64_t stride = last->count > 1 ? last->stride : gone;
    if (next.length != last->length || gone != last->count * stride ||
        (next.count > 1 && next.stride != stride))
        return false;
    last->stride = stride;
    last->count += next.count;
    return true;
}

void gs_runs_add(gs_runs *list, gs_run run) {
    if (run.length == 0 || run.count == 0) return;
    if (run.count == 1 || run.stride == run.length)
        run = (gs_run){run.offset, run.length * run.count, 0, 1};
    if (list->count > 0 && join(&list->runs[list->count - 1], run)) return;
    if (list->count == list->capacity) {
        list->capacity = GS_MAX(4, 2 * list->capacity);
        list->runs = gs_resize(list->runs, list->capacity, sizeof *list->runs);
    }
    list->runs[list->count++] = run;
}
