/* The gateway's news of sites that have gone. */
#pragma once

#include <stdint.h>

/* One bit for each site of which this rank has had such news since the gateway had seen so many
 * departures in all. */
uint64_t gs_sites_gone_since(uint64_t departures);
