/* The predefined operations on packed values. They are computed here, since a target knows a type
 * only by what it holds, and a window's bytes need not be aligned. */
#pragma once

#include <stdbool.h>

#include "rma/wire.h"

/* Whether the action is defined for the type. Takes any numbers. */
bool gs_can_combine(gs_action action, gs_basic basic);

/* values = values ACTION operands, for an action other than GS_NO_OP and GS_REPLACE. The operands
 * of GS_COMPARE_AND_SWAP are the new value and then the expected one. */
void gs_combine(gs_action action, gs_basic basic, char *values, const char *operands,
                int64_t bytes);
