#include "record/requests.h"

#include <string.h>

#include "record/tables.h"

/* Requests that are complete from the start may share a handle. Those that do form a ring, of which
 * the table has the one whose turn it is. */
struct gs_tracked {
    gs_tracked *next, *previous;
    MPI_Request handle;
    gs_work work;
    bool persists, is_active, is_cancelled;
    bool is_awaited; /* by a call in progress, which alone may complete it */
};

static gs_map requests;

static void track(gs_tracked *request) {
    gs_tracked *first = gs_map_get(&requests, GS_KEY(request->handle));
    request->next = first ? first : request;
    request->previous = first ? first->previous : request;
    request->next->previous = request->previous->next = request;
    if (!first || first->is_awaited) gs_map_put(&requests, GS_KEY(request->handle), request);
}

static void forget(gs_tracked *request) {
    uint64_t key = GS_KEY(request->handle);
    request->previous->next = request->next;
    request->next->previous = request->previous;
    if (request->next == request)
        gs_map_remove(&requests, key);
    else if (gs_map_get(&requests, key) == request)
        gs_map_put(&requests, key, request->next);
    free(request);
}

static gs_tracked *take(MPI_Request handle) {
    gs_tracked *first = gs_map_get(&requests, GS_KEY(handle)), *request = first;
    while (request && request->is_awaited) request = request->next == first ? NULL : request->next;
    if (!request) return NULL;
    request->is_awaited = true;
    if (request->next != request) gs_map_put(&requests, GS_KEY(handle), request->next);
    return request;
}

void gs_request_made(const gs_work *work, const MPI_Request *handle, bool persists, int error) {
    if (error && !persists) gs_work_give_up(work);
    if (error || !(work->sends || work->receives || work->is_collective)) return;
    gs_tracked *request = gs_zeroed(1, sizeof *request);
    *request = (gs_tracked){
        .handle = *handle, .work = *work, .persists = persists, .is_active = !persists};
    gs_tables_lock();
    track(request);
    gs_tables_unlock();
}

void gs_requests_starting(const gs_call *call, int count, const MPI_Request *handles) {
    gs_tables_lock();
    for (int i = 0; handles && i < count; i++) {
        gs_tracked *request = gs_map_get(&requests, GS_KEY(handles[i]));
        if (!request || request->is_active) continue;
        request->is_active = true;
        request->is_cancelled = false;
        gs_work_start(&request->work, call->start, false);
    }
    gs_tables_unlock();
}

void gs_request_cancelling(const MPI_Request *handle) {
    gs_tables_lock();
    gs_tracked *request = handle ? gs_map_get(&requests, GS_KEY(*handle)) : NULL;
    if (request) request->is_cancelled = true;
    gs_tables_unlock();
}

static void complete(gs_tracked *request, const MPI_Status *status, int error) {
    if (!request || !request->is_active) return;
    request->is_active = false;
    int cancelled = 0;
    if (request->is_cancelled && !error) native.Test_cancelled(status, &cancelled);
    if (cancelled)
        gs_work_give_up(&request->work);
    else
        gs_work_finish(&request->work, false, status, error);
}

void gs_request_freeing(const MPI_Request *handle) {
    gs_tables_lock();
    gs_tracked *request = handle ? take(*handle) : NULL;
    gs_tables_unlock();
    if (!request) return;
    /* This is the last that the program hears of it. A send goes on regardless. */
    MPI_Status status = {0};
    int done = request->work.sends && !request->work.receives && !request->is_cancelled;
    if (request->is_active && !done) native.Request_get_status(*handle, &done, &status);
    if (done) complete(request, &status, MPI_SUCCESS);
    gs_tables_lock();
    forget(request);
    gs_tables_unlock();
}

/* Returns whether any of them is followed here. */
static bool take_all(gs_awaited *awaited, int count, const MPI_Request *handles) {
    awaited->count = handles && count > 0 ? count : 0;
    awaited->handles = handles;
    awaited->allocated_statuses = NULL;
    awaited->tracked = awaited->count <= GS_FEW_REQUESTS
                           ? awaited->few_tracked
                           : gs_zeroed((size_t)count, sizeof *awaited->tracked);
    bool any = false;
    gs_tables_lock();
    for (int i = 0; i < awaited->count; i++)
        any |= (awaited->tracked[i] = take(handles[i])) != NULL;
    gs_tables_unlock();
    return any;
}

static void release_all(gs_awaited *awaited) {
    gs_tables_lock();
    for (int i = 0; i < awaited->count; i++) {
        gs_tracked *request = awaited->tracked[i];
        if (request && awaited->handles[i] == MPI_REQUEST_NULL)
            forget(request);
        else if (request)
            request->is_awaited = false;
    }
    gs_tables_unlock();
    if (awaited->tracked != awaited->few_tracked) free(awaited->tracked);
    free(awaited->allocated_statuses);
}

MPI_Status *gs_await_one(gs_awaited *awaited, int count, const MPI_Request *handles,
                         MPI_Status *status) {
    if (take_all(awaited, count, handles) && status == MPI_STATUS_IGNORE)
        *(status = awaited->few_statuses) = (MPI_Status){0};
    return awaited->statuses = status;
}

MPI_Status *gs_await_many(gs_awaited *awaited, int count, const MPI_Request *handles,
                          MPI_Status *statuses) {
    if (take_all(awaited, count, handles) && statuses == MPI_STATUSES_IGNORE) {
        if (count > GS_FEW_REQUESTS)
            statuses = awaited->allocated_statuses = gs_zeroed((size_t)count, sizeof *statuses);
        else
            statuses = memset(awaited->few_statuses, 0, (size_t)count * sizeof *statuses);
    }
    return awaited->statuses = statuses;
}

void gs_awaited_one(gs_awaited *awaited, const int *index, const int *flag, int error) {
    int done = error || (flag && !*flag) ? -1 : index ? *index : 0;
    /* A call that fails may leave its results unset. */
    for (int i = 0; error && i < awaited->count; i++)
        if (awaited->tracked[i] &&
            (awaited->handles[i] == MPI_REQUEST_NULL || (awaited->count == 1 && !flag)))
            done = i;
    if (done >= 0 && done < awaited->count)
        complete(awaited->tracked[done], awaited->statuses, error);
    release_all(awaited);
}

static bool has_statuses(const gs_awaited *awaited, int error) {
    int class = MPI_ERR_IN_STATUS;
    if (error) native.Error_class(error, &class);
    return class == MPI_ERR_IN_STATUS && awaited->statuses != MPI_STATUSES_IGNORE;
}

static void complete_listed(gs_awaited *awaited, int index, int place, int error) {
    const MPI_Status *status = &awaited->statuses[place];
    if (!error || status->MPI_ERROR != MPI_ERR_PENDING)
        complete(awaited->tracked[index], status, error ? status->MPI_ERROR : MPI_SUCCESS);
}

void gs_awaited_all(gs_awaited *awaited, const int *flag, int error) {
    if (has_statuses(awaited, error) && (error || !flag || *flag))
        for (int i = 0; i < awaited->count; i++) complete_listed(awaited, i, i, error);
    release_all(awaited);
}

void gs_awaited_some(gs_awaited *awaited, const int *count, const int *indices, int error) {
    if (has_statuses(awaited, error) && *count != MPI_UNDEFINED)
        for (int i = 0; i < *count; i++) complete_listed(awaited, indices[i], i, error);
    release_all(awaited);
}
