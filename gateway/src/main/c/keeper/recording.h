/* Carries a rank's records from their ring to the gateway, on a connection and a thread of their
 * own: they must still flow when the gateway has hung up on the keeper to end the job. */
#pragma once

#include <stdbool.h>

#include "link/job_file.h"

/* Before the rank starts. False, after saying why, if it must run unrecorded. */
bool gs_recording_open(const char *job_path, const gs_job_file *job, gs_hello_body hello);

/* These do nothing unless that has succeeded. The thread inherits the caller's blocked signals. */
void gs_recording_start(void);
void gs_recording_rank_ended(void);

/* Returns when the gateway has the last records of all its ranks. A launcher that saw this keeper
 * fail sooner would kill the others with theirs. */
void gs_recording_await(void);
