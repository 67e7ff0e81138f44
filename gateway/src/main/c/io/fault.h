/* What went wrong in a file call. It is passed around as a value, and raised once, at the end. */
#pragma once

#include <stdbool.h>

#include "base/fail.h"
#include "base/lock.h"
#include "base/native.h"
#include "io/frame.h"

/* The text lasts until this thread's next fault. */
typedef struct {
    gs_fault_kind kind;
    const char *text;
} gs_fault;

#define GS_NO_FAULT ((gs_fault){GS_FINE, ""})

enum { GS_FAULT_TEXT_BYTES = 512 };

gs_fault gs_fault_of(gs_fault_kind kind, const char *format, ...) GS_PRINTF(2);

int gs_fault_class(gs_fault fault);

/* Calls the file's error handler, unless there is no fault, and returns the error class. */
int gs_fault_raise(MPI_File handle, gs_fault fault);

/* What a message calls this rank: in separate worlds, its rank in its own. */
int gs_fault_rank(void);

/* For faults that the class alone would not explain, or that a program must not miss. */
void gs_fault_print(gs_fault fault);

/* Collective. If any rank has a fault, every rank gets one, and its own if it has one. Ranks that
 * have a value must all have the same. */
gs_fault gs_fault_agree(MPI_Comm comm, gs_fault own, int64_t value);

/* Collective calls of a file's own, on any kind of communicator. */
#define GS_TOGETHER(call)                                                                          \
    do {                                                                                           \
        const char *function_ = gs_function;                                                       \
        GS_MUST(call);                                                                             \
        gs_function = function_;                                                                   \
    } while (0)
