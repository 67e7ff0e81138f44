#include "rma/target.h"

#include "p2p/progress.h"
#include "rma/apply.h"
#include "rma/locks.h"

/* A stream also stops while so many of its answers have not left, which bounds their memory. */
enum { MAX_UNSENT_ANSWERS = 256 };

static void serve_ready(gs_target_side *target);

static gs_route route_to(gs_source *source, gs_window_tag tag, uint64_t number,
                         void (*on_done)(gs_request *), void *owner) {
    source->window->target.under_way++;
    return (gs_route){source->window->comm, source->rank, tag, number, on_done, owner};
}

static void wake(gs_source *source) {
    if (!source->is_ready) gs_list_append(&source->window->target.ready, &source->among_ready);
    source->is_ready = true;
}

/* The last step of each request's callback. */
static void go_on(gs_source *source) {
    source->window->target.under_way--;
    wake(source);
    serve_ready(&source->window->target);
}

static void pass_lock_on(gs_target_side *target) {
    for (gs_source *next; (next = gs_lock_grant(target));) wake(next);
}

static void end_exposure(gs_source *source) {
    gs_target_side *target = &source->window->target;
    if (!source->is_exposed_to) return;
    source->is_exposed_to = false;
    target->exposed--;
    if (source->failure) target->exposure_error = source->failure;
}

static void on_batch(gs_request *receive) {
    gs_source *source = receive->owner;
    source->listening = NULL;
    source->failure = receive->error;
    if (receive->error) {
        free(source->batch.bytes);
        source->batch = (gs_blob){0};
        end_exposure(source);
        gs_lock_release(source);
        pass_lock_on(&source->window->target);
    }
    go_on(source);
}

static void listen_to(gs_source *source) {
    source->listening =
        gs_post_receive_blob(route_to(source, GS_TAG_BATCH, 0, on_batch, source), &source->batch);
}

static void on_answered(gs_request *send) {
    gs_answer *answer = send->owner;
    gs_source *source = answer->source;
    free(answer->draft.bytes);
    free(answer);
    source->unsent_answers--;
    go_on(source);
}

static void release(gs_answer *answer) {
    if (--answer->pending > 0) return;
    gs_post_send(route_to(answer->source, GS_TAG_ANSWER, answer->number, on_answered, answer),
                 gs_raw(answer->draft.bytes, answer->draft.size, answer->element));
}

static void on_transferred(gs_request *transfer) {
    gs_answer *answer = transfer->owner;
    gs_source *source = answer->source;
    source->open_transfers--;
    release(answer);
    go_on(source);
}

/* The data of a put that lies outside the window is received into nothing. */
static bool start_transfer(gs_source *source, const gs_batch_record *record) {
    if (record->detail <= 0 || record->basic >= GS_ELEMENT_KINDS) return false;
    gs_data data = gs_raw(gs_offset(source->window->base, record->offset), record->detail,
                          (gs_element)record->basic);
    bool is_get = record->kind == GS_DIRECT_GET;
    bool is_within =
        gs_regions_cover(&source->window->memory, (uintptr_t)data.base, (uintptr_t)data.count);
    gs_route route = route_to(source, is_get ? GS_TAG_GET_DATA : GS_TAG_PUT_DATA,
                              source->transfers++, on_transferred, source->answer);
    source->answer->pending++;
    source->open_transfers++;
    if (!is_get && !is_within) gs_answer_out_of_range(source->answer);
    if (!is_get)
        gs_post_receive(route, is_within ? data : gs_raw(NULL, 0, GS_UNKNOWN));
    else if (is_within)
        gs_post_send(route, data);
    else
        gs_post_failure(route);
    return true;
}

static bool has_lock(gs_source *source, gs_lock_kind kind) {
    if (!source->held && !source->wanted) {
        gs_lock_request(source, kind);
        pass_lock_on(&source->window->target);
    }
    return source->held;
}

/* An epoch ends only when its direct transfers no longer use the window. */
static bool must_wait(gs_source *source, const gs_batch_record *record) {
    if (record->kind == GS_LOCK) return !has_lock(source, record->action);
    if (record->kind == GS_ACCESS_START) return !source->is_exposed_to;
    return record->kind > GS_LOCK && source->open_transfers > 0;
}

/* False if the record is malformed. */
static bool perform(gs_source *source, const gs_batch_record *record) {
    gs_target_side *target = &source->window->target;
    switch (record->kind) {
    case GS_UPDATE:
    case GS_FETCH:
        return gs_apply_access(source, record);
    case GS_DIRECT_PUT:
    case GS_DIRECT_GET:
        return start_transfer(source, record);
    case GS_SHAPE:
        return gs_apply_shape(source, record);
    case GS_UNLOCK:
        gs_lock_release(source);
        pass_lock_on(target);
        return true;
    case GS_ACCESS_COMPLETE:
        end_exposure(source);
        return true;
    case GS_FENCE:
        target->fence_marks++;
        return true;
    default:
        return record->kind == GS_LOCK || record->kind == GS_ACCESS_START;
    }
}

static _Noreturn void reject(const gs_source *source) {
    gs_post_malformed(source->window->comm, source->rank, "batch");
}

/* Gives the next record, and its length with the payload. */
static const gs_batch_record *peek(const gs_source *source, int64_t *length) {
    const gs_batch_record *record = (const gs_batch_record *)(source->batch.bytes + source->next);
    int64_t left = source->batch.size - source->next;
    if (left < (int64_t)sizeof *record) reject(source);
    int copies = record->kind == GS_SHAPE ? 1 : gs_operands_of(record->action);
    *length = (int64_t)sizeof *record + gs_padded((int64_t)record->bytes * copies);
    if (*length > left ||
        (record->kind == GS_LOCK && (!record->action || record->action > GS_SHARED_LATE)))
        reject(source);
    return record;
}

static bool begin_batch(gs_source *source) {
    const gs_batch_head *head = (const gs_batch_head *)source->batch.bytes;
    if (source->batch.size < (int64_t)sizeof *head || source->batch.size > GS_BATCH_BYTES)
        reject(source);
    if (head->fences > source->window->epochs.fences ||
        source->unsent_answers >= MAX_UNSENT_ANSWERS)
        return false;
    gs_answer *answer = source->answer = gs_alloc(sizeof *answer);
    *answer = (gs_answer){.source = source, .number = source->batches++, .pending = 1};
    gs_draft_extend(&answer->draft, sizeof(gs_verdict));
    source->unsent_answers++;
    source->next = sizeof *head;
    return true;
}

static void serve(gs_source *source) {
    if (source->listening || !source->batch.bytes || source->window->target.is_closing) return;
    if (!source->answer && !begin_batch(source)) return;
    for (int64_t length; source->next < source->batch.size; source->next += length) {
        const gs_batch_record *record = peek(source, &length);
        if (must_wait(source, record)) return;
        if (!perform(source, record)) reject(source);
    }
    release(source->answer);
    source->answer = NULL;
    free(source->batch.bytes);
    listen_to(source);
}

/* Serving one source may wake others, which are taken in turn and not by recursion. */
static void serve_ready(gs_target_side *target) {
    for (gs_node *node; (node = gs_list_shift(&target->ready));) {
        gs_source *source = GS_ITEM(node, gs_source, among_ready);
        source->is_ready = false;
        serve(source);
    }
}

static gs_source *source_of(gs_window *window, int rank) {
    gs_source *source = gs_map_get(&window->target.by_rank, GS_KEY(rank));
    if (source) return source;
    source = gs_zeroed(1, sizeof *source);
    source->window = window;
    source->rank = rank;
    gs_map_put(&window->target.by_rank, GS_KEY(rank), source);
    listen_to(source);
    return source;
}

/* Once a member is lost a wildcard may keep failing, so each rank then gets a receive at once. */
static void on_greeting(gs_request *receive) {
    gs_window *window = receive->owner;
    window->target.greeting = NULL;
    window->target.under_way--;
    if (window->target.is_closing) return;
    for (int rank = 0; receive->error && rank < window->comm->size; rank++) source_of(window, rank);
    if (receive->error) return;
    if (!gs_comm_has(window->comm, receive->envelope.source))
        gs_die(1, "a window was greeted by a rank %d that it lacks", receive->envelope.source);
    source_of(window, receive->envelope.source);
    gs_target_open(window);
}

void gs_target_open(gs_window *window) {
    gs_route route = {window->comm, GS_ANY, GS_TAG_HELLO, 0, on_greeting, window};
    window->target.under_way++;
    window->target.greeting = gs_post_receive(route, gs_raw(NULL, 0, GS_UNKNOWN));
}

void gs_target_expose(gs_window *window, int rank) {
    gs_source *source = source_of(window, rank);
    source->is_exposed_to = true;
    window->target.exposed++;
    if (source->failure) end_exposure(source);
    wake(source);
    serve_ready(&window->target);
}

void gs_target_resume(gs_window *window) {
    size_t at = 0;
    for (gs_source *source; (source = gs_map_next(&window->target.by_rank, &at));) wake(source);
    serve_ready(&window->target);
}

static void cancel(gs_request *receive) {
    if (receive && receive->cancel) receive->cancel(receive);
}

/* A batch is left only if a loss has cut the window's life short. */
static void clear(gs_source *source) {
    if (source->answer) free(source->answer->draft.bytes);
    free(source->answer);
    free(source->batch.bytes);
    free(source->new_shape);
    gs_forget_shapes(source, 0);
}

void gs_target_close(gs_window *window) {
    gs_target_side *target = &window->target;
    gs_source *source;
    target->is_closing = true;
    cancel(target->greeting);
    for (size_t at = 0; (source = gs_map_next(&target->by_rank, &at));) cancel(source->listening);
    for (gs_patience patience = {0}; target->under_way > 0;) gs_idle(&patience);
    for (size_t at = 0; (source = gs_map_next(&target->by_rank, &at));) clear(source);
    gs_map_destroy(&target->by_rank);
}
