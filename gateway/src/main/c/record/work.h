/* What a call or a request sends, receives or takes part in, and the records of its start and end.
 * A send is recorded before it is made, so that no receive can come before it. */
#pragma once

#include "record/call.h"

typedef struct {
    uint64_t comm;
    bool sends, receives, is_collective;
    int to, send_tag;
    uint64_t sent, received;
    /* If `is_assumed`, these and `received` stand in for a status that the MPI leaves empty. */
    bool is_assumed;
    int from, receive_tag;
    uint64_t operation, root; /* as in the records */
    uint64_t send_id, id;
} gs_work;

/* Never raises an error for arguments that the call itself is to refuse. */
uint64_t gs_bytes_of(int64_t count, MPI_Datatype type);

void gs_work_send(gs_work *work, int64_t count, MPI_Datatype type, int to, int tag, MPI_Comm comm);
void gs_work_receive(gs_work *work, int from, MPI_Comm comm);
void gs_work_assume(gs_work *work, int64_t count, MPI_Datatype type, int from, int tag);

/* A matched probe's message keeps its communicator until it is received. */
void gs_note_message(const MPI_Message *message, MPI_Comm comm);
void gs_work_receive_message(gs_work *work, const MPI_Message *message);

void gs_work_start(gs_work *work, int64_t time, bool blocks);

/* `status` is read only if the work receives. */
void gs_work_finish(const gs_work *work, bool blocks, const MPI_Status *status, int error);

/* For a request that was cancelled, or could not be made. */
void gs_work_give_up(const gs_work *work);
