/* The job's inputs: finding one by its path, and reading it from the host. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "portable/job.h"

/* Follows a path from a folder. Returns an error number of the C library, or 0. */
int gs_input_find(const gs_job_entry *folder, const char *path, size_t length,
                  const gs_job_entry **found);

/* Its name if the entry lies directly in the folder, or else NULL. */
const char *gs_input_name_in(const gs_job_entry *folder, const gs_job_entry *entry);

/* What was last fetched of one input. It starts as all zero, and its owner frees `bytes`. */
typedef struct {
    char *bytes;
    int64_t offset;
    size_t count;
} gs_read_ahead;

/* Returns the bytes read, which are fewer only at the end, or -1 if the host could not get any. */
int gs_input_read(const gs_job_entry *input, gs_read_ahead *ahead, int64_t offset, char *bytes,
                  size_t count);
