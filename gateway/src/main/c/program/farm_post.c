#include "farm_post.h"

#include <stdlib.h>

#include "gridspan_support.h"

farm_letter *farm_new_letter(int id, bool outgoing, size_t payload_bytes) {
    farm_letter *letter = gridspan_allocate(1, sizeof *letter + payload_bytes);
    letter->id = id;
    letter->outgoing = outgoing;
    letter->bytes = (int)(sizeof(farm_header) + payload_bytes);
    return letter;
}

static void *grown(void *items, int room, size_t size) {
    return gridspan_grow(items, &room, room + 1, size);
}

void farm_post_start(farm_post *post, farm_letter *letter, int rank, MPI_Comm comm) {
    if (post->count == post->room) {
        post->requests = grown(post->requests, post->room, sizeof(MPI_Request));
        post->indices = grown(post->indices, post->room, sizeof(int));
        post->statuses = grown(post->statuses, post->room, sizeof(MPI_Status));
        post->letters = gridspan_grow(post->letters, &post->room, post->room + 1, sizeof letter);
    }
    MPI_Request *request = &post->requests[post->count];
    post->letters[post->count++] = letter;
    void *bytes = &letter->header;
    letter->error =
        letter->outgoing
            ? MPI_Isend(bytes, letter->bytes, MPI_BYTE, rank, FARM_ORDER_TAG, comm, request)
            : MPI_Irecv(bytes, letter->bytes, MPI_BYTE, rank, FARM_ANSWER_TAG, comm, request);
    if (letter->error) *request = MPI_REQUEST_NULL;
}

static void test_all(farm_post *post) {
    int count = 0, class = MPI_SUCCESS;
    int error = MPI_Testsome(post->count, post->requests, &count, post->indices, post->statuses);
    if (error) MPI_Error_class(error, &class);
    if (error && class != MPI_ERR_IN_STATUS)
        gridspan_fail("the farm's MPI_Testsome failed with error class %d", class);
    for (int i = 0; count != MPI_UNDEFINED && i < count; i++) {
        farm_letter *letter = post->letters[post->indices[i]];
        letter->error = error ? post->statuses[i].MPI_ERROR : MPI_SUCCESS;
        if (!letter->outgoing && !letter->error)
            MPI_Get_count(&post->statuses[i], MPI_BYTE, &letter->bytes);
    }
}

bool farm_post_collect(farm_post *post, void (*on_done)(void *context, farm_letter *letter),
                       void *context) {
    if (post->count == 0) return false;
    test_all(post);
    int kept = 0;
    for (int i = 0; i < post->count; i++) {
        farm_letter *letter = post->letters[i];
        if (post->requests[i] == MPI_REQUEST_NULL) {
            letter->done = true;
            on_done(context, letter);
        } else {
            post->letters[kept] = letter;
            post->requests[kept++] = post->requests[i];
        }
    }
    bool any = kept < post->count;
    post->count = kept;
    return any;
}

void farm_post_free(farm_post *post) {
    for (int i = 0; i < post->count; i++)
        if (post->requests[i] != MPI_REQUEST_NULL) MPI_Request_free(&post->requests[i]);
    free(post->letters);
    free(post->requests);
    free(post->indices);
    free(post->statuses);
}
