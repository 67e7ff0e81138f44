/* The lock around the recorder's tables of handles. Nothing calls MPI while it holds it. */
#pragma once

#include "base/fail.h"
#include "base/map.h"

void gs_tables_lock(void);
void gs_tables_unlock(void);
