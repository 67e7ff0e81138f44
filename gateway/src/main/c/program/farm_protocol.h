/* The farm's messages. Rank 0 sends each worker a stream of orders, which goes on from one
 * communicator to the next. The worker answers each FARM_TASKS once, in order, on the communicator
 * that brought it, and sends nothing else. */
#pragma once

#include <stdint.h>

#include "gridspan_runtime.h"

enum { FARM_ORDER_TAG = 32766, FARM_ANSWER_TAG = 32767 };

typedef enum {
    FARM_WELCOME = 1, /* comes first, with rank 0's sizes; `number` counts the farms so far */
    FARM_TASKS,       /* `count` tasks follow; the answer repeats `number` */
    FARM_ANSWER,      /* the results of the first `count` tasks follow */
    FARM_DROP,        /* the tasks so far are no longer needed, and may be answered with none */
    FARM_UPDATE,      /* call update_ahead; the stream goes on in the new communicator */
    FARM_CLOSE,       /* drop, and return */
    FARM_DISMISS,     /* drop, and leave the job */
} farm_kind;

/* Its size keeps what follows aligned for any type. */
typedef struct {
    _Alignas(16) int32_t kind;
    int32_t count;
    uint32_t number;
    uint32_t task_size, result_size;
    uint32_t unused[3];
} farm_header;

/* The most tasks in one order. */
int farm_largest_bundle(const gridspan_farm_setup *setup);

/* Computes one task into memory that may hold anything. */
void farm_compute(const gridspan_farm_setup *setup, const void *task, void *result);

/* Waits between two polls, the longer the longer nothing has happened. */
void farm_pause(double quiet_since);

/* Every rank but 0: computes until the farm is closed, or this node leaves. */
void farm_serve(MPI_Comm *comm, const gridspan_farm_setup *setup);
