/* Starting and ending, and what a program can ask about its surroundings. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/crowding.h"
#include "base/errors.h"
#include "solo/comm.h"

static bool initialized, finalized;
static int thread_level;

/* There is only one thread, so every level holds. */
int solo_Init_thread(int *count, char ***arguments, int required, int *provided) {
    (void)count, (void)arguments;
    if (initialized) return gs_raise(MPI_COMM_WORLD, MPI_ERR_OTHER, "MPI was initialized before");
    initialized = true;
    *provided = thread_level = required;
    return MPI_SUCCESS;
}

int solo_Finalize(void) {
    if (!initialized || finalized)
        gs_die(1, "MPI_Finalize was called %s", finalized ? "twice" : "before MPI_Init");
    int error = solo_attributes_delete(solo_comm_of(MPI_COMM_SELF));
    finalized = !error;
    return error;
}

int solo_Initialized(int *flag) { return *flag = initialized, MPI_SUCCESS; }

int solo_Finalized(int *flag) { return *flag = finalized, MPI_SUCCESS; }

int solo_Query_thread(int *provided) { return *provided = thread_level, MPI_SUCCESS; }

int solo_Is_thread_main(int *flag) { return *flag = 1, MPI_SUCCESS; }

int solo_Get_version(int *version, int *subversion) {
    *version = MPI_VERSION;
    *subversion = MPI_SUBVERSION;
    return MPI_SUCCESS;
}

int solo_Get_library_version(char *text, int *length) {
    *length = (int)strlen(strcpy(text, "gridspan solo, for portable ranks"));
    return MPI_SUCCESS;
}

int solo_Get_processor_name(char *name, int *length) {
    gethostname(name, MPI_MAX_PROCESSOR_NAME);
    *length = (int)strlen(name);
    return MPI_SUCCESS;
}

double solo_Wtime(void) { return (double)gs_now_ns() / 1e9; }

/* Browsers coarsen their clocks, some to a millisecond. */
double solo_Wtick(void) { return 1e-3; }

int solo_Alloc_mem(MPI_Aint bytes, MPI_Info info, void *address) {
    (void)info;
    if (bytes < 0) return gs_raise(MPI_COMM_WORLD, MPI_ERR_ARG, "the size is %ld", bytes);
    void *memory = *(void **)address = malloc((size_t)GS_MAX(bytes, 1));
    return memory ? MPI_SUCCESS
                  : gs_raise(MPI_COMM_WORLD, MPI_ERR_NO_MEM, "%ld bytes are not free", bytes);
}

int solo_Free_mem(void *memory) { return free(memory), MPI_SUCCESS; }
