/* The window that the conformance programs for one-sided calls work on. */
#ifndef WINDOW_SUPPORT_H
#define WINDOW_SUPPORT_H

#include "conformance.h"

enum { CELLS = MIB, UNTOUCHED = -1 };

static MPI_Win window;
static int *cells;

static inline void open_window(void) {
    MPI_Win_allocate(CELLS * sizeof(int), sizeof(int), MPI_INFO_NULL, comm, &cells, &window);
    memset(cells, 0, CELLS * sizeof(int));
    MPI_Barrier(comm);
}

static inline void close_window(void) {
    CHECK_EQ(MPI_Win_free(&window), MPI_SUCCESS);
    CHECK(window == MPI_WIN_NULL);
}

static inline int put_int(int value, int to, MPI_Aint at) {
    static int values[64], next;
    int *kept = &values[next++ % COUNT_OF(values)];
    *kept = value;
    return MPI_Put(kept, 1, MPI_INT, to, at, 1, MPI_INT, window);
}

static inline int get_int(int from, MPI_Aint at) {
    int value = UNTOUCHED;
    MPI_Get(&value, 1, MPI_INT, from, at, 1, MPI_INT, window);
    MPI_Win_flush(from, window);
    return value;
}

static inline MPI_Aint address_at(int owner, const void *memory) {
    MPI_Aint address;
    MPI_Get_address(memory, &address);
    MPI_Bcast(&address, 1, MPI_AINT, owner, comm);
    return address;
}

#endif
