/* Cartesian topologies on spanning communicators. Ranks are never reordered. */
#pragma once

#include "comm/comm.h"

/* NULL gives NULL. */
gs_cart *gs_cart_copy(const gs_cart *cart);
