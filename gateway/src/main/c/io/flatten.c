/* Turns a datatype into runs, by the calls that made it. */
#include <stdbool.h>

#include "base/fail.h"
#include "data/recipe.h"
#include "io/runs.h"

/* A type's runs, and how far apart its elements lie. */
typedef struct {
    gs_runs list;
    int64_t extent;
} shape;

static void repeat(gs_runs *to, const gs_runs *part, int64_t offset, int64_t count,
                   int64_t stride) {
    if (part->count == 1) {
        gs_run run = part->runs[0];
        if (run.count == 1 || run.count * run.stride == stride) {
            int64_t step = run.count == 1 ? stride : run.stride;
            gs_runs_add(to, (gs_run){offset + run.offset, run.length, step, run.count * count});
            return;
        }
    }
    for (int64_t copy = 0; part->count > 0 && copy < count; copy++) {
        for (size_t i = 0; i < part->count; i++) {
            gs_run run = part->runs[i];
            run.offset += offset + copy * stride;
            gs_runs_add(to, run);
        }
    }
}

/* Adds `blocks` blocks of `length` elements. Offset and stride are in bytes. */
static void add_blocks(gs_runs *to, const shape *element, int64_t offset, int64_t length,
                       int64_t blocks, int64_t stride) {
    if (blocks == 1) {
        repeat(to, &element->list, offset, length, element->extent);
        return;
    }
    gs_runs block = {0};
    repeat(&block, &element->list, 0, length, element->extent);
    repeat(to, &block, offset, blocks, stride);
    free(block.runs);
}

/* Puts the shape of one more dimension, of `size` elements, in the place of its element's. */
static void widen(shape *element, gs_runs wider, int64_t size) {
    free(element->list.runs);
    *element = (shape){wider, element->extent * size};
}

static void cut_subarray(shape *element, const gs_recipe *made) {
    int64_t dimensions = made->numbers[0];
    const int64_t *sizes = made->large ? made->large : made->numbers + 1;
    const int64_t *lengths = sizes + dimensions, *starts = lengths + dimensions;
    int64_t order = made->large ? made->numbers[1] : starts[dimensions];
    for (int64_t step = 0; step < dimensions; step++) {
        int64_t axis = order == MPI_ORDER_FORTRAN ? step : dimensions - 1 - step;
        gs_runs wider = {0};
        add_blocks(&wider, element, starts[axis] * element->extent, lengths[axis], 1, 0);
        widen(element, wider, sizes[axis]);
    }
}

/* Every distribution is a cyclic one with some length of block. */
static void cut_darray(shape *element, const gs_recipe *made) {
    int64_t rank = made->numbers[1], dimensions = made->numbers[2];
    const int64_t *sizes = made->large ? made->large : made->numbers + 3;
    const int64_t *kinds = made->numbers + 3 + (made->large ? 0 : dimensions);
    const int64_t *arguments = kinds + dimensions, *processes = arguments + dimensions;
    for (int64_t step = 0; step < dimensions; step++) {
        int64_t axis = processes[dimensions] == MPI_ORDER_FORTRAN ? step : dimensions - 1 - step;
        int64_t size = sizes[axis], among = processes[axis], place = rank, length = arguments[axis];
        for (int64_t later = dimensions - 1; later > axis; later--) place /= processes[later];
        if (kinds[axis] == MPI_DISTRIBUTE_NONE)
            length = size;
        else if (length == MPI_DISTRIBUTE_DFLT_DARG)
            length = kinds[axis] == MPI_DISTRIBUTE_BLOCK ? (size + among - 1) / among : 1;
        int64_t first = place % among * length, cycle = GS_MAX(1, among * length);
        int64_t whole = first + length > size ? 0 : (size - first - length) / cycle + 1;
        int64_t rest = first + whole * cycle, extent = element->extent;
        gs_runs wider = {0};
        add_blocks(&wider, element, first * extent, length, whole, cycle * extent);
        add_blocks(&wider, element, rest * extent, GS_MAX(0, size - rest), 1, 0);
        widen(element, wider, size);
    }
}

static shape shape_of(MPI_Datatype type) {
    MPI_Count bound, extent;
    GS_MUST(native.Type_get_extent_x(type, &bound, &extent));
    return (shape){gs_runs_of_type(type), extent};
}

static gs_runs runs_of_struct(const gs_recipe *made) {
    gs_runs list = {0};
    for (int64_t i = 0; i < made->type_count; i++) {
        shape part = shape_of(made->types[i]);
        add_blocks(&list, &part, gs_recipe_offset(made, i), gs_recipe_length(made, i), 1, 0);
        free(part.list.runs);
    }
    return list;
}

static gs_runs runs_of_derived(const gs_recipe *made) {
    int kind = made->combiner;
    if (kind == MPI_COMBINER_STRUCT) return runs_of_struct(made);
    const int64_t *number = made->numbers;
    shape element = shape_of(made->types[0]);
    if (kind == MPI_COMBINER_SUBARRAY) cut_subarray(&element, made);
    if (kind == MPI_COMBINER_DARRAY) cut_darray(&element, made);
    if (kind == MPI_COMBINER_SUBARRAY || kind == MPI_COMBINER_DARRAY || kind == MPI_COMBINER_DUP ||
        kind == MPI_COMBINER_RESIZED)
        return element.list;

    gs_runs list = {0};
    bool in_bytes = kind == MPI_COMBINER_HVECTOR || kind == MPI_COMBINER_HINDEXED ||
                    kind == MPI_COMBINER_HINDEXED_BLOCK;
    int64_t unit = in_bytes ? 1 : element.extent, count = number[0];
    if (kind == MPI_COMBINER_CONTIGUOUS) {
        add_blocks(&list, &element, 0, count, 1, 0);
    } else if (kind == MPI_COMBINER_VECTOR || kind == MPI_COMBINER_HVECTOR) {
        add_blocks(&list, &element, 0, number[1], count, number[2] * unit);
    } else if (kind == MPI_COMBINER_INDEXED || kind == MPI_COMBINER_HINDEXED) {
        for (int64_t i = 0; i < count; i++)
            add_blocks(&list, &element, number[1 + count + i] * unit, number[1 + i], 1, 0);
    } else if (kind == MPI_COMBINER_INDEXED_BLOCK || kind == MPI_COMBINER_HINDEXED_BLOCK) {
        for (int64_t i = 0; i < count; i++)
            add_blocks(&list, &element, number[2 + i] * unit, number[1], 1, 0);
    } else {
        gs_die(1, "a file's view has a datatype of the unknown combiner %d", kind);
    }
    free(element.list.runs);
    return list;
}

gs_runs gs_runs_of_type(MPI_Datatype type) {
    MPI_Count size, start, span;
    GS_MUST(native.Type_size_x(type, &size));
    gs_runs list = {0};
    if (size == 0) return list;
    if (gs_type_is_predefined(type)) {
        /* A pair such as MPI_SHORT_INT may have a gap before its int. */
        GS_MUST(native.Type_get_true_extent_x(type, &start, &span));
        int64_t last = span > size ? (int64_t)sizeof(int) : 0;
        gs_runs_add(&list, (gs_run){start, size - last, 0, 1});
        gs_runs_add(&list, (gs_run){start + span - last, last, 0, 1});
        return list;
    }
    gs_recipe made = gs_recipe_of(type);
    list = runs_of_derived(&made);
    gs_recipe_free(&made);
    return list;
}
