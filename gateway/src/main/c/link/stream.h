/* The bytes between a rank and its gateway: a socket, or on a portable node the host's imports.
 * None of these returns if the gateway is gone. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "link/frame.h"

/* Sends a frame whose body has two parts, and sets its length. */
void gs_stream_write(gs_frame frame, const void *head, size_t head_bytes, const void *tail,
                     size_t tail_bytes);

typedef enum { GS_WAIT_NOT, GS_WAIT_FOR_SOME, GS_WAIT_FOR_ALL } gs_stream_wait;

/* Returns the number of bytes read, which may be fewer than were waited for, or 0. */
size_t gs_stream_read(void *destination, size_t capacity, gs_stream_wait wait);

/* Sleeps until input arrives, for at most this long, which is less than a second. */
void gs_stream_sleep(long nanoseconds);
