/* Numbers this rank's communicators and records their members. Which ranks' communicators are the
 * same is worked out afterwards, so that recording sends no message. */
#pragma once

#include "record/call.h"

typedef struct {
    uint64_t number;
    int rank, size;
    int remote_size; /* 0 unless it is an intercommunicator */
} gs_known_comm;

/* False for a handle that no recorded call has made. */
bool gs_comm_look_up(MPI_Comm handle, gs_known_comm *comm);

/* After MPI_Init. */
void gs_note_world(void);

/* All members name the same parent and tag, or MPI_COMM_NULL if they have no parent in common. */
void gs_note_comm(MPI_Comm made, MPI_Comm parent, int tag);

/* Does not use the copy, which MPI_Comm_idup may not have finished. */
void gs_note_comm_copy(MPI_Comm made, MPI_Comm parent);

void gs_note_comm_name(MPI_Comm handle, const char *name);

/* Around a call that frees it, whose callbacks may still use it. */
uint64_t gs_comm_freeing(const MPI_Comm *handle, MPI_Comm *freed);
void gs_comm_freed(MPI_Comm freed, uint64_t number);
