/* Global files, for C and for Fortran. libgridspan does the work. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* for RTLD_DEFAULT */
#endif
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "gridspan_library.h"
#include "gridspan_support.h"

#ifdef GRIDSPAN_PORTABLE

static const char ABSENCE[] = "is not available on a portable node";

static const gridspan_global_files *find(void) { return NULL; }

#else

#include <dlfcn.h>

static const char ABSENCE[] = "works only in a program that `gridspan run` has started";

static const gridspan_global_files *find(void) {
    const gridspan_global_files *(*entry)(void);
    *(void **)&entry = dlsym(RTLD_DEFAULT, "gridspan_global_files_1");
    return entry ? entry() : NULL;
}

#endif

static int refuse(const char *function, MPI_Comm comm) {
    int started, ended;
    MPI_Initialized(&started);
    MPI_Finalized(&ended);
    if (!started || ended) {
        fprintf(stderr, "gridspan: call %s between MPI_Init and MPI_Finalize\n", function);
        exit(1);
    }
    fprintf(stderr, "gridspan: %s %s\n", function, ABSENCE);
    MPI_Comm_call_errhandler(comm, MPI_ERR_UNSUPPORTED_OPERATION);
    return MPI_ERR_UNSUPPORTED_OPERATION;
}

int MPI_Conn_getfile(const char *global, const char *local, MPI_Offset *size, MPI_Comm comm) {
    const gridspan_global_files *files = find();
    return files ? files->get(__func__, global, local, 0, 1, MPI_BYTE, size, comm)
                 : refuse(__func__, comm);
}

int MPI_Conn_getfile_view(const char *global, const char *local, int my_app, int num_apps,
                          MPI_Datatype datatype, MPI_Offset *size, MPI_Comm comm) {
    const gridspan_global_files *files = find();
    return files ? files->get(__func__, global, local, my_app, num_apps, datatype, size, comm)
                 : refuse(__func__, comm);
}

int MPI_Conn_releasefile(const char *local, MPI_Comm comm) {
    const gridspan_global_files *files = find();
    return files ? files->release(local, comm) : refuse(__func__, comm);
}

#ifndef GRIDSPAN_PORTABLE

/* Fortran pads a name with blanks. Older compilers pass its length as an int. */
static char *unpadded(const char *name, int length) {
    while (length > 0 && name[length - 1] == ' ') length--;
    return memcpy(gridspan_allocate((size_t)length + 1, 1), name, (size_t)length);
}

void mpi_conn_getfile_(const char *global, const char *local, MPI_Offset *size,
                       const MPI_Fint *comm, MPI_Fint *error, int global_length, int local_length) {
    char *names[] = {unpadded(global, global_length), unpadded(local, local_length)};
    *error = MPI_Conn_getfile(names[0], names[1], size, MPI_Comm_f2c(*comm));
    free(names[0]);
    free(names[1]);
}

void mpi_conn_getfile_view_(const char *global, const char *local, const MPI_Fint *my_app,
                            const MPI_Fint *num_apps, const MPI_Fint *datatype, MPI_Offset *size,
                            const MPI_Fint *comm, MPI_Fint *error, int global_length,
                            int local_length) {
    char *names[] = {unpadded(global, global_length), unpadded(local, local_length)};
    *error = MPI_Conn_getfile_view(names[0], names[1], *my_app, *num_apps, MPI_Type_f2c(*datatype),
                                   size, MPI_Comm_f2c(*comm));
    free(names[0]);
    free(names[1]);
}

void mpi_conn_releasefile_(const char *local, const MPI_Fint *comm, MPI_Fint *error, int length) {
    char *name = unpadded(local, length);
    *error = MPI_Conn_releasefile(name, MPI_Comm_f2c(*comm));
    free(name);
}

#endif
