/* bench_files read|write DOUBLES MEGABYTES: all ranks move a file in collective calls of so many
 * doubles each, through views that interleave them. Prints the seconds from before the file is
 * opened until it is closed at every rank. */
#include "file_support.h"

int main(int count, char **arguments) {
    start(&count, &arguments);
    CHECK(count == 4);
    int writes = strcmp(arguments[1], "write") == 0, doubles = atoi(arguments[2]);
    size_t bytes = (size_t)doubles * sizeof(double);
    int calls = (int)(atof(arguments[3]) * 1e6 / size / (double)bytes);
    char *data = allocate((size_t)calls * bytes);
    memset(data, 1, (size_t)calls * bytes);
    for (int call = 0; writes && call < calls; call++)
        fill(data + (size_t)call * bytes, bytes, (uint64_t)(call * size + rank) << 24);
    MPI_Datatype piece, turn;
    MPI_Type_contiguous(doubles, MPI_DOUBLE, &piece);
    MPI_Type_create_resized(piece, 0, (MPI_Aint)bytes * size, &turn);
    MPI_Type_commit(&turn);

    MPI_Barrier(WORLD);
    double began = MPI_Wtime();
    MPI_File file =
        open_file("field", writes ? MPI_MODE_CREATE | MPI_MODE_WRONLY : MPI_MODE_RDONLY, NULL);
    OK(MPI_File_set_view(file, (MPI_Offset)bytes * rank, MPI_DOUBLE, turn, "native",
                         MPI_INFO_NULL));
    for (char *next = data; next < data + (size_t)calls * bytes; next += bytes)
        OK(writes ? MPI_File_write_all(file, next, doubles, MPI_DOUBLE, MPI_STATUS_IGNORE)
                  : MPI_File_read_all(file, next, doubles, MPI_DOUBLE, MPI_STATUS_IGNORE));
    OK(MPI_File_close(&file));
    double seconds = MPI_Wtime() - began;

    for (int call = 0; call < calls; call++)
        CHECK(is_filled(data + (size_t)call * bytes, bytes, (uint64_t)(call * size + rank) << 24));
    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, WORLD);
    if (rank == 0) printf("seconds %f\n", seconds);
    return finish("bench_files");
}
