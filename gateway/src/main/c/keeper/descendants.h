/* Ending everything that a rank started, such as the real program behind a wrapper script. */
#pragma once

#include <sys/types.h>

/* Makes orphans among this process's descendants its children, so that none can slip away. */
void gs_descendants_adopt(void);

/* Gives `rank`, unless it is 0, a moment to end by itself, and then kills all descendants. */
void gs_descendants_end(pid_t rank);
