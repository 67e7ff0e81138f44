/* The predefined operations on packed values, with the same bits under every MPI. The values need
 * not be aligned, and their type is known only by what it holds, as at the target of a window. */
#pragma once

#include <stdbool.h>

#include "data/basic.h"

/* Whether the action is defined for the type. Takes any numbers. */
bool gs_can_combine(gs_action action, gs_basic basic);

/* values = values ACTION operands, for an action other than GS_NO_OP and GS_REPLACE. The operands
 * of GS_COMPARE_AND_SWAP are the new value and then the expected one. */
void gs_combine(gs_action action, gs_basic basic, char *values, const char *operands,
                int64_t bytes);
