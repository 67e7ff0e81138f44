#include "io/write_behind.h"

#include <string.h>

#include "io/file.h"
#include "p2p/progress.h"

typedef struct {
    gs_ask ask;
    gs_file_body body;
} written;

static int unanswered;

static void on_written(gs_ask *ask, const gs_file_body *reply, int64_t bytes, const char *text) {
    (void)bytes;
    gs_file_body body = ((written *)ask)->body;
    body.detail = reply->detail;
    if (body.detail) gs_file_on_loss(&body, text);
    unanswered--;
    free(ask);
}

void gs_write_behind_send(gs_file *file) {
    gs_write_behind *behind = &file->behind;
    if (behind->pieces.bytes == 0) return;
    for (gs_patience patience = {0}; !gs_ask_has_room();) gs_idle_for_frame(&patience);
    written *own = gs_alloc(sizeof *own);
    *own = (written){{.on_reply = on_written}, {.file = file->number, .home = file->home}};
    unanswered++;
    gs_ask_send(&own->ask, GS_FILE_WRITE, own->body, behind->element, &behind->pieces,
                behind->data);
}

void gs_write_behind_hand_over(gs_file *file) {
    gs_write_behind_send(file);
    for (gs_patience patience = {0}; unanswered > 0;) gs_idle_for_frame(&patience);
}

void gs_write_behind_add(gs_file *file, int64_t position, const char *from, int64_t bytes,
                         gs_element element) {
    gs_write_behind *behind = &file->behind;
    if (!behind->data) behind->data = gs_alloc(GS_MAX_FILE_DATA);
    behind->element = element;
    for (int64_t done = 0; done < bytes;) {
        char *to = behind->data + behind->pieces.bytes;
        int64_t taken = gs_pieces_add(&behind->pieces, &file->view, position + done, bytes - done);
        memcpy(to, from + done, (size_t)taken);
        done += taken;
        if (gs_pieces_are_full(&behind->pieces)) gs_write_behind_send(file);
    }
}

void gs_write_behind_free(gs_file *file) {
    free(file->behind.data);
    free(file->behind.pieces.list.runs);
}
