/* Messages of this library's own, to and from any endpoint, apart from the program's. */
#pragma once

#include "p2p/request.h"

/* The request has its envelope. A loose communicator sends the program's messages this way too. */
void gs_internal_send(gs_request *send, int endpoint);
void gs_internal_receive(gs_request *receive);

/* Sends a copy of the bytes, which nobody waits for. */
void gs_internal_post(const void *bytes, int64_t count, gs_envelope envelope, int endpoint);

/* Counts operations that somebody waits for together. */
typedef struct {
    int pending;
    int error; /* of any of them; not raised */
} gs_batch;

void gs_batch_send(gs_batch *batch, gs_data data, gs_envelope envelope, int endpoint);
void gs_batch_receive(gs_batch *batch, gs_data data, gs_envelope envelope);
void gs_batch_await(gs_batch *batch);
