/* Completing arrays that mix this library's requests with the site's. The site's MPI is given the
 * whole array and takes our handles for inactive ones; ours are then dealt with here. */
#include "p2p/completion.h"
#include "p2p/progress.h"
#include "p2p/status.h"

typedef struct {
    int done, pending; /* of ours */
    int first_done;
    bool needs_engine;
} census;

static bool expects_file_requests;

void gs_expect_file_requests(void) { expects_file_requests = true; }

static census take_census(int count, const MPI_Request *handles) {
    census found = {0};
    for (int i = 0; handles && i < count; i++) {
        gs_request *request = gs_request_find(handles[i]);
        if (!request) continue;
        if (gs_request_test(request)) {
            if (found.done++ == 0) found.first_done = i;
        } else {
            found.pending++;
            found.needs_engine |= request->needs_engine;
        }
    }
    return found;
}

static MPI_Status *status_at(MPI_Status *statuses, int index) {
    return statuses == MPI_STATUSES_IGNORE ? MPI_STATUS_IGNORE : &statuses[index];
}

/* Finishes one of ours into `statuses[at]`. The first error makes every status carry one, and the
 * first `filled` of them have been written so far. */
static int finish_into(MPI_Request *handle, MPI_Status *statuses, int at, int filled, int result) {
    int error = gs_handle_finish(handle, status_at(statuses, at));
    if (statuses != MPI_STATUSES_IGNORE) {
        for (int i = 0; error && !result && i < filled; i++) statuses[i].MPI_ERROR = MPI_SUCCESS;
        if (error || result) statuses[at].MPI_ERROR = error;
    }
    return error ? MPI_ERR_IN_STATUS : result;
}

static bool is_about_arguments(int error) {
    int class = MPI_SUCCESS;
    if (error) native.Error_class(error, &class);
    return error && class != MPI_ERR_IN_STATUS;
}

/* All of ours are done. */
static int test_rest(int count, MPI_Request *handles, int *flag, MPI_Status *statuses) {
    int result = native.Testall(count, handles, flag, statuses);
    if (is_about_arguments(result) || (!result && !*flag)) return result;
    for (int i = 0; i < count; i++)
        if (gs_request_find(handles[i]))
            result = finish_into(&handles[i], statuses, i, count, result);
    return result;
}

static int test_any(int count, MPI_Request *handles, int *index, int *flag, MPI_Status *status,
                    census ours) {
    int error = native.Testany(count, handles, index, flag, status);
    if (error || (*flag && *index != MPI_UNDEFINED)) return error;
    if (ours.pending || ours.done) *flag = ours.done > 0;
    if (!ours.done) return MPI_SUCCESS;
    *index = ours.first_done;
    return gs_handle_finish(&handles[*index], status);
}

static int test_some(int count, MPI_Request *handles, int *finished, int *indices,
                     MPI_Status *statuses, census ours) {
    int result = native.Testsome(count, handles, finished, indices, statuses);
    if (is_about_arguments(result)) return result;
    if (*finished == MPI_UNDEFINED && (ours.pending || ours.done)) *finished = 0;
    for (int i = ours.first_done; ours.done && i < count; i++) {
        gs_request *request = gs_request_find(handles[i]);
        if (!request || !request->done) continue;
        result = finish_into(&handles[i], statuses, *finished, *finished, result);
        indices[(*finished)++] = i;
    }
    return result;
}

/* The census for a call that does not wait, taken after one round of progress. */
static census progress_once(int count, const MPI_Request *handles) {
    gs_tick();
    census ours = take_census(count, handles);
    return ours.needs_engine && gs_progress() ? take_census(count, handles) : ours;
}

static void idle(gs_patience *patience, census ours) {
    if (ours.needs_engine)
        gs_idle(patience);
    else
        gs_idle_native(patience);
}

int gs_Testall(int count, MPI_Request handles[], int *flag, MPI_Status statuses[]) {
    int error = MPI_SUCCESS;
    if (progress_once(count, handles).pending && flag)
        *flag = 0;
    else
        error = test_rest(count, handles, flag, statuses);
    if (!error && !*flag) gs_missed();
    return error;
}

int gs_Testany(int count, MPI_Request handles[], int *index, int *flag, MPI_Status *status) {
    int error = test_any(count, handles, index, flag, status, progress_once(count, handles));
    if (!error && !*flag) gs_missed();
    return error;
}

int gs_Testsome(int count, MPI_Request handles[], int *finished, int indices[],
                MPI_Status statuses[]) {
    int error =
        test_some(count, handles, finished, indices, statuses, progress_once(count, handles));
    if (!error && *finished == 0) gs_missed();
    return error;
}

static int wait_rest(int count, MPI_Request *handles, MPI_Status *statuses) {
    for (gs_patience patience = {0};; gs_idle_native(&patience)) {
        int done = 0, error = test_rest(count, handles, &done, statuses);
        if (done || error) return error;
    }
}

/* MPICH 4.0's Testall aborts on a file request that an earlier Testall found done but kept. */
static int wait_singly(int count, MPI_Request *handles, MPI_Status *statuses) {
    int result = MPI_SUCCESS;
    for (int at = 0; at < count; at++) {
        bool ignored = statuses == MPI_STATUSES_IGNORE;
        int error = wait_rest(1, &handles[at], ignored ? statuses : &statuses[at]);
        if (is_about_arguments(error)) return error;
        if (!ignored && !error) statuses[at].MPI_ERROR = MPI_SUCCESS;
        if (error) result = error;
    }
    return result;
}

int gs_Waitall(int count, MPI_Request handles[], MPI_Status statuses[]) {
    gs_tick();
    for (int i = 0; handles && i < count; i++) {
        gs_request *request = gs_request_find(handles[i]);
        if (request) gs_request_await(request);
    }
    if (expects_file_requests && handles && count > 1) return wait_singly(count, handles, statuses);
    return wait_rest(count, handles, statuses);
}

int gs_Waitany(int count, MPI_Request handles[], int *index, MPI_Status *status) {
    gs_tick();
    for (gs_patience patience = {0};;) {
        census ours = take_census(count, handles);
        int done = 0, error = test_any(count, handles, index, &done, status, ours);
        if (done || error) return error;
        idle(&patience, ours);
    }
}

int gs_Waitsome(int count, MPI_Request handles[], int *finished, int indices[],
                MPI_Status statuses[]) {
    census ours = progress_once(count, handles);
    for (gs_patience patience = {0};; ours = take_census(count, handles)) {
        int error = test_some(count, handles, finished, indices, statuses, ours);
        if (error || *finished != 0) return error;
        idle(&patience, ours);
    }
}

#ifdef GS_HAS_Request_get_status_all

/* NULL unless it is ours and done. */
static const gs_request *done_among(const MPI_Request *handles, int index) {
    const gs_request *request = gs_request_find(handles[index]);
    return request && request->done ? request : NULL;
}

/* Some versions declare the arrays without const. */
int gs_Request_get_status_all(int count, const MPI_Request handles[], int *flag,
                              MPI_Status statuses[]) {
    int error = MPI_SUCCESS;
    if (progress_once(count, handles).pending && flag)
        *flag = 0;
    else
        error = native.Request_get_status_all(count, (MPI_Request *)handles, flag, statuses);
    for (int i = 0; !error && *flag && i < count; i++)
        if (done_among(handles, i)) gs_status_of(status_at(statuses, i), done_among(handles, i));
    if (!error && !*flag) gs_missed();
    return error;
}

int gs_Request_get_status_any(int count, const MPI_Request handles[], int *index, int *flag,
                              MPI_Status *status) {
    census ours = progress_once(count, handles);
    int error = native.Request_get_status_any(count, (MPI_Request *)handles, index, flag, status);
    if (error || (*flag && *index != MPI_UNDEFINED)) return error;
    if (ours.pending || ours.done) *flag = ours.done > 0;
    if (ours.done) gs_status_of(status, done_among(handles, *index = ours.first_done));
    if (!*flag) gs_missed();
    return MPI_SUCCESS;
}

int gs_Request_get_status_some(int count, const MPI_Request handles[], int *finished, int indices[],
                               MPI_Status statuses[]) {
    census ours = progress_once(count, handles);
    int result =
        native.Request_get_status_some(count, (MPI_Request *)handles, finished, indices, statuses);
    if (is_about_arguments(result)) return result;
    if (*finished == MPI_UNDEFINED && (ours.pending || ours.done)) *finished = 0;
    for (int i = 0; ours.done && i < count; i++) {
        if (!done_among(handles, i)) continue;
        gs_status_of(status_at(statuses, *finished), done_among(handles, i));
        indices[(*finished)++] = i;
    }
    if (*finished == 0) gs_missed();
    return result;
}

#endif
