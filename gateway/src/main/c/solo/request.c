#include "solo/request.h"

#include "base/errors.h"
#include "solo/handle.h"

static gs_map placeholders;

void solo_status_empty(MPI_Status *status, int source) {
    if (status != MPI_STATUS_IGNORE)
        *status = (MPI_Status){.MPI_SOURCE = source, .MPI_TAG = MPI_ANY_TAG};
}

int solo_inactive_request(void *buffer, int count, MPI_Datatype type, int from, int tag,
                          MPI_Comm comm, MPI_Request *request) {
    (void)buffer, (void)count, (void)type, (void)from, (void)tag, (void)comm;
    *request = solo_handle_new(&placeholders, &placeholders);
    return MPI_SUCCESS;
}

static int bad_request(void) {
    return gs_raise(MPI_COMM_WORLD, MPI_ERR_REQUEST, "a request is null, unknown or freed");
}

static int check_requests(int count, const MPI_Request *requests) {
    if (count < 0) return gs_raise(MPI_COMM_WORLD, MPI_ERR_COUNT, "the count is %d", count);
    if (count > 0 && !requests) return bad_request();
    for (int i = 0; i < count; i++)
        if (requests[i] != MPI_REQUEST_NULL && requests[i] != SOLO_REQUEST_DONE &&
            !solo_object(&placeholders, requests[i]))
            return bad_request();
    return MPI_SUCCESS;
}

static void finish(MPI_Request *request, MPI_Status *statuses, int at) {
    bool done = *request == SOLO_REQUEST_DONE;
    if (statuses != MPI_STATUSES_IGNORE)
        solo_status_empty(&statuses[at], done ? MPI_PROC_NULL : MPI_ANY_SOURCE);
    if (done) *request = MPI_REQUEST_NULL;
}

int solo_Testall(int count, MPI_Request requests[], int *flag, MPI_Status statuses[]) {
    if (!flag) return gs_raise(MPI_COMM_WORLD, MPI_ERR_ARG, "the flag's address is null");
    int error = check_requests(count, requests);
    if (error) return error;
    for (int i = 0; i < count; i++) finish(&requests[i], statuses, i);
    *flag = 1;
    return MPI_SUCCESS;
}

int solo_Test(MPI_Request *request, int *flag, MPI_Status *status) {
    return solo_Testall(1, request, flag, status);
}

int solo_Wait(MPI_Request *request, MPI_Status *status) {
    return solo_Test(request, &(int){0}, status);
}

int solo_Request_get_status(MPI_Request request, int *flag, MPI_Status *status) {
    return solo_Test(&request, flag, status);
}

int solo_Testany(int count, MPI_Request requests[], int *index, int *flag, MPI_Status *status) {
    int error = check_requests(count, requests), first = 0;
    if (error) return error;
    while (first < count && requests[first] != SOLO_REQUEST_DONE) first++;
    *index = first < count ? first : MPI_UNDEFINED;
    return solo_Test(first < count ? &requests[first] : &(MPI_Request){0}, flag, status);
}

int solo_Testsome(int count, MPI_Request requests[], int *finished, int indices[],
                  MPI_Status statuses[]) {
    int error = check_requests(count, requests), found = 0;
    if (error) return error;
    for (int i = 0; i < count; i++) {
        if (requests[i] != SOLO_REQUEST_DONE) continue;
        finish(&requests[i], statuses, found);
        indices[found++] = i;
    }
    *finished = found ? found : MPI_UNDEFINED;
    return MPI_SUCCESS;
}

int solo_Cancel(MPI_Request *request) {
    return request && *request == SOLO_REQUEST_DONE ? MPI_SUCCESS : bad_request();
}

int solo_Request_free(MPI_Request *request) {
    if (!request ||
        (*request != SOLO_REQUEST_DONE && !gs_map_remove(&placeholders, GS_KEY(*request))))
        return bad_request();
    *request = MPI_REQUEST_NULL;
    return MPI_SUCCESS;
}
