#include "rma/apply.h"

#include <string.h>

#include "data/combine.h"

static void update(gs_place place, const gs_batch_record *record) {
    /* The engine's lock guards it. */
    static char gathered[GS_BATCH_BYTES];
    const char *operands = (const char *)(record + 1);
    int64_t skip = record->detail, bytes = record->bytes;
    if (record->action == GS_REPLACE) {
        gs_place_write(place, skip, bytes, operands);
    } else if (!place.shape) {
        gs_combine(record->action, record->basic, gs_offset(place.base, skip), operands, bytes);
    } else {
        gs_place_read(place, skip, bytes, gathered);
        gs_combine(record->action, record->basic, gathered, operands, bytes);
        gs_place_write(place, skip, bytes, gathered);
    }
}

static void fetch(gs_answer *answer, gs_place place, const gs_batch_record *record,
                  bool is_within) {
    gs_verdict *verdict = gs_draft_extend(&answer->draft, (int64_t)sizeof *verdict + record->bytes);
    verdict->is_out_of_range = !is_within;
    if (is_within)
        gs_place_read(place, record->detail, record->bytes, (char *)(verdict + 1));
    else
        memset(verdict + 1, 0, record->bytes);
    if (2 * (int64_t)record->bytes > answer->draft.size)
        answer->element = record->basic == GS_F64   ? GS_DOUBLE
                          : record->basic == GS_F32 ? GS_FLOAT
                                                    : GS_UNKNOWN;
}

static bool is_sound(const gs_source *source, const gs_batch_record *record) {
    bool has_shape = record->slot < GS_SHAPE_SLOTS && source->shapes[record->slot];
    int64_t fetched = source->answer->draft.size + (int64_t)sizeof(gs_verdict) + record->bytes;
    return (has_shape || record->slot == GS_NO_SHAPE) && record->detail >= 0 &&
           gs_can_combine(record->action, record->basic) &&
           (record->kind == GS_UPDATE || fetched <= GS_BATCH_BYTES);
}

bool gs_apply_access(gs_source *source, const gs_batch_record *record) {
    if (!is_sound(source, record)) return false;
    const gs_window *window = source->window;
    gs_place place = {gs_offset(window->base, record->offset),
                      record->slot == GS_NO_SHAPE ? NULL : source->shapes[record->slot]};
    bool is_within = gs_place_is_within(place, record->detail, record->bytes, &window->memory);
    if (record->kind == GS_FETCH)
        fetch(source->answer, place, record, is_within);
    else if (!is_within)
        gs_answer_out_of_range(source->answer);
    if (is_within && record->action != GS_NO_OP) update(place, record);
    return true;
}

void gs_forget_shapes(gs_source *source, int first_slot) {
    for (int slot = first_slot; slot < GS_SHAPE_SLOTS; slot++) {
        free(source->shapes[slot]);
        source->shapes[slot] = NULL;
    }
}

bool gs_apply_shape(gs_source *source, const gs_batch_record *record) {
    if (record->slot >= GS_SHAPE_SLOTS || record->offset <= 0 || record->offset > INT64_MAX / 64)
        return false;
    if (!source->new_shape) {
        gs_forget_shapes(source, record->slot);
        source->new_shape = gs_shape_new(source->new_runs = record->offset, record->detail);
    }
    gs_shape *shape = source->new_shape;
    const gs_run *runs = (const gs_run *)(record + 1);
    for (size_t i = 0; i < record->bytes / sizeof *runs; i++)
        if (shape->count == source->new_runs || !gs_shape_add(shape, runs[i])) return false;
    if (shape->count < source->new_runs) return true;
    if (source->shapes[record->slot]) return false;
    source->shapes[record->slot] = shape;
    source->new_shape = NULL;
    return true;
}
