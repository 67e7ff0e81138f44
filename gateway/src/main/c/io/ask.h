/* Requests to this site's gateway about files. It handles them in order. */
#pragma once

#include "io/view.h"
#include "p2p/progress.h"

enum { GS_ANSWER_BYTES = 8192 };

typedef struct gs_ask gs_ask;
struct gs_ask {
    char *into; /* where data goes */
    int64_t weight;
    /* The text is that of an answer. The ask is the callee's to free. */
    void (*on_reply)(gs_ask *ask, const gs_file_body *reply, int64_t bytes, const char *text);
};

/* The pieces of one read or write. All zero is none. */
typedef struct {
    gs_runs list;
    int64_t bytes, weight, end;
} gs_pieces;

/* Adds as many of the view's bytes as a frame takes, and returns how many those are. */
int64_t gs_pieces_add(gs_pieces *pieces, const gs_view *view, int64_t position, int64_t bytes);
bool gs_pieces_are_full(const gs_pieces *pieces);

/* What one rank may have under way, so that all of a site's together take bounded memory. */
int64_t gs_ask_window(void);
bool gs_ask_has_room(void);

/* Empties the pieces. `data` is theirs in a write, and else NULL. */
void gs_ask_send(gs_ask *ask, gs_file_op op, gs_file_body body, gs_element element,
                 gs_pieces *pieces, const char *data);

/* One round of a wait for a reply. It also serves in a job of one site, where no engine runs. */
void gs_ask_idle(gs_patience *patience);

/* The answer replaces the body. `words` end with NULL, or are NULL. So may `text` be, which gets
 * the answer's words in GS_ANSWER_BYTES. */
gs_fault gs_ask_and_wait(gs_file_op op, gs_file_body *body, const char *const *words, char *text);
