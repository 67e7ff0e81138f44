/* What the build bakes into a job's module. */
#pragma once

#include <stdint.h>

/* Each ends with a zero byte. The first is the program's name. */
extern const char gs_job_arguments[];
extern const int gs_job_argument_bytes;

enum { GS_FOLDER = -1 };

typedef struct {
    const char *path; /* relative, without "." and ".."; empty for the job's folder */
    int index;        /* among the job's inputs, or GS_FOLDER */
    int64_t size;
} gs_job_entry;

/* In the order of strcmp. */
extern const gs_job_entry gs_job_entries[];
extern const int gs_job_entry_count;
