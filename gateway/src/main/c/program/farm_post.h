/* Rank 0's messages that are under way. Nothing here waits. */
#pragma once

#include "farm_protocol.h"

typedef struct {
    int id;        /* of the worker, or -1 while that is not known */
    bool outgoing; /* an order, or else an answer */
    bool done;
    int error, bytes;
    uint32_t number; /* that an answer must have */
    farm_header header;
    unsigned char payload[];
} farm_letter;

typedef struct {
    int count, room;
    farm_letter **letters;
    MPI_Request *requests;
    int *indices;
    MPI_Status *statuses;
} farm_post;

farm_letter *farm_new_letter(int id, bool outgoing, size_t payload_bytes);

/* Starts to send or receive it. A failure shows when it is collected. */
void farm_post_start(farm_post *post, farm_letter *letter, int rank, MPI_Comm comm);

/* Hands over each letter that is done, and returns whether there was any. `on_done` may start
 * further letters. */
bool farm_post_collect(farm_post *post, void (*on_done)(void *context, farm_letter *letter),
                       void *context);

/* Letters that are still under way go on for good: a late answer then lands in its own receive, and
 * in none of the program's. */
void farm_post_free(farm_post *post);
