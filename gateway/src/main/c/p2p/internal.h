/* Messages of this library's own, to and from any endpoint, apart from the program's. */
#pragma once

#include "p2p/request.h"

/* The request is detached and has its envelope. */
void gs_internal_send(gs_request *send, int endpoint);
void gs_internal_receive(gs_request *receive);

/* Counts operations that somebody waits for together. */
typedef struct {
    int pending;
} gs_batch;

void gs_batch_send(gs_batch *batch, gs_data data, gs_envelope envelope, int endpoint);
void gs_batch_receive(gs_batch *batch, gs_data data, gs_envelope envelope);
void gs_batch_await(gs_batch *batch);
