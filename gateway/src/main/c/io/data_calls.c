/* The calls that read and write. Each row below defines one for reading and one for writing. */
#include "io/access.h"

#define AT MPI_Offset offset,
#define NOWHERE
#define OFFSET_AT offset
#define OFFSET_NOWHERE 0

#define BLOCKING , MPI_Status *status
#define NONBLOCKING , MPI_Request *request
#define SPLIT
#define DO_BLOCKING(access) gs_access_run(file, access, status)
#define DO_NONBLOCKING(access) gs_access_start(file, access, request)
#define DO_SPLIT(access) gs_access_begin(file, access)

#define CALLS(read, write, where, placement, waits_for_others, how)                                \
    int gs_File_##read(gs_file *file, where void *base, MPI_Count count, MPI_Datatype type how) {  \
        gs_access access = {                                                                       \
            false, waits_for_others, placement, OFFSET_##where, base, count, type};                \
        return DO_##how(access);                                                                   \
    }                                                                                              \
    int gs_File_##write(gs_file *file, where const void *base, MPI_Count count,                    \
                        MPI_Datatype type how) {                                                   \
        gs_access access = {true, waits_for_others, placement, OFFSET_##where, base, count, type}; \
        return DO_##how(access);                                                                   \
    }

CALLS(read, write, NOWHERE, GS_AT_OWN_POINTER, false, BLOCKING)
CALLS(read_at, write_at, AT, GS_AT_OFFSET, false, BLOCKING)
CALLS(read_shared, write_shared, NOWHERE, GS_AT_SHARED_POINTER, false, BLOCKING)
CALLS(read_all, write_all, NOWHERE, GS_AT_OWN_POINTER, true, BLOCKING)
CALLS(read_at_all, write_at_all, AT, GS_AT_OFFSET, true, BLOCKING)
CALLS(read_ordered, write_ordered, NOWHERE, GS_IN_RANK_ORDER, true, BLOCKING)

CALLS(iread, iwrite, NOWHERE, GS_AT_OWN_POINTER, false, NONBLOCKING)
CALLS(iread_at, iwrite_at, AT, GS_AT_OFFSET, false, NONBLOCKING)
CALLS(iread_shared, iwrite_shared, NOWHERE, GS_AT_SHARED_POINTER, false, NONBLOCKING)
CALLS(iread_all, iwrite_all, NOWHERE, GS_AT_OWN_POINTER, false, NONBLOCKING)
CALLS(iread_at_all, iwrite_at_all, AT, GS_AT_OFFSET, false, NONBLOCKING)

CALLS(read_all_begin, write_all_begin, NOWHERE, GS_AT_OWN_POINTER, true, SPLIT)
CALLS(read_at_all_begin, write_at_all_begin, AT, GS_AT_OFFSET, true, SPLIT)
CALLS(read_ordered_begin, write_ordered_begin, NOWHERE, GS_IN_RANK_ORDER, true, SPLIT)

#define ENDS(read, write)                                                                          \
    int gs_File_##read(gs_file *file, void *base, MPI_Status *status) {                            \
        (void)base;                                                                                \
        return gs_access_end(file, status);                                                        \
    }                                                                                              \
    int gs_File_##write(gs_file *file, const void *base, MPI_Status *status) {                     \
        return gs_File_##read(file, (void *)base, status);                                         \
    }

ENDS(read_all_end, write_all_end)
ENDS(read_at_all_end, write_at_all_end)
ENDS(read_ordered_end, write_ordered_end)
