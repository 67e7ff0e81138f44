/* Follows requests from the call that makes one to the call that completes it. */
#pragma once

#include "record/work.h"

typedef struct gs_tracked gs_tracked;

enum { GS_FEW_REQUESTS = 16 };

/* The requests of one call that waits or tests. The call overwrites their handles. */
typedef struct {
    int count;
    const MPI_Request *handles;
    gs_tracked **tracked;
    MPI_Status *statuses;
    void *allocated_statuses;
    gs_tracked *few_tracked[GS_FEW_REQUESTS];
    MPI_Status few_statuses[GS_FEW_REQUESTS];
} gs_awaited;

/* After a call that starts work, or that makes a persistent request for it. */
void gs_request_made(const gs_work *work, const MPI_Request *handle, bool persists, int error);

void gs_requests_starting(const gs_call *call, int count, const MPI_Request *handles);
void gs_request_cancelling(const MPI_Request *handle);
void gs_request_freeing(const MPI_Request *handle);

/* These return what to pass as the call's status or statuses, since a receive's is needed. */
MPI_Status *gs_await_one(gs_awaited *awaited, int count, const MPI_Request *handles,
                         MPI_Status *status);
MPI_Status *gs_await_many(gs_awaited *awaited, int count, const MPI_Request *handles,
                          MPI_Status *statuses);

/* One of these follows, with the call's results. Those that a call does not have are NULL. */
void gs_awaited_one(gs_awaited *awaited, const int *index, const int *flag, int error);
void gs_awaited_all(gs_awaited *awaited, const int *flag, int error);
void gs_awaited_some(gs_awaited *awaited, const int *count, const int *indices, int error);
