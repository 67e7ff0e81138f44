/* Declares every gs_NAME, gs_plan_NAME and gs_site_NAME that api/functions.txt asks for, with the
 * parameters of the site's own mpi.h. */
#pragma once

#include "base/native.h"

typedef struct gs_comm gs_comm;
typedef struct gs_file gs_file;
typedef struct gs_schedule gs_schedule;

#include "generated/handwritten.h"
