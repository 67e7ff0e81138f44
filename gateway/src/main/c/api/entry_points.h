/* What the generated entry points call. */
#pragma once

#include "api/handwritten.h"
#include "api/lifecycle.h"
#include "base/errors.h"
#include "base/grid.h"
#include "coll/meet.h"
#include "coll/schedule.h"
#include "coll/short_allreduce.h"
#include "comm/comm.h"
#include "comm/group.h"
#include "comm/idup.h"
#include "comm/inter.h"
#include "data/op.h"
#include "io/file.h"
#include "p2p/completion.h"
#include "p2p/courtesy.h"
#include "p2p/probe.h"
#include "p2p/progress.h"
#include "p2p/request.h"
#include "rma/window.h"

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

#define GS_EXPORT __attribute__((visibility("default")))
