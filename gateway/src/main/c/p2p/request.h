/* An operation in flight that the site's MPI cannot finish alone.
 *
 * The program sees it as a real handle: a persistent receive that is never started. Invented
 * handles would crash the Fortran bindings, and the site's Test calls skip inactive ones, which
 * lets an array hold both kinds. */
#pragma once

#include "api/handwritten.h"
#include "base/list.h"
#include "data/data.h"

/* MPI_ANY_SOURCE and MPI_ANY_TAG, whose values differ between MPIs. */
enum { GS_ANY = -1 };

typedef struct {
    uint64_t context;
    int64_t tag;
    int source;  /* a rank in the communicator */
    bool failed; /* the collective that sent this has failed */
} gs_envelope;

/* Bytes whose number is learnt on arrival. */
typedef struct {
    char *bytes;
    int64_t size;
} gs_blob;

typedef struct gs_request gs_request;
struct gs_request {
    /* In at most one list: posted receives, a peer's queue, the polled or the finished ones. */
    gs_node node;
    bool done, cancelled, is_receive, synchronous;
    bool needs_engine;                       /* counts in gs_outstanding */
    bool is_collective;                      /* a schedule completes it */
    int error;                               /* not raised yet */
    void (*raise_error)(const gs_request *); /* NULL if that is done on a communicator */

    gs_envelope envelope; /* a receive's pattern, and then what it matched */
    gs_data data;
    gs_blob *blob; /* a receive fills this in place of `data` */
    char *staging; /* packed bytes, if `data` is not dense; freed with the request */
    int64_t bytes; /* received, or to be sent */
    gs_comm *comm; /* retained, for ranks and errors; NULL if it needs neither */

    MPI_Request handle;               /* the program's */
    struct gs_persistent *persistent; /* whose handle the program holds instead, if it is a run */
    MPI_Request inner;                /* the native operation that finishes it */
    bool status_is_native;
    bool status_is_final; /* its source is already the program's rank */
    MPI_Status status;

    void (*cancel)(gs_request *); /* NULL when it is too late */
    struct gs_queues *posted_in;
    uint64_t posting; /* its place in the order of posting */
    void *self_message;
    struct {
        struct gs_peer *peer;
        uint32_t id;
        int64_t sent;
        bool pushable;
    } remote;

    /* Nobody waits for a detached request: the engine calls `on_done`, if set, and destroys it. */
    bool detached;
    void (*on_done)(gs_request *);
    void *owner;
};

/* How many requests only the engine can advance. */
extern int gs_outstanding;

/* Retains the data's type, and the communicator if there is one. */
gs_request *gs_request_new(gs_data data, gs_comm *comm);
gs_request *gs_request_empty(void);

void gs_request_expect(gs_request *request);
void gs_request_complete(gs_request *request);
void gs_request_fail(gs_request *request, int error);
void gs_request_destroy(gs_request *request);

/* Gives it a handle, and takes the handle back. */
MPI_Request gs_request_publish(gs_request *request);
void gs_request_withdraw(gs_request *request);

/* Takes over what a nonblocking call has started, be it the site's request or ours. */
gs_request *gs_request_adopt(MPI_Request started);

/* A handle that the site's MPI takes for an inactive request. */
MPI_Request gs_request_placeholder(void);

gs_request *gs_request_find(MPI_Request handle);
bool gs_request_any(int count, const MPI_Request *handles);

void gs_request_detach(gs_request *request, void (*on_done)(gs_request *), void *owner);

/* Call once `inner` is set: the request completes when that does. */
void gs_request_follow(gs_request *request);

/* Whether it is done, asking the site's MPI if that is what it waits for. */
bool gs_request_test(gs_request *request);

/* Whether some detached request waits for the site's MPI. */
bool gs_requests_are_polled(void);

/* The engine's part for detached requests. Each says whether anything happened. */
bool gs_requests_poll(void);
bool gs_requests_reap(void);

/* Destroys reaped requests that may hold a communicator's last reference. Its delete callbacks may
 * wait for messages, so this is called outside a round of progress. */
void gs_requests_retire(void);

void gs_requests_stop(void);
