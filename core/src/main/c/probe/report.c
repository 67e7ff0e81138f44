/* Keeps the findings until the end, since output during a test would disturb it. */
#include "probe.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define MARK "probe: "
#define LINE_BYTES 1024

static char *text;
static int length;

void note(const char *format, ...) {
    char line[LINE_BYTES];
    va_list values;
    va_start(values, format);
    vsnprintf(line, sizeof line, format, values);
    va_end(values);
    size_t room = sizeof MARK + sizeof line;
    text = resized(text, (size_t)length + room);
    length += snprintf(text + length, room, MARK "%s\n", line);
}

void print_own_notes(void) {
    if (length) fwrite(text, 1, (size_t)length, stdout);
    fflush(stdout);
}

void print_all_notes(bool here) {
    int rank, size, total = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int *lengths = resized(NULL, 2 * (size_t)size * sizeof(int)), *starts = lengths + size;
    MPI_Allgather(&length, 1, MPI_INT, lengths, 1, MPI_INT, MPI_COMM_WORLD);
    for (int i = 0; i < size; i++) {
        starts[i] = total;
        total += lengths[i];
    }
    char *all = resized(NULL, (size_t)total);
    MPI_Gatherv(text, length, MPI_CHAR, all, lengths, starts, MPI_CHAR, 0, MPI_COMM_WORLD);
    MPI_Bcast(all, total, MPI_CHAR, 0, MPI_COMM_WORLD);
    free(lengths);
    free(text);
    text = all;
    length = total;
    note("end");
    if (here) print_own_notes();
}
