#include "program.h"

#include <mpi.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *own_name;
static int rank;

void program_start(const char *name, int *argc, char ***argv) {
    own_name = name;
    MPI_Init(argc, argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
}

const char *program_name(void) { return own_name; }

void say(const char *format, ...) {
    if (rank != 0) return;
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    fflush(stdout);
}

void give_up(int status, const char *format, ...) {
    if (rank == 0) {
        char message[1024];
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(message, sizeof message, format, arguments);
        va_end(arguments);
        fprintf(stderr, "%s: %s\n", own_name, message);
    }
    MPI_Finalize();
    /* A launcher may end the job at the first failure, so only the rank that has spoken fails. */
    exit(rank == 0 ? status : 0);
}

void *allocate(size_t count, size_t size) {
    void *memory = calloc(count > 0 ? count : 1, size);
    if (!memory) {
        fprintf(stderr, "%s: rank %d cannot get %.0f MiB; use a smaller --size or more nodes\n",
                own_name, rank, (double)count * (double)size / (1 << 20));
        MPI_Abort(MPI_COMM_WORLD, FAILED);
    }
    return memory;
}

char *draft_name(const char *name) {
    return strcat(strcpy(allocate(strlen(name) + sizeof ".part", 1), name), ".part");
}

int share_start(int items, int parts, int part) {
    int larger = items % parts;
    return part * (items / parts) + (part < larger ? part : larger);
}
