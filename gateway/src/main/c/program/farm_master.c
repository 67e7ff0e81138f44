/* The farm at rank 0: it joins the policy to MPI, and keeps the members up to date. It never waits
 * for any one worker, and believes nothing in a guest's message. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "farm_policy.h"
#include "farm_post.h"
#include "gridspan_support.h"

enum {
    LARGEST_SIZE = 16 << 20,
    /* Each order that a guest does not take can keep an old communicator alive. */
    MOST_UNTAKEN_ORDERS = 512,
};

/* An update costs a message to each member, so a crowd of guests is admitted in groups. */
static const double UPDATE_GAP_PER_MEMBER = 200e-6;
/* How long rank 0 computes at a stretch, and how long closing waits for guests' last answers. */
static const double OWN_SECONDS = 0.01, CLOSING_SECONDS = 0.25;

typedef struct {
    bool known, serving;
    int rank;
    unsigned update; /* the last that listed it */
    int untaken_orders;
    farm_letter *answers[FARM_BUNDLES]; /* those that it owes, the oldest first */
} member;

struct gridspan_farm {
    MPI_Comm *comm;
    MPI_Errhandler handler; /* the program's */
    gridspan_farm_setup setup;
    uint32_t number, bundles;
    farm_policy policy;
    farm_post post;

    member *members; /* by id */
    int member_room, ids;
    unsigned updates;
    double next_update;
    long long known_wrong;

    bool running;
    const unsigned char *tasks;
    unsigned char *results;
    gridspan_on_result *on_result;
};

static bool is_fixed(const gridspan_farm *farm, int id) {
    return id >= 0 && id < farm->policy.ledger.rules.fixed;
}

static void post_order(gridspan_farm *farm, farm_letter *letter, int rank, farm_kind kind) {
    letter->header.kind = kind;
    letter->header.task_size = (uint32_t)farm->setup.task_size;
    letter->header.result_size = (uint32_t)farm->setup.result_size;
    if (letter->id >= 0) farm->members[letter->id].untaken_orders++;
    farm_post_start(&farm->post, letter, rank, *farm->comm);
}

static void tell_rank(gridspan_farm *farm, int id, int rank, farm_kind kind) {
    farm_letter *letter = farm_new_letter(id, true, 0);
    letter->header.number = farm->number;
    post_order(farm, letter, rank, kind);
}

static void tell(gridspan_farm *farm, int id, farm_kind kind) {
    tell_rank(farm, id, farm->members[id].rank, kind);
}

static void tell_all(gridspan_farm *farm, farm_kind kind) {
    for (int i = 0; i < farm->policy.present_count; i++) tell(farm, farm->policy.present[i], kind);
}

static void send_bundle(void *context, int id, const farm_bundle *bundle) {
    gridspan_farm *farm = context;
    member *worker = &farm->members[id];
    size_t count = (size_t)bundle->count, size = farm->setup.task_size;
    /* Posted now, since the communicator may be gone by the time that the answer is next. */
    farm_letter *answer = farm_new_letter(id, false, count * farm->setup.result_size);
    answer->number = ++farm->bundles;
    worker->answers[worker->answers[0] ? 1 : 0] = answer;
    farm_post_start(&farm->post, answer, worker->rank, *farm->comm);

    farm_letter *order = farm_new_letter(id, true, count * size);
    order->header.count = bundle->count;
    order->header.number = answer->number;
    for (size_t i = 0; i < count; i++)
        memcpy(order->payload + i * size, farm->tasks + (size_t)bundle->tickets[i].task * size,
               size);
    post_order(farm, order, worker->rank, FARM_TASKS);
}

static bool agree(void *context, const void *a, const void *b) {
    const gridspan_farm_setup *setup = &((gridspan_farm *)context)->setup;
    return setup->agree ? setup->agree(a, b, setup->context) != 0
                        : memcmp(a, b, setup->result_size) == 0;
}

static void deliver(void *context, int index, const void *result, int id) {
    gridspan_farm *farm = context;
    size_t size = farm->setup.result_size;
    if (farm->results) memcpy(farm->results + (size_t)index * size, result, size);
    if (farm->on_result) farm->on_result(index, result, id, farm->setup.context);
}

/* Answers that are still under way are thrown away when they arrive. */
static void retire(gridspan_farm *farm, int id) {
    member *worker = &farm->members[id];
    worker->serving = false;
    for (int i = 0; i < FARM_BUNDLES; i++) {
        if (worker->answers[i] && worker->answers[i]->done) free(worker->answers[i]);
        worker->answers[i] = NULL;
    }
    farm_policy_on_leave(&farm->policy, id);
}

static void dismiss(gridspan_farm *farm, int id, const char *cause) {
    if (is_fixed(farm, id)) gridspan_fail("rank %d of the farm %s", id, cause);
    fprintf(stderr, "gridspan: member %d %s, and gets no more tasks\n", id, cause);
    tell(farm, id, FARM_DISMISS);
    retire(farm, id);
}

static void dismiss_wrong(gridspan_farm *farm) {
    const farm_ledger *ledger = &farm->policy.ledger;
    if (farm->known_wrong == ledger->wrong) return;
    farm->known_wrong = ledger->wrong;
    for (int id = 0; id < farm->ids; id++)
        if (farm->members[id].serving && ledger->accounts[id].wrong)
            dismiss(farm, id, "returned a wrong result");
}

static bool is_loss(int error) {
    int class = MPI_SUCCESS;
    if (error) MPI_Error_class(error, &class);
    return error && class == GRIDSPAN_ERR_LOST;
}

static bool is_well_formed(const gridspan_farm *farm, const farm_letter *answer) {
    const farm_header *header = &answer->header;
    return !answer->error && header->kind == FARM_ANSWER && header->number == answer->number &&
           header->count >= 0 && header->count <= farm->policy.largest_bundle &&
           (size_t)answer->bytes ==
               sizeof *header + (size_t)header->count * farm->setup.result_size;
}

static void take_answer(gridspan_farm *farm, const farm_letter *answer) {
    double now = MPI_Wtime();
    /* No guest knows when its answer was read, and so none can foresee the checks. */
    farm->policy.ledger.random ^= (uint64_t)(now * 1e9);
    if (is_loss(answer->error))
        retire(farm, answer->id);
    else if (!is_well_formed(farm, answer) ||
             !farm_policy_on_answer(&farm->policy, answer->id, answer->header.count,
                                    answer->payload, now))
        dismiss(farm, answer->id, "sent something other than the results that it owed");
    dismiss_wrong(farm);
}

static void on_letter(void *context, farm_letter *letter) {
    gridspan_farm *farm = context;
    member *worker = letter->id >= 0 ? &farm->members[letter->id] : NULL;
    if (letter->outgoing || !worker->serving) {
        if (worker && letter->outgoing) worker->untaken_orders--;
        free(letter);
        return;
    }
    while (worker->answers[0] && worker->answers[0]->done) {
        farm_letter *oldest = worker->answers[0];
        worker->answers[0] = worker->answers[1];
        worker->answers[1] = NULL;
        take_answer(farm, oldest);
        free(oldest);
    }
}

/* A guest's answer that is too long must not end the job. MPI_COMM_WORLD holds no guest. */
static void set_handler(gridspan_farm *farm, MPI_Errhandler handler) {
    if (*farm->comm != MPI_COMM_WORLD) MPI_Comm_set_errhandler(*farm->comm, handler);
}

static void enlist(gridspan_farm *farm, int id, int rank, bool is_welcomed) {
    farm->members = gridspan_grow(farm->members, &farm->member_room, id + 1, sizeof(member));
    if (id >= farm->ids) farm->ids = id + 1;
    member *listed = &farm->members[id];
    listed->rank = rank;
    listed->update = farm->updates;
    if (listed->known) return;
    listed->known = true;
    listed->serving = id != 0;
    farm_policy_on_join(&farm->policy, id);
    if (!is_welcomed) tell(farm, id, FARM_WELCOME);
}

/* The workers have been told, and follow when they get to that order. */
static void update(gridspan_farm *farm) {
    gridspan_members now;
    int error = gridspan_runtime()->update_ahead(farm->comm, &now);
    if (error) gridspan_fail("the farm could not update its communicator: error %d", error);
    set_handler(farm, MPI_ERRORS_RETURN);
    farm->policy.ledger.rules.fixed = now.fixed;
    farm->updates++;
    int size = now.fixed + now.portable;
    for (int rank = 0; rank < size; rank++)
        enlist(farm, now.ids[rank], rank, rank < size - now.joined);
    for (int i = farm->policy.present_count - 1; i >= 0; i--) {
        int id = farm->policy.present[i];
        if (farm->members[id].update != farm->updates)
            retire(farm, id);
        else if (!is_fixed(farm, id) && farm->members[id].untaken_orders > MOST_UNTAKEN_ORDERS)
            dismiss(farm, id, "does not take its orders");
    }
    farm->next_update = MPI_Wtime() + size * UPDATE_GAP_PER_MEMBER;
}

static void compute_here(gridspan_farm *farm, const farm_bundle *bundle) {
    const gridspan_farm_setup *setup = &farm->setup;
    unsigned char *results = gridspan_allocate((size_t)bundle->count, setup->result_size);
    double start = MPI_Wtime();
    int done = 0;
    do {
        farm_compute(setup, farm->tasks + (size_t)bundle->tickets[done].task * setup->task_size,
                     results + (size_t)done * setup->result_size);
    } while (++done < bundle->count && MPI_Wtime() - start < OWN_SECONDS);
    farm_policy_on_answer(&farm->policy, 0, done, results, MPI_Wtime());
    free(results);
    dismiss_wrong(farm);
}

/* Returns whether anything happened. */
static bool take_turn(gridspan_farm *farm) {
    bool moved = farm_post_collect(&farm->post, on_letter, farm);
    if (MPI_Wtime() >= farm->next_update && gridspan_runtime()->is_due()) {
        tell_all(farm, FARM_UPDATE);
        update(farm);
        moved = true;
    }
    const farm_bundle *own = farm_policy_plan(&farm->policy, MPI_Wtime());
    if (own) compute_here(farm, own);
    return moved || own;
}

static void require_setup(const MPI_Comm *comm, const gridspan_farm_setup *setup) {
    if (!comm || !setup || !setup->work)
        gridspan_fail("gridspan_farm_open needs a communicator, a setup and its work function");
    if (setup->task_size < 1 || setup->task_size > LARGEST_SIZE || setup->result_size < 1 ||
        setup->result_size > LARGEST_SIZE)
        gridspan_fail("a farm's task_size and result_size must be 1 to %d bytes, not %zu and %zu",
                      LARGEST_SIZE, setup->task_size, setup->result_size);
    if (!(setup->check_share >= 0 && setup->check_share <= 1))
        gridspan_fail("a farm's check_share must be 0 to 1, not %g", setup->check_share);
}

static gridspan_farm *new_farm(MPI_Comm *comm, const gridspan_farm_setup *setup) {
    static uint32_t farms;
    gridspan_farm *farm = gridspan_allocate(1, sizeof *farm);
    farm->comm = comm;
    farm->setup = *setup;
    farm->number = ++farms;
    farm->policy.largest_bundle = farm_largest_bundle(setup);
    farm->policy.send = send_bundle;
    farm->policy.ledger.random = (uintptr_t)farm;
    farm->policy.ledger.rules = (farm_rules){.result_size = setup->result_size,
                                             .check_share = setup->check_share,
                                             .check_on_fixed = setup->check_on_fixed != 0,
                                             .agree = agree,
                                             .accept = deliver,
                                             .context = farm};
    return farm;
}

gridspan_farm *gridspan_farm_open(MPI_Comm *comm, const gridspan_farm_setup *setup) {
    gridspan_runtime();
    require_setup(comm, setup);
    if (*comm == MPI_COMM_NULL) return NULL;
    int rank, size;
    MPI_Comm_rank(*comm, &rank);
    MPI_Comm_size(*comm, &size);
    /* Until it is admitted, a portable node is rank 0 of its own world. */
    if (gridspan_runtime()->is_portable || rank != 0) {
        farm_serve(comm, setup);
        return NULL;
    }
    gridspan_farm *farm = new_farm(comm, setup);
    MPI_Comm_get_errhandler(*comm, &farm->handler);
    set_handler(farm, MPI_ERRORS_RETURN);
    /* Only an update tells who the members are. */
    for (rank = 1; rank < size; rank++) {
        tell_rank(farm, -1, rank, FARM_WELCOME);
        tell_rank(farm, -1, rank, FARM_UPDATE);
    }
    update(farm);
    return farm;
}

static void require_farm(const gridspan_farm *farm, const char *function) {
    if (!farm) gridspan_fail("%s got NULL; only rank 0 has a farm", function);
}

static void require_idle(const gridspan_farm *farm, const char *function) {
    require_farm(farm, function);
    if (farm->running) gridspan_fail("%s was called from inside gridspan_farm_run", function);
}

void gridspan_farm_run(gridspan_farm *farm, int count, const void *tasks, void *results,
                       gridspan_on_result *on_result) {
    require_idle(farm, "gridspan_farm_run");
    if (count < 0 || (count > 0 && !tasks))
        gridspan_fail("gridspan_farm_run got %d tasks%s", count, tasks ? "" : " at NULL");
    farm->running = true;
    farm->tasks = tasks;
    farm->results = results;
    farm->on_result = on_result;
    farm_policy *policy = &farm->policy;
    farm_ledger_begin(&policy->ledger, count);
    for (double quiet_since = MPI_Wtime(); policy->ledger.unfinished;) {
        if (take_turn(farm))
            quiet_since = MPI_Wtime();
        else
            farm_pause(quiet_since);
    }
    farm_policy_end_batch(policy);
    for (int i = 0; i < policy->present_count; i++)
        if (policy->workers[policy->present[i]].bundle_count)
            tell(farm, policy->present[i], FARM_DROP);
    farm->running = false;
}

static bool awaits_fixed(const gridspan_farm *farm) {
    for (int i = 0; i < farm->post.count; i++)
        if (is_fixed(farm, farm->post.letters[i]->id)) return true;
    return false;
}

void gridspan_farm_close(gridspan_farm *farm) {
    require_idle(farm, "gridspan_farm_close");
    tell_all(farm, FARM_CLOSE);
    double start = MPI_Wtime();
    while (farm->post.count && (MPI_Wtime() - start < CLOSING_SECONDS || awaits_fixed(farm)))
        if (!farm_post_collect(&farm->post, on_letter, farm)) farm_pause(start);
    while (farm->policy.present_count) retire(farm, farm->policy.present[0]);
    farm_post_free(&farm->post);
    set_handler(farm, farm->handler);
    MPI_Errhandler_free(&farm->handler);
    farm_policy_free(&farm->policy);
    free(farm->members);
    free(farm);
}

gridspan_farm_counts gridspan_farm_count(const gridspan_farm *farm) {
    require_farm(farm, "gridspan_farm_count");
    const farm_ledger *ledger = &farm->policy.ledger;
    return (gridspan_farm_counts){.tasks = ledger->accepted,
                                  .reassigned = ledger->reassigned,
                                  .duplicates = ledger->duplicates,
                                  .checked = ledger->checked,
                                  .wrong = ledger->wrong,
                                  .ids = farm->ids};
}

gridspan_farm_share gridspan_farm_share_of(const gridspan_farm *farm, int id) {
    require_farm(farm, "gridspan_farm_share_of");
    if (id < 0 || id >= farm->ids) return (gridspan_farm_share){0};
    const farm_worker *worker = &farm->policy.workers[id];
    const farm_account *account = &farm->policy.ledger.accounts[id];
    return (gridspan_farm_share){
        .tasks = account->accepted,
        .speed = worker->all_seconds > 0 ? worker->all_tasks / worker->all_seconds : 0,
        .portable = !is_fixed(farm, id),
        .wrong = account->wrong};
}
