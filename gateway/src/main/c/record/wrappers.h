/* What the generated wrappers call. */
#pragma once

#include "record/collectives.h"
#include "record/comms.h"
#include "record/requests.h"

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
