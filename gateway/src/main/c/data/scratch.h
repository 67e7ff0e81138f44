/* Buffers for a collective's partial results. Those of about a segment's size are kept for the next
 * call: malloc would return them to the kernel, and fresh pages cost more than the arithmetic. */
#pragma once

#include <stddef.h>

void *gs_scratch_take(size_t bytes);
void gs_scratch_give(void *memory);
