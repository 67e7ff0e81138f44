/* file_faults full: writes small/file, on a disk of under 8 MiB, from the last rank and then from
 * the first; opens `denied`; and ends by a fatal error.
 * file_faults die MODE: syncs `kept`, says so, and goes on writing until it is killed. */
#include <unistd.h>

#include "file_support.h"

static void fill_the_disk(int writer, const char *mode) {
    char *data = filled(MIB, 1);
    MPI_File file = open_file("small/file", NEW_FILE | MPI_MODE_DELETE_ON_CLOSE, mode);
    int error = MPI_SUCCESS;
    for (int i = 0; rank == writer && i < 8 && !error; i++)
        error = MPI_File_write(file, data, MIB, MPI_BYTE, MPI_STATUS_IGNORE);
    /* Nothing but the next call tells of it, once the home has answered. */
    while (rank == writer && !error) {
        usleep(1000);
        error = MPI_File_write_at(file, 0, data, 0, MPI_BYTE, MPI_STATUS_IGNORE);
    }
    if (rank == writer) CHECK_CLASS(error, MPI_ERR_NO_SPACE);
    CHECK_CLASS(MPI_File_sync(file), MPI_ERR_NO_SPACE);

    /* Once there is room, it works again. */
    OK(MPI_File_set_size(file, 0));
    OK(MPI_File_write_at(file, rank, data, 1, MPI_BYTE, MPI_STATUS_IGNORE));
    sync_barrier_sync(file);
    CHECK_EQ(size_of_file(file), size);
    CHECK_CLASS(MPI_File_preallocate(file, 8 * MIB), MPI_ERR_NO_SPACE);
    if (rank == writer) MPI_File_write_at(file, 9 * MIB, data, KIB, MPI_BYTE, MPI_STATUS_IGNORE);
    CHECK_CLASS(MPI_File_close(&file), MPI_ERR_NO_SPACE);
    free(data);
}

static void write_until_killed(const char *mode) {
    char *data = allocate(MIB);
    memset(data, 'a' + rank, MIB);
    MPI_File file = open_file("kept", NEW_FILE, mode);
    OK(MPI_File_write_at(file, rank * MIB, data, MIB, MPI_BYTE, MPI_STATUS_IGNORE));
    OK(MPI_File_sync(file));
    for (int round = 0;; round++) {
        MPI_Offset at = (size + rank + round % 4 * size) * MIB;
        OK(MPI_File_write_at(file, at, data, MIB, MPI_BYTE, MPI_STATUS_IGNORE));
        if (round == 4) printf("rank %d has synced\n", rank);
        fflush(stdout);
        usleep(10000);
    }
}

int main(int count, char **arguments) {
    start(&count, &arguments);
    if (strcmp(arguments[1], "die") == 0) write_until_killed(arguments[2]);
    if (strcmp(arguments[1], "full") == 0) {
        fill_the_disk(size - 1, "proxy");
        fill_the_disk(size - 1, "compact");
        fill_the_disk(0, "proxy");
        MPI_File file;
        CHECK_CLASS(try_to_open(WORLD, "denied", MPI_MODE_RDONLY, NULL, NULL, &file),
                    MPI_ERR_ACCESS);
        MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
        if (rank == 0) printf("all were reported\n");
        fflush(stdout);
        open_file("absent", MPI_MODE_RDONLY, NULL);
    }
    return finish("file_faults");
}
