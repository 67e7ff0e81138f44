#include "io/own_program.h"

#include <sys/stat.h>

#include "io/direct.h"

static const char PROGRAM[] = "/proc/self/exe";

bool gs_own_program_open(gs_file *file, const char *name) {
    struct stat named, running;
    file->is_own_program = (file->amode & MPI_MODE_RDONLY) &&
                           !(file->amode & MPI_MODE_DELETE_ON_CLOSE) && name &&
                           !stat(name, &named) && !stat(PROGRAM, &running) &&
                           named.st_dev == running.st_dev && named.st_ino == running.st_ino;
    if (file->is_own_program) {
        file->size = running.st_size;
        gs_direct_open(file, PROGRAM);
    }
    int is_open = file->direct != MPI_FILE_NULL;
    GS_TOGETHER(PMPI_Allreduce(MPI_IN_PLACE, &is_open, 1, MPI_INT, MPI_MIN, file->comm));
    if (!is_open) {
        gs_direct_close(file);
        return false;
    }
    file->home = -1;
    file->position = file->amode & MPI_MODE_APPEND ? file->size : 0;
    gs_view_make(&file->view, 0, MPI_BYTE, MPI_BYTE, "native");
    gs_file_register(file);
    return true;
}

gs_fault gs_own_program_ask(const gs_file *file, gs_file_op op, int64_t *value) {
    if (op == GS_FILE_POINTER_ADD || op == GS_FILE_POINTER_SET)
        return gs_fault_of(GS_NOT_ALLOWED, "the program's file has no shared pointer; --export it");
    *value = file->size;
    return GS_NO_FAULT;
}
