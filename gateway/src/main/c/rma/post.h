/* A window's own messages. Nobody waits for one: the engine calls `on_done` when it has ended. */
#pragma once

#include "p2p/request.h"
#include "rma/wire.h"

/* A batch or an answer that is being written. All zero is an empty one. */
typedef struct {
    char *bytes;
    int64_t size, capacity;
} gs_draft;

/* Room for so many more bytes, with zeros after it up to a multiple of 8. */
void *gs_draft_extend(gs_draft *draft, int64_t bytes);

typedef struct {
    const gs_comm *comm;
    int rank; /* of the other side, or GS_ANY */
    gs_window_tag tag;
    uint64_t number;
    void (*on_done)(gs_request *);
    void *owner;
} gs_route;

void gs_post_send(gs_route route, gs_data data);

/* Sends nothing, with the envelope's `failed` set. */
void gs_post_failure(gs_route route);

gs_request *gs_post_receive(gs_route route, gs_data data);
gs_request *gs_post_receive_blob(gs_route route, gs_blob *blob);

/* Ends the job. */
_Noreturn void gs_post_malformed(const gs_comm *comm, int rank, const char *what);
