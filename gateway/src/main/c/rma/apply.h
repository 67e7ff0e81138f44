/* Carrying out the records that hold data. Each function is false if its record is malformed. */
#pragma once

#include "rma/source.h"

/* For GS_UPDATE and GS_FETCH. What lies outside the window is left undone, and the answer says so.
 */
bool gs_apply_access(gs_source *source, const gs_batch_record *record);

bool gs_apply_shape(gs_source *source, const gs_batch_record *record);

static inline void gs_answer_out_of_range(gs_answer *answer) {
    ((gs_verdict *)answer->draft.bytes)->is_out_of_range = true;
}

void gs_forget_shapes(gs_source *source, int first_slot);
