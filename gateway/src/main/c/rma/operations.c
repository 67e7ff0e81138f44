/* MPI_Put, MPI_Get and the atomic calls: their checks, and what they ask of the target. */
#include <inttypes.h>

#include "base/errors.h"
#include "base/grid.h"
#include "data/combine.h"
#include "rma/errors.h"
#include "rma/origin.h"

typedef struct {
    const void *base;
    MPI_Count count;
    MPI_Datatype type;
} buffer;

/* A call's arguments. */
typedef struct {
    gs_record_kind kind;
    gs_action action;
    bool is_atomic, is_single;
    buffer input, output;
    const void *expected;
    int rank;
    MPI_Aint displacement;
    MPI_Count count;
    MPI_Datatype type;
    bool wants_request;
    MPI_Request *request;
} call;

typedef struct {
    gs_data input, output, remote; /* the last one's base is an offset in the window */
} buffers;

static int describe(gs_window *window, buffer given, const char *role, gs_data *data) {
    int error = gs_data_describe(gs_grid.self, given.base, given.count, given.type, data);
    if (error)
        return gs_window_raise(window, error, "the %s's buffer, count or datatype is wrong", role);
    int64_t bytes;
    if (!__builtin_mul_overflow(data->count, data->type->size, &bytes)) return MPI_SUCCESS;
    return gs_window_raise(window, MPI_ERR_COUNT, "the %s has 2^63 bytes or more", role);
}

static int describe_all(gs_window *window, const call *asked, buffers *data) {
    data->input = data->output = gs_raw(NULL, 0, GS_UNKNOWN);
    int error =
        describe(window, (buffer){window, asked->count, asked->type}, "target", &data->remote);
    if (!error && asked->action != GS_NO_OP)
        error = describe(window, asked->input, "origin", &data->input);
    if (!error && asked->kind == GS_FETCH)
        error =
            describe(window, asked->output, asked->is_atomic ? "result" : "origin", &data->output);
    return error;
}

static int check_action(gs_window *window, const call *asked, gs_type *type) {
    if (asked->action == GS_ACTIONS || (asked->action == GS_NO_OP && asked->kind == GS_UPDATE))
        return gs_window_raise(window, MPI_ERR_OP, "this call does not take that operation");
    if (asked->is_single && !type->predefined)
        return gs_window_raise(window, MPI_ERR_TYPE, "this call takes only predefined datatypes");
    gs_ingredient made_of = gs_shape_of(type)->ingredient;
    if (made_of.is_mixed)
        return gs_window_raise(window, MPI_ERR_TYPE, "the target's datatype mixes predefined ones");
    if (asked->count == 0 || made_of.size == 0 || gs_can_combine(asked->action, made_of.basic))
        return MPI_SUCCESS;
    if (asked->action == GS_COMPARE_AND_SWAP)
        return gs_window_raise(window, MPI_ERR_TYPE, "only integers, logicals and bytes compare");
    return gs_window_raise(window, MPI_ERR_OP, "the operation is not defined for the datatype");
}

static int check_fit(gs_window *window, gs_data from, gs_data to) {
    if (gs_bytes(from) <= gs_bytes(to)) return MPI_SUCCESS;
    return gs_window_raise(window, MPI_ERR_TRUNCATE, "%" PRId64 " bytes do not fit into %" PRId64,
                           gs_bytes(from), gs_bytes(to));
}

static int check_sizes(gs_window *window, const call *asked, const buffers *data) {
    int error = check_fit(window, data->input, data->remote);
    if (!error && asked->kind == GS_FETCH) error = check_fit(window, data->remote, data->output);
    int64_t unit = asked->is_atomic ? gs_shape_of(data->remote.type)->ingredient.size : 0;
    if (error || unit == 0 || gs_bytes(data->input) % unit == 0) return error;
    return gs_window_raise(window, MPI_ERR_TYPE, "origin and target have different datatypes");
}

/* Sets the base of the target's data. Only the target knows what it has attached to a dynamic
 * window. */
static int locate(gs_window *window, const call *asked, gs_data *remote) {
    remote->base = (char *)asked->displacement;
    if (gs_window_is_dynamic(window)) return MPI_SUCCESS;
    if (asked->displacement < 0)
        return gs_window_raise(window, MPI_ERR_DISP, "displacement %" PRId64 " is negative",
                               (int64_t)asked->displacement);
    gs_window_part part = window->parts[asked->rank];
    int64_t offset;
    bool overflows = __builtin_mul_overflow(asked->displacement, part.unit, &offset);
    remote->base = (char *)(intptr_t)offset;
    if (gs_bytes(*remote) == 0 || (!overflows && gs_data_fits(*remote, part.size)))
        return MPI_SUCCESS;
    return gs_window_raise(window, MPI_ERR_RMA_RANGE,
                           "%" PRId64 " bytes at displacement %" PRId64 ", in units of %" PRId64
                           ", reach outside the %" PRId64 " bytes of rank %d",
                           gs_bytes(*remote), (int64_t)asked->displacement, part.unit, part.size,
                           asked->rank);
}

static int check_access(gs_window *window, const call *asked) {
    const gs_target *target = gs_target_find(window, asked->rank);
    if (window->epochs.locks_all || (target && target->lock)) return MPI_SUCCESS;
    if (asked->wants_request)
        return gs_window_raise(window, MPI_ERR_RMA_SYNC,
                               "a call with a request needs a lock on rank %d", asked->rank);
    if (window->epochs.after_fence || (target && target->is_started)) return MPI_SUCCESS;
    return gs_window_raise(window, MPI_ERR_RMA_SYNC,
                           "no fence, lock or MPI_Win_start has opened an epoch for rank %d",
                           asked->rank);
}

static int check(gs_window *window, const call *asked, buffers *data) {
    if (asked->wants_request && !asked->request)
        return gs_window_raise(window, MPI_ERR_ARG, "the request's address is null");
    if (asked->rank == MPI_PROC_NULL) return MPI_SUCCESS;
    if (asked->action == GS_COMPARE_AND_SWAP && !asked->expected)
        return gs_window_raise(window, MPI_ERR_BUFFER, "the value to compare with is null");
    int error = gs_window_check_rank(window, asked->rank);
    if (!error) error = describe_all(window, asked, data);
    if (!error && asked->is_atomic) error = check_action(window, asked, data->remote.type);
    if (!error) error = check_sizes(window, asked, data);
    if (!error) error = check_access(window, asked);
    return error ? error : locate(window, asked, &data->remote);
}

/* Notes that the epoch has reached this rank. */
static gs_target *touch(gs_window *window, int rank) {
    gs_target *target = gs_target_of(window, rank);
    if (window->epochs.after_fence) window->epochs.used_in_fence = target->used_in_fence = true;
    if (window->epochs.locks_all && !target->lock) {
        target->lock = GS_SHARED_LATE;
        target->is_unchecked = window->epochs.all_unchecked;
        if (!target->is_unchecked) gs_origin_signal(target, GS_LOCK, GS_SHARED_LATE);
    }
    return target;
}

/* The window may have been freed since. */
static void raise_for_request(const gs_request *request) {
    gs_window *window = gs_map_get(&gs_windows, request->envelope.context);
    if (window)
        gs_window_raise_late(window, request->error, (int)request->envelope.tag);
    else
        gs_raise_code(MPI_COMM_WORLD, request->error);
}

static gs_request *publish_request(const gs_window *window, const call *asked) {
    gs_request *request = gs_request_empty();
    request->raise_error = raise_for_request;
    request->envelope = (gs_envelope){.context = GS_KEY(window->handle), .tag = asked->rank};
    gs_request_expect(request);
    *asked->request = gs_request_publish(request);
    return request;
}

static gs_operand operand_of(gs_data data) {
    gs_place place = gs_place_of(data);
    return (gs_operand){place, place.shape ? data.type : NULL};
}

static int perform(gs_window *window, call asked) {
    buffers data;
    int error = check(window, &asked, &data);
    if (error) return error;
    gs_request *request = asked.wants_request ? publish_request(window, &asked) : NULL;
    int64_t bytes = asked.rank == MPI_PROC_NULL
                        ? 0
                        : gs_bytes(asked.kind == GS_FETCH ? data.remote : data.input);
    if (bytes == 0) {
        if (request) gs_request_complete(request);
        return MPI_SUCCESS;
    }
    gs_ingredient made_of = gs_shape_of(data.remote.type)->ingredient;
    gs_access access = {.kind = asked.kind,
                        .action = asked.action,
                        .basic = made_of.is_mixed ? GS_OPAQUE : made_of.basic,
                        .element = data.remote.type->element,
                        .is_atomic = asked.is_atomic,
                        .unit = asked.is_atomic ? made_of.size : 8,
                        .bytes = bytes,
                        .given = gs_bytes(data.input),
                        .input = operand_of(data.input),
                        .output = operand_of(data.output),
                        .remote = operand_of(data.remote),
                        .expected = asked.expected,
                        .request = request};
    gs_origin_issue(touch(window, asked.rank), &access);
    return MPI_SUCCESS;
}

static call put(buffer input, int rank, MPI_Aint displacement, MPI_Count count, MPI_Datatype type) {
    return (call){.kind = GS_UPDATE,
                  .action = GS_REPLACE,
                  .input = input,
                  .rank = rank,
                  .displacement = displacement,
                  .count = count,
                  .type = type};
}

static call accumulating(call asked, MPI_Op op) {
    asked.action = gs_action_of(op);
    asked.is_atomic = true;
    return asked;
}

static call fetching(call asked, buffer output) {
    asked.kind = GS_FETCH;
    asked.output = output;
    if (!asked.is_atomic) asked.action = GS_NO_OP;
    return asked;
}

static call requesting(call asked, MPI_Request *request) {
    asked.wants_request = true;
    asked.request = request;
    return asked;
}

static call on_one_value(const void *input, void *output, MPI_Datatype type, int rank, MPI_Aint at,
                         MPI_Op op) {
    call asked = accumulating(put((buffer){input, 1, type}, rank, at, 1, type), op);
    asked.is_single = true;
    return fetching(asked, (buffer){output, 1, type});
}

/* The parameters that name a buffer here, and those that name the target's. */
#define INPUT const void *input, MPI_Count input_count, MPI_Datatype input_type
#define OUTPUT void *output, MPI_Count output_count, MPI_Datatype output_type
#define REMOTE int rank, MPI_Aint at, MPI_Count count, MPI_Datatype type

/* The calls that they make. */
#define PUT put((buffer){input, input_count, input_type}, rank, at, count, type)
#define FETCHING(asked) fetching(asked, (buffer){output, output_count, output_type})
#define GET FETCHING(put((buffer){0}, rank, at, count, type))

int gs_Put(gs_window *window, INPUT, REMOTE) { return perform(window, PUT); }

int gs_Rput(gs_window *window, INPUT, REMOTE, MPI_Request *request) {
    return perform(window, requesting(PUT, request));
}

int gs_Get(gs_window *window, OUTPUT, REMOTE) { return perform(window, GET); }

int gs_Rget(gs_window *window, OUTPUT, REMOTE, MPI_Request *request) {
    return perform(window, requesting(GET, request));
}

int gs_Accumulate(gs_window *window, INPUT, REMOTE, MPI_Op op) {
    return perform(window, accumulating(PUT, op));
}

int gs_Raccumulate(gs_window *window, INPUT, REMOTE, MPI_Op op, MPI_Request *request) {
    return perform(window, requesting(accumulating(PUT, op), request));
}

int gs_Get_accumulate(gs_window *window, INPUT, OUTPUT, REMOTE, MPI_Op op) {
    return perform(window, FETCHING(accumulating(PUT, op)));
}

int gs_Rget_accumulate(gs_window *window, INPUT, OUTPUT, REMOTE, MPI_Op op, MPI_Request *request) {
    return perform(window, requesting(FETCHING(accumulating(PUT, op)), request));
}

int gs_Fetch_and_op(gs_window *window, const void *input, void *output, MPI_Datatype type, int rank,
                    MPI_Aint at, MPI_Op op) {
    return perform(window, on_one_value(input, output, type, rank, at, op));
}

int gs_Compare_and_swap(gs_window *window, const void *input, const void *expected, void *output,
                        MPI_Datatype type, int rank, MPI_Aint at) {
    call asked = on_one_value(input, output, type, rank, at, MPI_REPLACE);
    asked.action = GS_COMPARE_AND_SWAP;
    asked.expected = expected;
    return perform(window, asked);
}
