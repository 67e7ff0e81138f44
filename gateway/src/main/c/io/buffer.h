/* A program's buffer as the bytes that a file holds of it. */
#pragma once

#include "data/data.h"
#include "io/view.h"

typedef struct {
    gs_data data;
    char *bytes; /* the program's own, or `staging` */
    int64_t size;
    char *staging;
    bool is_external;
} gs_file_buffer;

/* Checks a program's arguments. After a fault the buffer is empty. It must be released. */
gs_fault gs_file_buffer_make(gs_file_buffer *buffer, const gs_view *view, const void *base,
                             MPI_Count count, MPI_Datatype type);

void gs_file_buffer_pack(gs_file_buffer *buffer);

/* Passes the bytes that were read to the program, if there are any. */
void gs_file_buffer_release(gs_file_buffer *buffer, int64_t read);
