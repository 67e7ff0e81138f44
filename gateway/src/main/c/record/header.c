/* The recorder's side of gridspan.h: marked regions, and the communicators of updates. */
#include <dlfcn.h>
#include <string.h>

#include "program/gridspan_library.h"
#include "record/comms.h"
#include "record/tables.h"

enum { MAX_NAMES = 65536 };

typedef struct {
    gs_region region;
    char name[];
} marked_region;

/* By the hash of the name, or by the next key that is free. */
static gs_map marked;

static gs_region *region_named(const char *name, size_t length) {
    static gs_region others = {.name = "(other regions)"};
    uint64_t key = 0;
    for (size_t i = 0; i < length; i++) key = (key ^ (uint8_t)name[i]) * 0x100000001B3;
    marked_region *found;
    while ((found = gs_map_get(&marked, key)) &&
           (strncmp(found->name, name, length) || found->name[length]))
        key++;
    if (found) return &found->region;
    if (marked.count == MAX_NAMES) return &others;
    found = gs_zeroed(1, sizeof *found + length + 1);
    found->region.name = memcpy(found->name, name, length);
    gs_map_put(&marked, key, found);
    return &found->region;
}

GS_EXPORT void gridspan_mark_1(int begins, const char *name, size_t length) {
    if (!gs_stream_is_open()) return;
    gs_tables_lock();
    gs_region *region = region_named(name, strnlen(name, GS_MIN(length, GS_MAX_TEXT_BYTES)));
    gs_tables_unlock();
    int64_t time = gs_clock_now();
    uint64_t number = gs_stream_number(region, time);
    GS_NOTE(begins ? GS_ENTER : GS_LEAVE_REGION, time, GS_FIELDS(number));
}

static const gridspan_library *library;

static int record_update(int (*update)(MPI_Comm *, gridspan_members *), MPI_Comm *comm,
                         gridspan_members *members, const void *caller) {
    static gs_region region = {.name = "gridspan_update", .is_mpi = true};
    gs_call call;
    if (!comm || !gs_call_begin(&call, &region, caller)) return update(comm, members);
    MPI_Comm before = *comm;
    int error = update(comm, members);
    if (!error && *comm != before) gs_note_comm(*comm, MPI_COMM_NULL, -1);
    gs_call_end(&call);
    return error;
}

static int update(MPI_Comm *comm, gridspan_members *members) {
    return record_update(library->update, comm, members, GS_CALLER);
}

static int update_ahead(MPI_Comm *comm, gridspan_members *members) {
    return record_update(library->update_ahead, comm, members, GS_CALLER);
}

GS_EXPORT const gridspan_library *gridspan_library_1(void) {
    static gridspan_library recorded;
    library = ((__typeof__(gridspan_library_1) *)dlsym(RTLD_NEXT, "gridspan_library_1"))();
    if (!library) return NULL;
    recorded = *library;
    recorded.update = update;
    recorded.update_ahead = update_ahead;
    return &recorded;
}
