/* Connecting to the gateway, for ranks and keepers alike. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/uio.h>

#include "link/job_file.h"

/* Returns a blocking socket on which HELLO has been said, or -1 with the reason in `problem`. */
int gs_dial(const char *job_path, const gs_job_file *job, gs_hello_body hello, char *problem,
            size_t capacity);

/* Sends a frame whose body has two parts, and sets its length. False if the gateway is gone. */
bool gs_write_frame(int socket, gs_frame frame, const void *head, size_t head_bytes,
                    const void *tail, size_t tail_bytes);

/* Discards input until the gateway closes the connection, for at most half a minute. */
void gs_await_close(int socket);
