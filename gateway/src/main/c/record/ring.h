/* The memory through which a rank hands its records to its keeper. It outlives the rank, so even
 * kill -9 loses nothing that was written here. */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

/* The id of the shared segment, in the rank's environment. */
#define GS_RING_VARIABLE "GRIDSPAN_RING"

enum { GS_RING_MAGIC = 0x52505347, GS_RING_BYTES = 4 << 20 };

typedef struct {
    uint32_t magic;
    atomic_int claimed;   /* by the one process below the keeper that joins the job */
    atomic_int closed;    /* nobody wants more records */
    int64_t clock_origin; /* of that process */
    /* Both only grow. */
    _Alignas(64) _Atomic uint64_t written;
    _Alignas(64) _Atomic uint64_t read;
    _Alignas(64) uint8_t bytes[GS_RING_BYTES];
} gs_ring;
