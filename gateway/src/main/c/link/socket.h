/* What a fixed rank's bell needs to know of its link. */
#pragma once

#include <stdint.h>

int gs_socket_descriptor(void);

/* GS_ID_BYTES that tell this site of this job from any other. */
const uint8_t *gs_socket_job_id(void);
