/* Finding out whether other processes want this rank's core, and letting them have it. Any thread
 * may call these without the lock. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

int64_t gs_now_ns(void);

/* Gives up the core for a moment, if anybody wants it. Takes and returns the time. */
int64_t gs_yield(int64_t now);

/* Whether recent yields ran somebody else. */
bool gs_is_crowded(void);

/* Notes how long a round of polling took, which shows whether the core was taken away. */
void gs_note_round(int64_t start, int64_t end);

/* Whether others are waiting for the core although yielding does not give it to them. Only
 * sleeping helps then. */
bool gs_must_sleep(int64_t now);
