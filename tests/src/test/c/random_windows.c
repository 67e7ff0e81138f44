/* Random one-sided epochs, checked against a model: random_windows SEED EPOCHS
 *
 * Every rank draws the whole plan and applies it to its own model of all windows. In an epoch each
 * origin owns one stripe of each window, and all add into a last one, so the outcome is fixed. */
#include "assertions.h"

enum { STRIPE = 96 * KIB, MOST_RANKS = 8, MOST_OPERATIONS = 12 };

typedef enum { FENCE, ASSERTED_FENCE, GROUPS, EXCLUSIVE, SHARED, ALL, STYLES } style;
typedef enum { PUT, GET, ACCUMULATE, GET_ACCUMULATE, FETCH_AND_OP, SWAP, KINDS } kind;

static int rank, size, cell_count;
static uint32_t *cells, *model[MOST_RANKS];
static MPI_Aint starts[MOST_RANKS], units[MOST_RANKS]; /* a cell's displacement is start + unit */
static MPI_Win window;
static MPI_Group everyone;
static uint64_t state;

static int below(int limit) { return (int)(scramble(state++) % (uint64_t)limit); }

/* `count` elements of `type` cover the cells `at`, counted from `origin` cells into a buffer. */
typedef struct {
    MPI_Datatype type;
    int count, origin, span;
    int *at;
} layout;

static void draw_strided(layout *made, int values) {
    int block = values % 4 == 0 ? 4 : 1, stride = block + 1, blocks = values / block;
    int direction = below(2) ? 1 : -1;
    MPI_Type_vector(blocks, block, direction * stride, MPI_UINT32_T, &made->type);
    made->origin = direction < 0 ? (blocks - 1) * stride : 0;
    for (int i = 0; i < values; i++)
        made->at[i] = made->origin + i / block * direction * stride + i % block;
}

static void draw_shuffled(layout *made, int values) {
    for (int i = 0; i < values; i++) {
        int other = below(i + 1);
        made->at[i] = made->at[other];
        made->at[other] = 2 * i + below(2);
    }
    MPI_Type_create_indexed_block(values, 1, made->at, MPI_UINT32_T, &made->type);
}

static void draw_subarrays(layout *made, int values) {
    int rows = values % 3 == 0 ? 3 : 1;
    made->count = values / rows;
    MPI_Type_create_subarray(2, (int[]){rows, 2}, (int[]){rows, 1}, (int[]){0, 1}, MPI_ORDER_C,
                             MPI_UINT32_T, &made->type);
    for (int i = 0; i < values; i++) made->at[i] = 2 * i + 1;
}

/* It spans at most twice as many cells as it has values. */
static layout draw_layout(int values, int is_single) {
    layout made = {.count = 1, .span = 2 * values, .at = allocate((size_t)values * sizeof(int))};
    int form = is_single ? 0 : below(6);
    if (form == 3) draw_strided(&made, values);
    if (form == 4) draw_shuffled(&made, values);
    if (form == 5) draw_subarrays(&made, values);
    if (form >= 3) {
        MPI_Type_commit(&made.type);
        return made;
    }
    made.type = MPI_UINT32_T;
    made.count = made.span = values;
    for (int i = 0; i < values; i++) made.at[i] = i;
    return made;
}

static void drop(layout *used) {
    if (used->type != MPI_UINT32_T) MPI_Type_free(&used->type);
    free(used->at);
}

/* Sizes cluster where the protocol changes. */
static int draw_values(int most) {
    const int around[] = {2, 2, 30, 512, 8 * KIB, 16 * KIB, 40 * KIB};
    int values = around[below(COUNT_OF(around))] + below(3) - 1;
    return values < most ? values : most;
}

typedef struct {
    kind kind;
    int op;
    int target, first, values;
    layout remote, local;
    uint32_t *input, *output, *expected, compared;
    MPI_Request request;
} operation;

enum { SUM, MAX, BXOR, REPLACE, NO_OP };

static MPI_Op op_of(const operation *one) {
    return (MPI_Op[]){MPI_SUM, MPI_MAX, MPI_BXOR, MPI_REPLACE, MPI_NO_OP}[one->op];
}

static int fetches(const operation *one) { return one->kind != PUT && one->kind != ACCUMULATE; }

static void predict(operation *one) {
    for (int i = 0; i < one->values; i++) {
        uint32_t *cell = &model[one->target][one->first + one->remote.at[i]];
        uint32_t given = one->input[one->local.at[i]];
        if (fetches(one)) one->expected[one->local.at[i]] = *cell;
        if (one->kind == SWAP && *cell != one->compared) continue;
        *cell = (uint32_t[]){*cell + given, *cell > given ? *cell : given, *cell ^ given, given,
                             *cell}[one->op];
    }
}

static operation draw_operation(kind chosen, int target, int first, int room) {
    operation one = {.kind = chosen, .target = target, .request = MPI_REQUEST_NULL};
    int is_single = chosen >= FETCH_AND_OP;
    one.op = chosen == PUT || chosen == SWAP ? REPLACE
             : chosen == GET                 ? NO_OP
                                             : below(chosen == ACCUMULATE ? NO_OP : NO_OP + 1);
    one.values = is_single ? 1 : draw_values(room / 2);
    one.remote = draw_layout(one.values, is_single);
    one.local = draw_layout(one.values, is_single);
    /* Most start near the beginning, so that they overlap. */
    int slack = room - one.remote.span;
    one.first = first + below(1 + (below(4) && slack > 4 ? 4 : slack));
    size_t bytes = (size_t)one.local.span * sizeof(uint32_t);
    one.input = filled(bytes, state++);
    one.output = allocate(bytes);
    one.expected = allocate(bytes);
    one.compared = model[target][one.first] + (uint32_t)below(2);
    return one;
}

static void issue(operation *one, int with_request) {
    const layout *here = &one->local, *there = &one->remote;
    uint32_t *input = one->input + here->origin, *output = one->output + here->origin;
    int to = one->target;
    MPI_Aint at = starts[to] + (one->first + there->origin) * units[to];
    MPI_Request *request = &one->request;
#define LOCAL(buffer) buffer, here->count, here->type
#define REMOTE to, at, there->count, there->type
    if (one->kind == FETCH_AND_OP)
        MPI_Fetch_and_op(input, output, MPI_UINT32_T, to, at, op_of(one), window);
    else if (one->kind == SWAP)
        MPI_Compare_and_swap(input, &one->compared, output, MPI_UINT32_T, to, at, window);
    else if (one->kind == PUT && with_request)
        MPI_Rput(LOCAL(input), REMOTE, window, request);
    else if (one->kind == PUT)
        MPI_Put(LOCAL(input), REMOTE, window);
    else if (one->kind == GET && with_request)
        MPI_Rget(LOCAL(output), REMOTE, window, request);
    else if (one->kind == GET)
        MPI_Get(LOCAL(output), REMOTE, window);
    else if (one->kind == ACCUMULATE && with_request)
        MPI_Raccumulate(LOCAL(input), REMOTE, op_of(one), window, request);
    else if (one->kind == ACCUMULATE)
        MPI_Accumulate(LOCAL(input), REMOTE, op_of(one), window);
    else if (with_request)
        MPI_Rget_accumulate(LOCAL(input), LOCAL(output), REMOTE, op_of(one), window, request);
    else
        MPI_Get_accumulate(LOCAL(input), LOCAL(output), REMOTE, op_of(one), window);
}

/* Once an operation is complete here, its input may be overwritten. */
static void check_outcome(operation *one) {
    size_t bytes = (size_t)one->local.span * sizeof(uint32_t);
    CHECK(memcmp(one->output, one->expected, bytes) == 0);
    memset(one->input, 0xEE, bytes);
}

static void discard(operation *one) {
    free(one->input);
    free(one->output);
    free(one->expected);
}

static operation issued[MOST_RANKS * MOST_OPERATIONS];
static int issued_count;

static void carry_out(operation drawn, int origin, int is_passive) {
    int ending = is_passive ? below(5) : 0;
    predict(&drawn);
    operation *one = origin == rank ? &issued[issued_count++] : NULL;
    if (one) {
        *one = drawn;
        issue(one, ending >= 3);
    }
    drop(&drawn.remote);
    drop(&drawn.local);
    if (!one) discard(&drawn);
    if (!one || ending < 2 || ending == 4) return;
    if (one->request == MPI_REQUEST_NULL) MPI_Win_flush_local(one->target, window);
    MPI_Wait(&one->request, MPI_STATUS_IGNORE);
    check_outcome(one);
}

/* Atomic operations may overlap. Puts and gets lie apart, or have a flush between them. */
static void visit(int origin, int target, int stripe, style chosen) {
    int count = below(MOST_OPERATIONS), is_passive = chosen >= EXCLUSIVE;
    int is_atomic = below(2), is_flushed = is_passive && !is_atomic && below(2);
    int locks = origin == rank && (chosen == EXCLUSIVE || chosen == SHARED);
    if (locks)
        MPI_Win_lock(chosen == SHARED ? MPI_LOCK_SHARED : MPI_LOCK_EXCLUSIVE, target, 0, window);
    for (int i = 0; i < count; i++) {
        kind next = is_flushed ? below(KINDS) : is_atomic ? ACCUMULATE + below(4) : below(2);
        int room = is_atomic || is_flushed ? STRIPE : STRIPE / count;
        int first = stripe * STRIPE + (room == STRIPE ? 0 : i * room);
        carry_out(draw_operation(next, target, first, room), origin, is_passive);
        if (is_flushed && origin == rank) MPI_Win_flush(target, window);
    }
    operation shared = draw_operation(ACCUMULATE, target, size * STRIPE, STRIPE);
    shared.op = SUM;
    carry_out(shared, origin, is_passive);
    if (locks) MPI_Win_unlock(target, window);
}

static void begin_epoch(style chosen) {
    if (chosen == FENCE) MPI_Win_fence(0, window);
    if (chosen == ASSERTED_FENCE) MPI_Win_fence(MPI_MODE_NOPRECEDE, window);
    if (chosen == GROUPS) MPI_Win_post(everyone, 0, window);
    if (chosen == GROUPS) MPI_Win_start(everyone, 0, window);
    if (chosen == ALL) MPI_Win_lock_all(0, window);
}

/* No barrier follows a fence, so the next epoch may overtake this one on the way. */
static void end_epoch(style chosen) {
    if (chosen <= ASSERTED_FENCE) MPI_Win_fence(chosen == FENCE ? 0 : MPI_MODE_NOSUCCEED, window);
    if (chosen == GROUPS) MPI_Win_complete(window);
    if (chosen == GROUPS) MPI_Win_wait(window);
    if (chosen == ALL) MPI_Win_unlock_all(window);
    for (; issued_count > 0; issued_count--) {
        operation *one = &issued[issued_count - 1];
        check_outcome(one);
        MPI_Wait(&one->request, MPI_STATUS_IGNORE);
        discard(one);
    }
    if (chosen > ASSERTED_FENCE) MPI_Barrier(MPI_COMM_WORLD);
}

static void check_memory(void) {
    MPI_Win_lock(MPI_LOCK_SHARED, rank, 0, window);
    CHECK(memcmp(cells, model[rank], (size_t)cell_count * sizeof *cells) == 0);
    MPI_Win_unlock(rank, window);
    MPI_Barrier(MPI_COMM_WORLD);
}

static void run_epoch(void) {
    style chosen = below(STYLES);
    int shift = below(size);
    begin_epoch(chosen);
    for (int origin = 0; origin < size; origin++)
        for (int target = 0; target < size; target++)
            if (below(3) == 0) visit(origin, target, (origin + shift) % size, chosen);
    end_epoch(chosen);
    if (below(3) == 0) check_memory();
}

static void open_window(int is_dynamic) {
    MPI_Aint bytes = cell_count * (MPI_Aint)sizeof *cells, start = 0;
    for (int i = 0; i < size; i++) units[i] = is_dynamic || i % 2 ? sizeof *cells : 1;
    if (is_dynamic) {
        MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &window);
        MPI_Win_attach(window, cells + STRIPE, bytes - STRIPE * (MPI_Aint)sizeof *cells);
        MPI_Win_attach(window, cells, STRIPE * sizeof *cells);
        MPI_Get_address(cells, &start);
    } else {
        MPI_Win_create(cells, bytes, (int)sizeof *cells / (int)units[rank], MPI_INFO_NULL,
                       MPI_COMM_WORLD, &window);
    }
    MPI_Allgather(&start, 1, MPI_AINT, starts, 1, MPI_AINT, MPI_COMM_WORLD);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    rank = rank_in(MPI_COMM_WORLD);
    size = size_of(MPI_COMM_WORLD);
    CHECK(argc == 3 && size <= MOST_RANKS);
    state = scramble(strtoull(argv[1], NULL, 10));
    cell_count = (size + 1) * STRIPE;
    MPI_Comm_group(MPI_COMM_WORLD, &everyone);
    cells = filled((size_t)cell_count * sizeof *cells, (uint64_t)rank);
    for (int i = 0; i < size; i++)
        model[i] = filled((size_t)cell_count * sizeof *cells, (uint64_t)i);
    for (int is_dynamic = 0, epoch = 0; is_dynamic < 2; is_dynamic++) {
        open_window(is_dynamic);
        for (; epoch < atoi(argv[2]) / (2 - is_dynamic); epoch++) {
            snprintf(activity, sizeof activity, "seed %s, epoch %d, rank %d", argv[1], epoch, rank);
            run_epoch();
        }
        check_memory();
        MPI_Win_free(&window);
    }
    if (rank == 0) printf("random_windows: ok on %d ranks\n", size);
    MPI_Group_free(&everyone);
    return MPI_Finalize();
}
