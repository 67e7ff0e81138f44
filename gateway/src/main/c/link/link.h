/* A rank's connection to its gateway.
 *
 * A gateway always reads and forwards only whole frames. So writing a frame, and reading the rest
 * of one that has begun, may block: neither waits for another rank. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "link/frame.h"

/* False if the program was not started by gridspan. */
bool gs_link_is_expected(void);

bool gs_link_is_open(void);

/* The number of sites in the job, known before the link is open. */
int gs_link_site_count(void);

/* Tells the gateway that this rank is entering the site's MPI_Init, which may never return. */
void gs_link_announce(void);

/* Says HELLO, with this rank's place in the site's own MPI. */
void gs_link_open(int rank, int size);

/* Blocks until the job starts, and fills in gs_grid's endpoints and sites. Takes the same place. */
void gs_link_await_welcome(int rank, int size);

void gs_link_close(void);

/* Asks the gateway to end the job, and waits until it does. False if it cannot be asked. */
bool gs_link_abort(int status, const char *cause);

void gs_link_send(gs_frame frame, const void *head, size_t head_bytes, const void *payload,
                  size_t payload_bytes);

/* Takes the next frame's header, if it has arrived. The caller then reads its whole body. */
bool gs_link_next(gs_frame *frame);

/* Reads from the current frame's body; discards the bytes if `destination` is NULL. */
void gs_link_read(void *destination, size_t bytes);

/* Whether bytes have been read ahead, which the socket will not announce again. */
bool gs_link_has_unread(void);

/* Sleeps until input arrives, for at most this long. It needs no lock. */
void gs_link_sleep(long nanoseconds);
