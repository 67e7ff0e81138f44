#include "coll/schedule.h"

#include "base/errors.h"
#include "data/op.h"
#include "data/scratch.h"
#include "elastic/loose.h"
#include "p2p/completion.h"
#include "p2p/internal.h"
#include "p2p/peer.h"
#include "p2p/persistent.h"
#include "p2p/progress.h"

/* With full segments that is 16 MiB in flight, which fills a long link and bounds the buffers. */
enum { MAX_ACTIVE_LANES = 64 };

enum { AGREEMENT_LANE = INT32_MAX };

typedef struct {
    enum { SEND, RECEIVE, WAIT, COPY, REDUCE, CALL } kind;
    gs_data data, target;
    int rank;
    int64_t lane; /* that the sender names */
    gs_blob *blob;
    gs_lane_function *function;
    void *state;
} step;

/* Growing arrays. */
typedef struct {
    step *items;
    size_t count;
} steps;

typedef struct {
    void **items;
    size_t count;
} pointers;

struct gs_schedule {
    gs_persistent persistent; /* in use if it has a `start` */
    gs_comm *comm;
    gs_request *request; /* NULL unless it is running */
    uint32_t number;
    MPI_Op op;
    int error;
    bool is_barrier;
    bool agreeing, settled; /* with portable members: see agree() */
    int64_t lanes, started, ended;
    gs_lane_function *build;
    void *state;
    steps first_copies, last_copies;
    pointers memory, buffers, types;
};

struct gs_lane {
    gs_schedule *plan;
    int64_t index;
    steps steps;
    size_t next;
    int pending;
    pointers memory, buffers;
};

/* Doubles at each power of two, so no capacity need be kept. */
static void *with_room(void *items, size_t count, size_t size) {
    bool full = count == 0 || (count >= 8 && (count & (count - 1)) == 0);
    return full ? gs_resize(items, GS_MAX(2 * count, 8), size) : items;
}

static void add_step(steps *list, step item) {
    list->items = with_room(list->items, list->count, sizeof item);
    list->items[list->count++] = item;
}

static void *add_pointer(pointers *list, void *item) {
    list->items = with_room(list->items, list->count, sizeof item);
    return list->items[list->count++] = item;
}

static void release_all(pointers list, void (*release)(void *)) {
    for (size_t i = 0; i < list.count; i++) release(list.items[i]);
    free(list.items);
}

static gs_data buffer_in(pointers *buffers, gs_type *type, int64_t count) {
    void *allocation;
    gs_data data = gs_data_allocate(type, count, &allocation);
    add_pointer(buffers, allocation);
    return data;
}

static void note(gs_schedule *plan, int error) {
    if (!plan->error && !plan->settled) plan->error = error;
}

static void destroy(gs_schedule *plan) {
    for (size_t i = 0; i < plan->types.count; i++) gs_type_release(plan->types.items[i]);
    if (plan->op != MPI_OP_NULL) gs_op_release(plan->op);
    free(plan->types.items);
    free(plan->first_copies.items);
    free(plan->last_copies.items);
    release_all(plan->memory, free);
    release_all(plan->buffers, gs_scratch_give);
    free(plan);
}

static void step_done(gs_request *request);

static gs_envelope envelope_of(const gs_schedule *plan, int source, int64_t lane) {
    return (gs_envelope){.context = gs_comm_internal_context(plan->comm),
                         .tag = (int64_t)(plan->number & 0x3FFFFFFF) << 32 | (lane & 0xFFFFFFFF),
                         .source = source};
}

static void start_transfer(gs_lane *lane, step transfer) {
    gs_schedule *plan = lane->plan;
    if (plan->comm->loose && plan->comm->loose->revoked) {
        note(plan, gs_lost_error);
        return;
    }
    gs_request *request = gs_request_new(transfer.data, NULL);
    int source = transfer.kind == SEND ? plan->comm->rank : transfer.rank;
    request->envelope = envelope_of(plan, source, transfer.lane);
    request->envelope.failed = transfer.kind == SEND && plan->error;
    request->blob = transfer.blob;
    gs_request_detach(request, step_done, lane);
    lane->pending++;
    if (transfer.kind == SEND)
        gs_internal_send(request, plan->comm->members[transfer.rank].endpoint);
    else
        gs_internal_receive(request);
}

/* Runs as far as it can, and frees the lane if that is the end. */
static void advance(gs_lane *lane) {
    gs_schedule *plan = lane->plan;
    for (; lane->next < lane->steps.count; lane->next++) {
        step now = lane->steps.items[lane->next];
        if (now.kind == SEND || now.kind == RECEIVE)
            start_transfer(lane, now);
        else if (lane->pending > 0)
            return;
        if (now.kind == COPY) note(plan, gs_copy(now.data, now.target));
        if (now.kind == REDUCE && !plan->error) gs_op_apply(plan->op, now.data, now.target);
        if (now.kind == CALL) now.function(lane, now.state);
    }
    if (lane->pending > 0) return;
    plan->ended++;
    free(lane->steps.items);
    release_all(lane->memory, free);
    release_all(lane->buffers, gs_scratch_give);
    free(lane);
}

static void settle(gs_lane *lane, void *state) {
    (void)state;
    if (lane->plan->comm->loose->revoked) note(lane->plan, gs_lost_error);
    lane->plan->settled = true;
}

/* A last lane, by which a collective succeeds at all survivors or at none: everyone tells the
 * coordinator whether it has failed, and takes the coordinator's word. */
static void agree(gs_lane *lane, void *state) {
    const gs_comm *comm = gs_lane_comm(lane);
    gs_data nothing = gs_raw(NULL, 0, GS_UNKNOWN);
    int coordinator = comm->loose->coordinator;
    lane->index = AGREEMENT_LANE;
    if (comm->rank != coordinator) {
        gs_lane_receive(lane, nothing, coordinator);
        gs_lane_send(lane, nothing, coordinator);
        return;
    }
    for (int rank = 0; rank < comm->size; rank++)
        if (rank != coordinator) gs_lane_receive(lane, nothing, rank);
    gs_lane_call(lane, settle, state);
    for (int rank = 0; rank < comm->size; rank++)
        if (rank != coordinator) gs_lane_send(lane, nothing, rank);
}

static void run_copies(gs_schedule *plan, steps copies) {
    for (size_t i = 0; i < copies.count; i++)
        note(plan, gs_copy(copies.items[i].data, copies.items[i].target));
}

static void start_lane(gs_schedule *plan, gs_lane_function *build) {
    gs_lane *lane = gs_alloc(sizeof *lane);
    *lane = (gs_lane){.plan = plan, .index = plan->started++};
    build(lane, plan->state);
    advance(lane);
}

/* Lanes start in the same order everywhere, so the oldest open one always runs at all ranks. */
static void start_lanes(gs_schedule *plan) {
    while (plan->started < plan->lanes && plan->started - plan->ended < MAX_ACTIVE_LANES)
        start_lane(plan, plan->build);
    if (plan->ended < plan->started) return;
    if (!plan->agreeing) run_copies(plan, plan->last_copies);
    if (gs_comm_has_guests(plan->comm) && !plan->agreeing) {
        plan->agreeing = true;
        start_lane(plan, agree);
        if (plan->ended < plan->started) return;
    }
    plan->request->error = plan->error;
    gs_request_complete(plan->request);
    plan->request = NULL;
    if (!plan->persistent.start) destroy(plan);
}

static void step_done(gs_request *request) {
    gs_lane *lane = request->owner;
    gs_schedule *plan = lane->plan;
    if (request->blob) add_pointer(&lane->memory, request->blob->bytes);
    /* What a guest may have caused must not be fatal. */
    if (request->error)
        note(plan, gs_peer_is_guest(request->remote.peer) ? gs_lost_error : request->error);
    else if (request->envelope.failed)
        note(plan,
             gs_comm_has_guests(plan->comm) || gs_grid.separate ? gs_lost_error : MPI_ERR_OTHER);
    if (--lane->pending > 0) return;
    advance(lane);
    start_lanes(plan);
}

gs_schedule *gs_schedule_new(gs_comm *comm) {
    gs_schedule *plan = gs_alloc(sizeof *plan);
    *plan = (gs_schedule){.comm = comm, .op = MPI_OP_NULL, .number = 2 * comm->operations++};
    return plan;
}

void (*gs_before_barrier)(void);

gs_request *gs_schedule_launch(gs_schedule *plan) {
    if (plan->is_barrier && gs_before_barrier) gs_before_barrier();
    gs_request *request = plan->request = gs_request_new(gs_raw(NULL, 0, GS_UNKNOWN), plan->comm);
    request->is_collective = true;
    gs_request_expect(request);
    plan->started = plan->ended = plan->error = 0;
    plan->agreeing = plan->settled = false;
    run_copies(plan, plan->first_copies);
    start_lanes(plan);
    return request;
}

int gs_schedule_run(gs_schedule *plan, int error) {
    if (error) return destroy(plan), error;
    gs_request *request = gs_schedule_launch(plan);
    gs_request_await(request);
    return gs_request_finish(request, MPI_STATUS_IGNORE);
}

int gs_schedule_run_quietly(gs_schedule *plan, int error, gs_awaiter *await) {
    if (error) return destroy(plan), error;
    gs_request *request = gs_schedule_launch(plan);
    await(request);
    error = request->error;
    gs_request_destroy(request);
    return error;
}

int gs_schedule_start(gs_schedule *plan, int error, MPI_Request *started) {
    if (error) return destroy(plan), error;
    *started = gs_request_publish(gs_schedule_launch(plan));
    gs_progress();
    return MPI_SUCCESS;
}

static int start_again(gs_persistent *persistent, gs_request **run) {
    *run = gs_schedule_launch((gs_schedule *)persistent);
    return MPI_SUCCESS;
}

static void let_go(gs_persistent *persistent) {
    gs_schedule *plan = (gs_schedule *)persistent;
    persistent->start = NULL;
    if (!plan->request) destroy(plan);
}

/* All runs have the same tags, since ranks may start their persistent collectives in any order. */
int gs_schedule_keep(gs_schedule *plan, int error, MPI_Request *handle) {
    if (error) return destroy(plan), error;
    plan->persistent = (gs_persistent){.start = start_again, .release = let_go, .comm = plan->comm};
    *handle = gs_persistent_publish(&plan->persistent);
    return MPI_SUCCESS;
}

gs_comm *gs_schedule_comm(const gs_schedule *plan) { return plan->comm; }

void *gs_plan_alloc(gs_schedule *plan, size_t count, size_t size) {
    return add_pointer(&plan->memory, gs_zeroed(count, size));
}

gs_data gs_plan_buffer(gs_schedule *plan, gs_type *type, int64_t count) {
    return buffer_in(&plan->buffers, type, count);
}

int gs_plan_data(gs_schedule *plan, const void *base, MPI_Count count, MPI_Datatype type,
                 gs_data *data) {
    int error = gs_data_describe(plan->comm->handle, base, count, type, data);
    if (!error && !data->type->predefined) gs_type_retain(add_pointer(&plan->types, data->type));
    return error;
}

int gs_plan_op(gs_schedule *plan, MPI_Op op, gs_data data) {
    int error = gs_raise_code(plan->comm->handle, gs_op_check(op, data.type->handle));
    if (!error) gs_op_retain(plan->op = op);
    return error;
}

int gs_plan_root(gs_schedule *plan, int root) {
    return gs_comm_has(plan->comm, root) ? MPI_SUCCESS
                                         : gs_comm_bad_rank(plan->comm, MPI_ERR_ROOT, root);
}

void gs_plan_copy(gs_schedule *plan, gs_data from, gs_data to) {
    add_step(&plan->first_copies, (step){.kind = COPY, .data = from, .target = to});
}

void gs_plan_copy_last(gs_schedule *plan, gs_data from, gs_data to) {
    add_step(&plan->last_copies, (step){.kind = COPY, .data = from, .target = to});
}

void gs_plan_as_barrier(gs_schedule *plan) { plan->is_barrier = true; }

void gs_plan_variant(gs_schedule *plan) { plan->number |= 1; }

void gs_plan_lanes(gs_schedule *plan, int64_t count, gs_lane_function *build, void *state) {
    plan->lanes = count;
    plan->build = build;
    plan->state = state;
}

const gs_comm *gs_lane_comm(const gs_lane *lane) { return lane->plan->comm; }

int64_t gs_lane_index(const gs_lane *lane) { return lane->index; }

void *gs_lane_alloc(gs_lane *lane, size_t count, size_t size) {
    return add_pointer(&lane->memory, gs_zeroed(count, size));
}

gs_data gs_lane_buffer(gs_lane *lane, gs_data like) {
    return buffer_in(&lane->buffers, like.type, like.count);
}

void gs_lane_send(gs_lane *lane, gs_data data, int rank) {
    gs_lane_send_as_lane(lane, data, rank, lane->index);
}

void gs_lane_send_as_lane(gs_lane *lane, gs_data data, int rank, int64_t index) {
    add_step(&lane->steps, (step){.kind = SEND, .data = data, .rank = rank, .lane = index});
}

void gs_lane_receive(gs_lane *lane, gs_data data, int rank) {
    gs_lane_receive_from_lane(lane, data, rank, lane->index);
}

void gs_lane_receive_from_lane(gs_lane *lane, gs_data data, int rank, int64_t index) {
    add_step(&lane->steps, (step){.kind = RECEIVE, .data = data, .rank = rank, .lane = index});
}

/* This rank sends itself an empty message in the other's name. The receive from one that is gone
 * has failed already. */
void gs_lane_withdraw(gs_lane *lane, int rank, int64_t index) {
    if (!gs_comm_is_gone(lane->plan->comm, rank))
        gs_internal_post(NULL, 0, envelope_of(lane->plan, rank, index), gs_grid.endpoint);
}

void gs_lane_receive_blob(gs_lane *lane, gs_blob *blob, int rank) {
    gs_lane_receive(lane, gs_raw(NULL, 0, GS_UNKNOWN), rank);
    lane->steps.items[lane->steps.count - 1].blob = blob;
}

void gs_lane_wait(gs_lane *lane) { add_step(&lane->steps, (step){.kind = WAIT}); }

void gs_lane_copy(gs_lane *lane, gs_data from, gs_data to) {
    add_step(&lane->steps, (step){.kind = COPY, .data = from, .target = to});
}

void gs_lane_reduce(gs_lane *lane, gs_data left, gs_data right) {
    if (gs_bytes(right) == 0)
        gs_lane_wait(lane);
    else
        add_step(&lane->steps, (step){.kind = REDUCE, .data = left, .target = right});
}

void gs_lane_call(gs_lane *lane, gs_lane_function *function, void *state) {
    add_step(&lane->steps, (step){.kind = CALL, .function = function, .state = state});
}

void gs_lane_fail(gs_lane *lane, int error) { note(lane->plan, error); }
