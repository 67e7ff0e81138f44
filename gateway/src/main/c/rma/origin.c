#include "rma/origin.h"

#include <string.h>

#include "p2p/progress.h"
#include "rma/errors.h"
#include "rma/post.h"

enum {
    /* Beyond this load a target gets a new batch only when it has answered the others. */
    MAX_LOAD = 16 << 20,
    BATCH_LOAD = 1024,
    MAX_QUEUED = 1024,
    OPERATIONS_PER_PROGRESS = 1024,
    /* Contiguous puts and gets of this size go from buffer to window in a message of their own. */
    DIRECT_BYTES = 32 * 1024,
    /* A batch with less room than this is full. */
    LEAST_ROOM = 256,
    /* A target forgets our shapes when a new one would take their runs beyond this. */
    MAX_SHAPE_RUNS = 256 * 1024,
};

typedef struct {
    gs_access access;
    gs_node in_queue, among_borrowers;
    gs_target *target;
    uint64_t number;
    int64_t done; /* bytes that are in batches */
    int pending;  /* its place in the queue, its fetches and its direct transfer */
    int error;
} operation;

/* A piece of an operation whose data the answer brings. */
typedef struct {
    operation *operation;
    int64_t skip, bytes;
} fetch;

struct gs_parcel {
    gs_node node;
    gs_target *target;
    uint64_t first_operation;
    gs_draft records, fetches;
    gs_element element;
    int64_t answer_bytes, load;
    gs_blob answer;
    int pending; /* its send and its answer */
};

static void pump(gs_target *target);

static gs_route route_to(gs_target *target, gs_window_tag tag, uint64_t number,
                         void (*on_done)(gs_request *), void *owner) {
    return (gs_route){target->window->comm, target->rank, tag, number, on_done, owner};
}

gs_target *gs_target_of(gs_window *window, int rank) {
    gs_target *target = gs_target_find(window, rank);
    if (target) return target;
    target = gs_zeroed(1, sizeof *target);
    target->window = window;
    target->rank = rank;
    gs_map_put(&window->origin.by_rank, GS_KEY(rank), target);
    gs_list_append(&window->origin.targets, &target->node);
    return target;
}

static void note(int *first, int error) {
    if (!*first) *first = error;
}

static void each_type(const gs_access *access, void (*visit)(gs_type *)) {
    if (access->input.type) visit(access->input.type);
    if (access->output.type) visit(access->output.type);
    if (access->remote.type) visit(access->remote.type);
}

static void settle(operation *one, int error) {
    note(&one->error, error);
    if (--one->pending > 0) return;
    gs_request *request = one->access.request;
    gs_list_remove(&one->target->borrowers, &one->among_borrowers);
    if (request && !request->detached)
        request->error = one->error;
    else
        note(&one->target->error, one->error);
    if (request) gs_request_complete(request);
    each_type(&one->access, gs_type_release);
    free(one);
}

static void on_transferred(gs_request *transfer) {
    settle(transfer->owner, transfer->envelope.failed ? MPI_ERR_RMA_RANGE : transfer->error);
}

static void charge(gs_parcel *batch, int64_t load) {
    batch->load += load;
    batch->target->window->origin.load += load;
}

static void retire(gs_parcel *batch, int error) {
    gs_target *target = batch->target;
    note(&target->error, error);
    if (--batch->pending > 0) return;
    charge(batch, -batch->load);
    gs_list_remove(&target->unanswered, &batch->node);
    free(batch->records.bytes);
    free(batch->fetches.bytes);
    free(batch->answer.bytes);
    free(batch);
    pump(target);
}

static void on_sent(gs_request *send) { retire(send->owner, send->error); }

static int read_verdict(const char **next) {
    const gs_verdict *verdict = (const gs_verdict *)*next;
    *next += sizeof *verdict;
    return verdict->is_out_of_range ? MPI_ERR_RMA_RANGE : MPI_SUCCESS;
}

static void on_answer(gs_request *receive) {
    gs_parcel *batch = receive->owner;
    int failure = receive->error;
    if (!failure && batch->answer.size != batch->answer_bytes)
        gs_post_malformed(batch->target->window->comm, batch->target->rank, "answer");
    const char *next = batch->answer.bytes;
    int outcome = failure ? failure : read_verdict(&next);
    for (int64_t at = 0; at < batch->fetches.size; at += sizeof(fetch)) {
        fetch piece = *(fetch *)(batch->fetches.bytes + at);
        int error = failure ? failure : read_verdict(&next);
        if (!error)
            gs_place_write(piece.operation->access.output.place, piece.skip, piece.bytes, next);
        if (!failure) next += gs_padded(piece.bytes);
        settle(piece.operation, error);
    }
    retire(batch, outcome);
}

void gs_origin_dispatch(gs_target *target) {
    gs_parcel *batch = target->draft;
    if (!batch) return;
    target->draft = NULL;
    gs_list_remove(&target->window->origin.drafting, &target->among_drafting);
    if (target->batches == 0)
        gs_post_send(route_to(target, GS_TAG_HELLO, 0, NULL, NULL), gs_raw(NULL, 0, GS_UNKNOWN));
    gs_post_receive_blob(route_to(target, GS_TAG_ANSWER, target->batches++, on_answer, batch),
                         &batch->answer);
    gs_post_send(route_to(target, GS_TAG_BATCH, 0, on_sent, batch),
                 gs_raw(batch->records.bytes, batch->records.size, batch->element));
}

static void dispatch_all(gs_origin_side *origin) {
    while (origin->drafting.first)
        gs_origin_dispatch(GS_ITEM(origin->drafting.first, gs_target, among_drafting));
}

static void on_nudge(gs_request *nudge) {
    gs_origin_side *origin = nudge->owner;
    origin->nudge = NULL;
    dispatch_all(origin);
}

static void start_draft(gs_target *target, uint64_t first_operation) {
    gs_origin_side *origin = &target->window->origin;
    gs_parcel *batch = target->draft = gs_alloc(sizeof *batch);
    *batch = (gs_parcel){.target = target,
                         .first_operation = first_operation,
                         .answer_bytes = sizeof(gs_verdict),
                         .pending = 2};
    gs_batch_head *head = gs_draft_extend(&batch->records, sizeof *head);
    head->fences = target->window->epochs.fences;
    charge(batch, BATCH_LOAD);
    gs_list_append(&target->unanswered, &batch->node);
    gs_list_append(&origin->drafting, &target->among_drafting);
    if (origin->nudge) return;
    gs_request_detach(origin->nudge = gs_request_empty(), on_nudge, origin);
    gs_request_complete(origin->nudge);
}

/* The most data that one more record can carry or fetch. */
static int64_t room_in(const gs_parcel *batch) {
    return GS_BATCH_BYTES - GS_MAX(batch->records.size, batch->answer_bytes) -
           (int64_t)sizeof(gs_batch_record);
}

/* Returns where its payload goes. */
static char *write_record(gs_parcel *batch, gs_batch_record record, int64_t payload_bytes) {
    gs_batch_record *written =
        gs_draft_extend(&batch->records, (int64_t)sizeof record + payload_bytes);
    *written = record;
    charge(batch, (int64_t)sizeof record + payload_bytes);
    return (char *)(written + 1);
}

static int slot_of(const gs_target *target, const gs_shape *shape) {
    for (int slot = target->shape_count - 1; slot >= 0; slot--)
        if (target->shapes[slot] == shape->id) return slot;
    return GS_NO_SHAPE;
}

/* Writes as many runs as fit. A shape takes the next slot, and empties all later ones. */
static void write_shape(gs_target *target, const gs_shape *shape) {
    if (target->shape_count == GS_SHAPE_SLOTS || target->shape_runs + shape->count > MAX_SHAPE_RUNS)
        target->shape_runs = target->shape_count = 0;
    int64_t count =
        GS_MIN(shape->count - target->runs_sent, room_in(target->draft) / (int64_t)sizeof(gs_run));
    gs_batch_record record = {.kind = GS_SHAPE,
                              .slot = (uint8_t)target->shape_count,
                              .bytes = (uint32_t)(count * (int64_t)sizeof(gs_run)),
                              .offset = shape->count,
                              .detail = shape->extent};
    gs_run *runs = (gs_run *)write_record(target->draft, record, record.bytes);
    for (int64_t i = 0; i < count; i++) runs[i] = shape->runs[target->runs_sent++].run;
    if (target->runs_sent < shape->count) return;
    target->runs_sent = 0;
    target->shape_runs += shape->count;
    target->shapes[target->shape_count++] = shape->id;
}

/* Atomic operations stay in the batches, which keeps their order whatever their sizes. */
static bool goes_directly(const gs_access *access) {
    return access->bytes >= DIRECT_BYTES && !access->is_atomic && !access->input.place.shape &&
           !access->output.place.shape && !access->remote.place.shape;
}

static void write_direct(gs_target *target, operation *one) {
    const gs_access *access = &one->access;
    bool is_get = access->kind == GS_FETCH;
    gs_batch_record record = {.kind = is_get ? GS_DIRECT_GET : GS_DIRECT_PUT,
                              .basic = (uint8_t)access->element,
                              .offset = (intptr_t)access->remote.place.base,
                              .detail = access->bytes};
    write_record(target->draft, record, 0);
    charge(target->draft, DIRECT_BYTES);
    gs_origin_dispatch(target);
    one->done = access->bytes;
    one->pending++;
    gs_route route = route_to(target, is_get ? GS_TAG_GET_DATA : GS_TAG_PUT_DATA,
                              target->transfers++, on_transferred, one);
    if (is_get)
        gs_post_receive(route, gs_raw(access->output.place.base, access->bytes, GS_UNKNOWN));
    else
        gs_post_send(route, gs_raw(access->input.place.base, access->bytes, access->element));
}

static void expect_fetch(gs_parcel *batch, operation *one, int64_t bytes) {
    *(fetch *)gs_draft_extend(&batch->fetches, sizeof(fetch)) = (fetch){one, one->done, bytes};
    batch->answer_bytes += (int64_t)sizeof(gs_verdict) + gs_padded(bytes);
    charge(batch, (int64_t)(sizeof *one + sizeof(fetch)) + bytes);
    one->pending++;
}

static void write_piece(gs_parcel *batch, operation *one, int slot) {
    const gs_access *access = &one->access;
    bool has_input = one->done < access->given;
    int64_t room = room_in(batch), bytes = (has_input ? access->given : access->bytes) - one->done;
    if (bytes > room) bytes = room - room % access->unit;
    gs_batch_record record = {.kind = (uint8_t)access->kind,
                              .action = (uint8_t)(has_input ? access->action : GS_NO_OP),
                              .basic = (uint8_t)access->basic,
                              .slot = (uint8_t)slot,
                              .bytes = (uint32_t)bytes,
                              .offset = (intptr_t)access->remote.place.base,
                              .detail = one->done};
    char *payload = write_record(batch, record, bytes * gs_operands_of(record.action));
    if (has_input) gs_place_read(access->input.place, one->done, bytes, payload);
    if (access->expected) memcpy(payload + bytes, access->expected, (size_t)bytes);
    if (has_input && 2 * bytes > batch->records.size) batch->element = access->element;
    if (access->kind == GS_FETCH) expect_fetch(batch, one, bytes);
    one->done += bytes;
}

/* Writes one record, and says whether that was the operation's last. */
static bool write_next(gs_target *target, operation *one) {
    const gs_access *access = &one->access;
    const gs_shape *shape = access->remote.place.shape;
    int slot = shape ? slot_of(target, shape) : GS_NO_SHAPE;
    if (access->bytes == 0)
        write_record(
            target->draft,
            (gs_batch_record){.kind = (uint8_t)access->kind, .action = (uint8_t)access->action}, 0);
    else if (shape && slot == GS_NO_SHAPE)
        write_shape(target, shape);
    else if (goes_directly(access))
        write_direct(target, one);
    else
        write_piece(target->draft, one, slot);
    return one->done == access->bytes;
}

/* A target with nothing unanswered always gets a batch, so one that is held up stalls no other. */
static void pump(gs_target *target) {
    while (target->queue.first) {
        operation *one = GS_ITEM(target->queue.first, operation, in_queue);
        if (!target->draft) {
            if (target->unanswered.first && target->window->origin.load >= MAX_LOAD) return;
            start_draft(target, one->number);
        }
        bool is_written = write_next(target, one);
        if (target->draft && room_in(target->draft) < LEAST_ROOM) gs_origin_dispatch(target);
        if (!is_written) continue;
        gs_list_shift(&target->queue);
        target->queued--;
        settle(one, MPI_SUCCESS);
    }
}

static void enqueue(gs_target *target, const gs_access *access) {
    operation *one = gs_alloc(sizeof *one);
    *one = (operation){.access = *access,
                       .target = target,
                       .number = ++target->window->origin.operations,
                       .pending = 1};
    each_type(access, gs_type_retain);
    gs_list_append(&target->borrowers, &one->among_borrowers);
    gs_list_append(&target->queue, &one->in_queue);
    target->queued++;
    pump(target);
}

void gs_origin_signal(gs_target *target, gs_record_kind kind, int action) {
    enqueue(target, &(gs_access){.kind = kind, .action = action});
}

/* A program asks for a request to overlap a fetch with work of its own, so the first few leave at
 * once. */
static bool is_urgent(const gs_target *target, const gs_access *access) {
    enum { EAGER_BATCHES = 16 };
    if (!access->request || access->kind != GS_FETCH) return false;
    int count = 0;
    for (gs_node *node = target->unanswered.first; node; node = node->next)
        if (++count > EAGER_BATCHES) return false;
    return true;
}

void gs_origin_issue(gs_target *target, const gs_access *access) {
    static unsigned issued;
    enqueue(target, access);
    if (is_urgent(target, access)) gs_origin_dispatch(target);
    if (++issued % OPERATIONS_PER_PROGRESS == 0) gs_progress();
    for (gs_patience patience = {0}; target->queued > MAX_QUEUED;) gs_idle(&patience);
}

bool gs_origin_is_complete(const gs_target *target, uint64_t last, gs_completion where) {
    const gs_node *borrower = target->borrowers.first, *batch = target->unanswered.first;
    if (borrower && GS_ITEM(borrower, operation, among_borrowers)->number <= last) return false;
    return where == GS_LOCALLY || !batch || GS_ITEM(batch, gs_parcel, node)->first_operation > last;
}

static void await(const gs_target *target, uint64_t last, gs_completion where) {
    for (gs_patience patience = {0}; !gs_origin_is_complete(target, last, where);)
        gs_idle(&patience);
}

int gs_origin_complete(gs_window *window, gs_target *only, gs_completion where) {
    uint64_t last = window->origin.operations;
    int error = MPI_SUCCESS, rank = 0;
    gs_node *node = only ? &only->node : window->origin.targets.first;
    for (; node; node = only ? NULL : node->next) {
        gs_target *target = GS_TARGET(node);
        await(target, last, where);
        if (!error) error = target->error, rank = target->rank;
        target->error = MPI_SUCCESS;
    }
    return gs_window_raise_late(window, error, rank);
}

void gs_origin_close(gs_window *window) {
    gs_origin_side *origin = &window->origin;
    GS_LIST_EACH (node, &origin->targets) await(GS_TARGET(node), UINT64_MAX, GS_REMOTELY);
    if (origin->nudge) origin->nudge->on_done = NULL;
    gs_map_destroy(&origin->by_rank);
    *origin = (gs_origin_side){0};
}
