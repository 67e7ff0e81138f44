/* The frames of the file channel, as docs/file-protocol.md defines them. */
#pragma once

#include "link/frame.h"

typedef enum {
    GS_FILE_READ = 1,
    GS_FILE_WRITE,
    GS_FILE_DATA,
    GS_FILE_ANSWER,
    GS_FILE_LOST,
    GS_FILE_OPEN,
    GS_FILE_CLOSE,
    GS_FILE_DELETE,
    GS_FILE_ATTACH,
    GS_FILE_DETACH,
    GS_FILE_EXPECT,
    GS_FILE_FLUSH,
    GS_FILE_RESIZE,
    GS_FILE_ALLOCATE,
    GS_FILE_POINTER_ADD,
    GS_FILE_POINTER_SET,
    GS_FILE_LOCK,
    GS_FILE_UNLOCK,
    GS_FILE_COMMIT = 21,
    GS_FILE_GET = 23,
} gs_file_op;

enum {
    GS_OPEN_READS = 1,
    GS_OPEN_WRITES = 2,
    GS_OPEN_CREATES = 4,
    GS_OPEN_EXCLUSIVE = 8,
    GS_OPEN_DELETES_ON_CLOSE = 16,
    GS_OPEN_APPENDS = 32,
    GS_OPEN_REREADS = 64,
};
enum { GS_FLUSH_DURABLE = 1, GS_FLUSH_WROTE_DIRECTLY = 2 };
enum { GS_GLOBAL = 256 };
enum { GS_MAX_RUNS = 2000, GS_MAX_FILE_DATA = 192 * 1024, GS_FILE_PAGE_BYTES = 128 * 1024 };

/* Error classes differ between MPIs, so these stand for them. A gateway sends those up to
 * GS_CONFLICT. */
typedef enum {
    GS_FINE,
    GS_NO_SUCH_FILE,
    GS_ACCESS,
    GS_FILE_EXISTS,
    GS_NO_SPACE,
    GS_QUOTA,
    GS_READ_ONLY,
    GS_BAD_FILE,
    GS_IO,
    GS_NOT_SERVED,
    GS_BAD_HINT,
    GS_NOT_SAME,
    GS_CONFLICT,
    GS_BAD_ARGUMENT,
    GS_BAD_COUNT,
    GS_BAD_TYPE,
    GS_BAD_BUFFER,
    GS_BAD_MODE,
    GS_BAD_REPRESENTATION,
    GS_NOT_ALLOWED,
} gs_fault_kind;

typedef struct {
    uint32_t id, file;
    int32_t home;
    uint32_t detail;
    int64_t value;
    uint32_t changes, runs;
} gs_file_body;

/* `count` pieces of `length` bytes, each `stride` after the one before. */
typedef struct {
    int64_t offset, length, stride, count;
} gs_run;
