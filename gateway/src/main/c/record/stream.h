/* A rank's records, as docs/rank-protocol.md defines them, on their way into the ring. Any thread
 * may write. A full ring makes the writer wait, since a gap would spoil all that follows. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    GS_THREAD = 1,
    GS_THREAD_END,
    GS_REGION,
    GS_ENTER,
    GS_ENTER_MANY,
    GS_LEAVE_REGION,
    GS_SEND,
    GS_ISEND,
    GS_SENT,
    GS_WITHDRAWN,
    GS_POSTED,
    GS_RECEIVE,
    GS_GIVEN_UP,
    GS_COLLECTIVE,
    GS_COLLECTIVE_STARTED,
    GS_COLLECTIVE_DONE,
    GS_COMM,
    GS_COMM_NAME,
    GS_RANK,
    GS_STOPPED,
} gs_record_kind;

enum { GS_MAX_TEXT_BYTES = 1024 };

typedef struct {
    gs_record_kind kind;
    int64_t time;
    const uint64_t *fields;
    size_t field_count;
    /* The kinds that end in a list have one of these two. */
    const char *text;
    const int *numbers;
    size_t length;
} gs_record;

/* In the initializer of a gs_record. */
#define GS_FIELDS(...)                                                                             \
    .fields = (const uint64_t[]){__VA_ARGS__},                                                     \
    .field_count = sizeof((const uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t)

/* An MPI function, or a stretch of the program. */
typedef struct {
    const char *name;
    bool is_mpi;
    bool polls;         /* programs wait by repeating it */
    atomic_uint number; /* from 1, once the stream has defined it */
} gs_region;

/* False once the recording has ended, and in a signal handler that has interrupted a write. */
bool gs_stream_is_open(void);

/* Makes this process the one that its keeper records. Until then, records stay in the process. */
void gs_stream_claim(void);

void gs_stream_put(const gs_record *record);

/* The number by which records name the region. */
uint64_t gs_stream_number(gs_region *region, int64_t time);

/* The last record of this thread, whose number another may then take. */
void gs_stream_end_thread(void);
