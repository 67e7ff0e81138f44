/* One call of the program, from the generated wrapper's first line to its last. */
#pragma once

#include "base/native.h"
#include "record/clock.h"
#include "record/stream.h"

#define GS_EXPORT __attribute__((visibility("default")))
#define GS_CALLER __builtin_return_address(0)

typedef struct {
    gs_region *region, *outer;
    int64_t start;
} gs_call;

/* False if the call is not to be recorded, and needs no gs_call_end. */
bool gs_call_begin(gs_call *call, gs_region *region, const void *return_address);
void gs_call_end(const gs_call *call);

/* Writes a record of this thread, after any polls that it has held back. */
void gs_note(const gs_record *record);
#define GS_NOTE(KIND, TIME, ...) gs_note(&(gs_record){.kind = KIND, .time = TIME, __VA_ARGS__})

/* Says that a poll has found something, so that it is joined with no other. */
void gs_note_success(void);
