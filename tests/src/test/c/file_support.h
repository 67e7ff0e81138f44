/* What the test programs of MPI-IO share. */
#ifndef FILE_SUPPORT_H
#define FILE_SUPPORT_H

#include "assertions.h"

#define OK(call) CHECK_EQ(call, MPI_SUCCESS)
#define WORLD MPI_COMM_WORLD
#define NEW_FILE (MPI_MODE_CREATE | MPI_MODE_RDWR)

static int rank, size;

/* All ranks draw the same numbers. */
static uint64_t dice;

static inline int draw(int bound) {
    dice = scramble(dice);
    return (int)((dice >> 16) % (uint64_t)bound);
}

/* A hint that is NULL is not given. */
static inline int try_to_open(MPI_Comm comm, const char *name, int amode, const char *mode,
                              const char *home, MPI_File *file) {
    MPI_Info info;
    MPI_Info_create(&info);
    if (mode) MPI_Info_set(info, "gridspan_io", mode);
    if (home) MPI_Info_set(info, "gridspan_home", home);
    /* Data sieving would undo other ranks' writes under a plain MPI that has no locks. */
    MPI_Info_set(info, "romio_ds_write", "disable");
    int error = MPI_File_open(comm, name, amode, info, file);
    MPI_Info_free(&info);
    return error;
}

static inline MPI_File open_file(const char *name, int amode, const char *mode) {
    MPI_File file;
    OK(try_to_open(WORLD, name, amode, mode, NULL, &file));
    return file;
}

static inline void sync_barrier_sync(MPI_File file) {
    OK(MPI_File_sync(file));
    MPI_Barrier(WORLD);
    OK(MPI_File_sync(file));
}

static inline MPI_Offset size_of_file(MPI_File file) {
    MPI_Offset bytes;
    OK(MPI_File_get_size(file, &bytes));
    return bytes;
}

static inline void start(int *count, char ***arguments) {
    MPI_Init(count, arguments);
    rank = rank_in(WORLD);
    size = size_of(WORLD);
}

static inline int finish(const char *program) {
    MPI_Barrier(WORLD);
    if (rank == 0) printf("%s: ok on %d ranks\n", program, size);
    return MPI_Finalize();
}

#endif
