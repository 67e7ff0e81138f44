/* The file in which a gateway tells its ranks how to reach it. */
#pragma once

#include <limits.h>

#include "link/frame.h"

/* What a keeper puts into its rank's environment. */
#define GS_JOB_VARIABLE "GRIDSPAN_JOB_FILE"
#define GS_TICKET_VARIABLE "GRIDSPAN_TICKET"

enum { GS_MAX_ADDRESSES = 16, GS_NAME_BYTES = 256 };

typedef struct {
    uint8_t id[GS_ID_BYTES], token[GS_TOKEN_BYTES];
    int sites, hold;
    char site[GS_NAME_BYTES], host[GS_NAME_BYTES], library[PATH_MAX], socket[PATH_MAX];
    char recorder[PATH_MAX]; /* empty unless the job is recorded */
    struct {
        char host[GS_NAME_BYTES], port[8];
    } addresses[GS_MAX_ADDRESSES];
    int address_count;
} gs_job_file;

/* Returns NULL, or what is wrong. */
const char *gs_job_file_read(const char *path, gs_job_file *job);
