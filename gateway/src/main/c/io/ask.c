#include "io/ask.h"

#include <string.h>

#include "base/grid.h"
#include "io/file.h"
#include "io/transfer.h"
#include "link/link.h"
#include "p2p/remote.h"

enum { SITE_WINDOW = 32 << 20, LEAST_WINDOW = 64 << 10, MOST_WINDOW = 16 << 20 };

/* A piece weighs one more for so many bytes of the gap before it, up to a page's: the gateway keeps
 * a record of each page that is touched. */
enum { GAP_PER_WEIGHT = 256, LEAST_WEIGHT = 256 };

/* Short, since another thread may take the frame that a sleeper waits for. */
enum { NAP_NS = 1000000 };

static gs_map waiting;
static uint32_t last_id;
static int64_t under_way;

int64_t gs_ask_window(void) {
    return GS_MAX(LEAST_WINDOW, GS_MIN(MOST_WINDOW, SITE_WINDOW / gs_grid.here.ranks));
}

bool gs_ask_has_room(void) { return under_way < gs_ask_window(); }

static int64_t frame_weight(void) { return GS_MIN(GS_MAX_FILE_DATA, gs_ask_window() / 4); }

static int64_t gap_weight(int64_t gap) {
    return GS_MIN(llabs(gap), GS_FILE_PAGE_BYTES) / GAP_PER_WEIGHT;
}

bool gs_pieces_are_full(const gs_pieces *pieces) {
    return pieces->weight >= frame_weight() || pieces->list.count >= GS_MAX_RUNS;
}

int64_t gs_pieces_add(gs_pieces *pieces, const gs_view *view, int64_t position, int64_t bytes) {
    int64_t taken = 0;
    while (taken < bytes && !gs_pieces_are_full(pieces)) {
        int64_t room = frame_weight() - pieces->weight;
        gs_run run = gs_view_run(view, position + taken, GS_MIN(bytes - taken, room));
        int64_t each = run.length + (run.count > 1 ? gap_weight(run.stride - run.length) : 0);
        run.count = GS_MAX(1, GS_MIN(run.count, room / each));
        pieces->weight += run.count * each + gap_weight(run.offset - pieces->end);
        pieces->end = run.offset + (run.count - 1) * run.stride + run.length;
        gs_runs_add(&pieces->list, run);
        taken += run.count * run.length;
    }
    pieces->bytes += taken;
    return taken;
}

static void post(gs_ask *ask, gs_frame frame, gs_file_body body, const gs_runs *list,
                 const char *data, size_t bytes) {
    static struct {
        gs_file_body body;
        gs_run runs[GS_MAX_RUNS];
    } head;
    head.body = body;
    head.body.id = ++last_id;
    head.body.runs = (uint32_t)list->count;
    if (list->count > 0) memcpy(head.runs, list->runs, list->count * sizeof(gs_run));
    gs_map_put(&waiting, last_id, ask);
    under_way += ask->weight;
    gs_outstanding++;
    frame.channel = GS_CHANNEL_FILES;
    frame.destination = (uint32_t)gs_grid.endpoint;
    gs_link_send(frame, &head, sizeof body + list->count * sizeof(gs_run), data, bytes);
}

void gs_ask_send(gs_ask *ask, gs_file_op op, gs_file_body body, gs_element element,
                 gs_pieces *pieces, const char *data) {
    ask->weight = LEAST_WEIGHT + pieces->weight + (int64_t)(pieces->list.count * sizeof(gs_run));
    post(ask, (gs_frame){.type = (uint8_t)op, .element = (uint8_t)element}, body, &pieces->list,
         data, data ? (size_t)pieces->bytes : 0);
    pieces->list.count = 0;
    pieces->bytes = pieces->weight = 0;
}

void gs_ask_idle(gs_patience *patience) {
    if (gs_grid.active) {
        gs_idle_for_frame(patience);
    } else if (!gs_remote_progress()) {
        gs_absence absence = gs_step_out();
        gs_link_sleep(NAP_NS);
        gs_step_in(absence);
    }
}

typedef struct {
    gs_ask ask;
    gs_file_body *body;
    char text[GS_ANSWER_BYTES];
    bool done;
} awaited;

static void on_awaited(gs_ask *ask, const gs_file_body *reply, int64_t bytes, const char *text) {
    (void)bytes;
    awaited *own = (awaited *)ask;
    *own->body = *reply;
    memcpy(own->text, text, sizeof own->text);
    own->done = true;
}

gs_fault gs_ask_and_wait(gs_file_op op, gs_file_body *body, const char *const *words, char *text) {
    awaited own = {.ask.on_reply = on_awaited, .body = body};
    size_t bytes = 0;
    for (; words && *words; words++) {
        size_t length = strlen(*words) + 1;
        if (length > sizeof own.text - bytes)
            return gs_fault_of(GS_BAD_FILE, "the name is too long");
        memcpy(own.text + bytes, *words, length);
        bytes += length;
    }
    post(&own.ask, (gs_frame){.type = (uint8_t)op}, *body, &(gs_runs){0}, own.text, bytes);
    for (gs_patience patience = {0}; !own.done;) gs_ask_idle(&patience);
    if (text) memcpy(text, own.text, sizeof own.text);
    return body->detail ? gs_fault_of((gs_fault_kind)body->detail, "%s", own.text) : GS_NO_FAULT;
}

void gs_files_on_frame(const gs_frame *frame) {
    static char text[GS_ANSWER_BYTES];
    gs_file_body body;
    if (frame->length < sizeof body) gs_die(1, "the gateway sent a file frame that is too short");
    gs_link_read(&body, sizeof body);
    size_t bytes = frame->length - sizeof body;
    gs_ask *ask = frame->type == GS_FILE_LOST ? NULL : gs_map_remove(&waiting, body.id);
    bool is_data = frame->type == GS_FILE_DATA;
    if (frame->type != GS_FILE_LOST &&
        (!ask || (is_data && (!ask->into || (int64_t)bytes > ask->weight))))
        gs_die(1, "the gateway sent a file frame of type %d that nobody asked for", frame->type);
    if (is_data) {
        gs_link_read(ask->into, bytes);
    } else {
        size_t kept = GS_MIN(bytes, sizeof text - 1);
        gs_link_read(text, kept);
        gs_link_read(NULL, bytes - kept);
        text[kept] = 0;
    }
    if (!ask) {
        gs_file_on_loss(&body, text);
        return;
    }
    under_way -= ask->weight;
    gs_outstanding--;
    ask->on_reply(ask, &body, is_data ? (int64_t)bytes : 0, text);
    gs_transfers_advance();
}
