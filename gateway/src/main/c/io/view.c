#include "io/view.h"

#include <strings.h>

#include "base/grid.h"
#include "data/type.h"
#include "io/handles.h"

static const int64_t FARTHEST = (int64_t)1 << 61;

static int64_t size_of(MPI_Datatype type) {
    MPI_Count size;
    GS_MUST(native.Type_size_x(type, &size));
    return size;
}

bool gs_type_suits_external(MPI_Datatype type) {
    MPI_Aint size;
    return !gs_type_of(type)->has_long_double &&
           native.Pack_external_size("external32", 1, type, &size) == MPI_SUCCESS &&
           size == size_of(type);
}

static bool rises(const gs_runs *tile, int64_t displacement) {
    int64_t least = -displacement;
    for (size_t i = 0; i < tile->count; i++) {
        gs_run run = tile->runs[i];
        if (run.offset < least || run.stride < 0) return false;
        least = run.offset + (run.count - 1) * run.stride;
    }
    return true;
}

/* A tile whose copies continue its one run becomes that run, as long as any file. */
static void lay_out(gs_view *view) {
    gs_run *first = view->tile.runs;
    view->has_gaps = view->tile.count != 1 || first->count > 1 || first->length != view->extent;
    if (!view->has_gaps) {
        first->length = FARTHEST;
    } else if (view->tile.count == 1 &&
               (first->count == 1 || first->count * first->stride == view->extent)) {
        first->stride = first->count == 1 ? view->extent : first->stride;
        first->count = FARTHEST / GS_MAX(first->stride, first->length);
    }
    view->shown = gs_zeroed(view->tile.count, sizeof *view->shown);
    for (size_t i = 0; i < view->tile.count; i++) {
        view->shown[i] = view->size;
        view->size += view->tile.runs[i].length * view->tile.runs[i].count;
    }
    if (view->tile.count == 1 && view->size > size_of(view->filetype))
        view->extent = first->count * GS_MAX(first->stride, first->length);
}

static gs_fault check(gs_view *view, MPI_Datatype etype, MPI_Datatype filetype, const char *name) {
    if (etype == MPI_DATATYPE_NULL || filetype == MPI_DATATYPE_NULL ||
        native.Send(view, 1, filetype, MPI_PROC_NULL, 0, gs_grid.self) != MPI_SUCCESS)
        return gs_fault_of(GS_BAD_TYPE, "the etype or the filetype is null or not committed");
    if (view->displacement < 0 || view->displacement > FARTHEST)
        return gs_fault_of(GS_BAD_ARGUMENT, "the displacement is %lld",
                           (long long)view->displacement);
    view->etype_size = size_of(etype);
    if (size_of(filetype) > 0 && (view->etype_size == 0 || size_of(filetype) % view->etype_size))
        return gs_fault_of(GS_BAD_ARGUMENT, "the filetype does not consist of etypes");
    view->etype_size = GS_MAX(1, view->etype_size);

    static const char *const known[] = {"native", "internal", "external32"};
    for (int i = 0; name && i < 3; i++)
        if (!strcasecmp(name, known[i])) view->representation = known[i];
    view->is_external = view->representation == known[2];
    if (!view->representation)
        return gs_fault_of(GS_BAD_REPRESENTATION,
                           "across sites the representations are native, internal and external32");
    if (view->is_external && !(gs_type_suits_external(etype) && gs_type_suits_external(filetype)))
        return gs_fault_of(GS_BAD_REPRESENTATION,
                           "across sites external32 cannot change the size of a type, as of long");
    return GS_NO_FAULT;
}

gs_fault gs_view_make(gs_view *view, int64_t displacement, MPI_Datatype etype,
                      MPI_Datatype filetype, const char *representation) {
    *view = (gs_view){.displacement = displacement};
    gs_fault fault = check(view, etype, filetype, representation);
    if (fault.kind) return fault;
    MPI_Count bound, extent;
    GS_MUST(native.Type_get_extent_x(filetype, &bound, &extent));
    view->extent = extent;
    view->tile = gs_runs_of_type(filetype);
    if (extent < 0 || !rises(&view->tile, displacement)) {
        free(view->tile.runs);
        return gs_fault_of(GS_BAD_TYPE, "the filetype's displacements are negative, or fall");
    }
    view->etype = gs_type_copy(etype);
    view->filetype = gs_type_copy(filetype);
    lay_out(view);
    return fault;
}

void gs_view_free(gs_view *view) {
    gs_type_drop(view->etype);
    gs_type_drop(view->filetype);
    free(view->tile.runs);
    free(view->shown);
}

bool gs_view_reaches(const gs_view *view, int64_t position, int64_t bytes) {
    if (view->size == 0 || position < 0 || position > FARTHEST - bytes) return false;
    return (position + bytes) / view->size <= FARTHEST / 4 / GS_MAX(1, view->extent);
}

gs_run gs_view_run(const gs_view *view, int64_t position, int64_t bytes) {
    int64_t within = position % view->size;
    size_t low = 0;
    for (size_t high = view->tile.count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(view->shown[middle] <= within ? &low : &high) = middle;
    }
    gs_run run = view->tile.runs[low];
    int64_t piece = (within - view->shown[low]) / run.length;
    int64_t done = (within - view->shown[low]) % run.length;
    run.offset += view->displacement + position / view->size * view->extent + piece * run.stride;
    if (done > 0 || bytes < run.length)
        return (gs_run){run.offset + done, GS_MIN(bytes, run.length - done), 0, 1};
    run.count = GS_MIN(run.count - piece, bytes / run.length);
    return run;
}

int64_t gs_view_position_of(const gs_view *view, int64_t offset) {
    int64_t low = 0;
    for (int64_t high = FARTHEST / view->etype_size; low < high;) {
        int64_t middle = low + (high - low) / 2, position = middle * view->etype_size;
        if (gs_view_reaches(view, position, 1) && gs_view_run(view, position, 1).offset < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low * view->etype_size;
}
