/* The farm's policy and ledger against simulated workers, on a simulated clock. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "program/farm_policy.h"
#include "program/gridspan_support.h"

enum { MOST_MEMBERS = 600, MOST_TASKS = 40000, SEEDS = 216 };
static const double TICK = 0.005, NEVER = 1e30;

typedef enum { HONEST, SILENT, EMPTY, LIAR, TURNCOAT, KINDS } kind;

typedef struct {
    int count, batch;
    int tasks[FARM_MOST_TASKS];
    double due;
} parcel;

typedef struct {
    kind kind;
    double seconds, delay; /* of a task, and of a round trip */
    double free_at, busy;
    int held, honest_answers; /* that a turncoat has left */
    parcel *parcels[FARM_BUNDLES];
} member;

static struct {
    farm_policy policy;
    member members[MOST_MEMBERS];
    int ids, batch, seed;
    double now;
    bool colluding;
    unsigned char accepted[MOST_TASKS];
    int all_accepted, bad_accepted, bad_from_liars, messages;
} sim;

#define REQUIRE(condition)                                                                         \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            printf("seed %d, %.3f s, line %d: %s\n", sim.seed, sim.now, __LINE__, #condition);     \
            exit(1);                                                                               \
        }                                                                                          \
    } while (0)

void gridspan_fail(const char *format, ...) {
    puts(format);
    exit(1);
}

static double chance(void) { return rand() / (RAND_MAX + 1.0); }

static int truth(int batch, int task) { return batch * MOST_TASKS + task; }

static bool agree(void *context, const void *a, const void *b) {
    (void)context;
    return memcmp(a, b, sizeof(int)) == 0;
}

static void on_accept(void *context, int task, const void *result, int id) {
    (void)context;
    REQUIRE(sim.accepted[task]++ == 0);
    REQUIRE(!sim.policy.ledger.accounts[id].wrong);
    sim.all_accepted++;
    if (*(const int *)result == truth(sim.batch, task)) return;
    sim.bad_accepted++;
    sim.bad_from_liars += sim.members[id].kind == LIAR;
}

static void on_send(void *context, int id, const farm_bundle *bundle) {
    (void)context;
    member *to = &sim.members[id];
    REQUIRE(to->held < FARM_BUNDLES && !sim.policy.ledger.accounts[id].wrong);
    REQUIRE(bundle->count >= 1 && bundle->count <= sim.policy.largest_bundle);
    parcel *made = to->parcels[to->held++] = malloc(sizeof *made);
    made->count = bundle->count;
    made->batch = sim.batch;
    for (int i = 0; i < bundle->count; i++) {
        REQUIRE(!sim.accepted[bundle->tickets[i].task]);
        made->tasks[i] = bundle->tickets[i].task;
    }
    if (to->free_at < sim.now + to->delay / 2) to->free_at = sim.now + to->delay / 2;
    to->free_at += bundle->count * to->seconds;
    to->busy += bundle->count * to->seconds;
    made->due = to->kind == SILENT ? NEVER : to->free_at + to->delay / 2;
    sim.messages++;
}

static int join(kind kind, double seconds, double delay) {
    sim.members[sim.ids] =
        (member){.kind = kind, .seconds = seconds, .delay = delay, .honest_answers = 3};
    farm_policy_on_join(&sim.policy, sim.ids);
    return sim.ids++;
}

static void leave(int id) {
    farm_policy_on_leave(&sim.policy, id);
    while (sim.members[id].held) free(sim.members[id].parcels[--sim.members[id].held]);
}

static void answer(int id, bool cut_short) {
    member *from = &sim.members[id];
    parcel *oldest = from->parcels[0];
    from->parcels[0] = from->parcels[1];
    from->held--;
    bool lies = from->kind == LIAR || (from->kind == TURNCOAT && from->honest_answers-- <= 0);
    int results[FARM_MOST_TASKS];
    for (int i = 0; i < oldest->count; i++)
        results[i] = !lies ? truth(oldest->batch, oldest->tasks[i]) : sim.colluding ? -1 : -id;
    int done = from->kind == EMPTY ? 0 : cut_short ? 1 + rand() % oldest->count : oldest->count;
    REQUIRE(!farm_policy_on_answer(&sim.policy, id, oldest->count + 1, results, sim.now));
    REQUIRE(!farm_policy_on_answer(&sim.policy, id, -1, results, sim.now));
    bool taken = farm_policy_on_answer(&sim.policy, id, done, results, sim.now);
    REQUIRE(taken == (done > 0 || oldest->batch != sim.batch));
    free(oldest);
    if (!taken) leave(id);
}

static void dismiss_wrong(void) {
    for (int id = 0; id < sim.ids; id++) {
        if (!sim.policy.ledger.accounts[id].wrong) continue;
        REQUIRE(sim.members[id].kind == LIAR || sim.members[id].kind == TURNCOAT);
        leave(id);
    }
}

static void join_anyone(void) {
    kind kind = chance() < 0.6 ? HONEST : rand() % KINDS;
    join(kind, sim.members[0].seconds * (chance() < 0.1 ? 300 : 0.5 + 4 * chance()), chance() / 10);
}

static void tick(bool churn) {
    for (int id = 1; id < sim.ids; id++)
        while (sim.members[id].held && sim.members[id].parcels[0]->due <= sim.now)
            answer(id, churn && chance() < 0.1);
    dismiss_wrong();
    int fixed = sim.policy.ledger.rules.fixed;
    if (churn && chance() < 0.03 && sim.ids < 60) join_anyone();
    if (churn && chance() < 0.03 && sim.ids > fixed) leave(fixed + rand() % (sim.ids - fixed));
    const farm_bundle *own = farm_policy_plan(&sim.policy, sim.now);
    sim.now += own ? own->count * sim.members[0].seconds : TICK;
    if (!own) return;
    REQUIRE(fixed == 1);
    int results[FARM_MOST_TASKS];
    for (int i = 0; i < own->count; i++) results[i] = truth(sim.batch, own->tickets[i].task);
    REQUIRE(farm_policy_on_answer(&sim.policy, 0, own->count, results, sim.now));
}

/* Returns how long it took. */
static double run_batch(int count, bool churn) {
    double start = sim.now;
    int before = sim.all_accepted;
    memset(sim.accepted, 0, sizeof sim.accepted);
    farm_ledger_begin(&sim.policy.ledger, count);
    while (sim.policy.ledger.unfinished) {
        tick(churn);
        REQUIRE(sim.now - start < 1000);
    }
    farm_policy_end_batch(&sim.policy);
    sim.batch++;
    REQUIRE(sim.all_accepted - before == count);
    return sim.now - start;
}

static void begin(int seed, int fixed, double seconds, double share, bool on_fixed) {
    for (int id = 1; id < sim.ids; id++) leave(id);
    farm_policy_free(&sim.policy);
    memset(&sim, 0, sizeof sim);
    srand((unsigned)(sim.seed = seed));
    sim.policy.largest_bundle = FARM_MOST_TASKS;
    sim.policy.send = on_send;
    sim.policy.ledger.random = (uint64_t)seed;
    sim.policy.ledger.rules =
        (farm_rules){fixed, sizeof(int), share, on_fixed, agree, on_accept, NULL};
    while (sim.ids < fixed) join(HONEST, seconds, 0);
}

static long long accepted_from(int id) { return sim.policy.ledger.accounts[id].accepted; }

/* Each task is accepted once and soon, and the checks keep their promises, whoever comes and goes.
 */
static void survives_anything(void) {
    long long reassigned = 0, duplicates = 0, wrong = 0, from_guests = 0, slipped = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
        double share = (double[]){0, 0.1, 1}[seed % 3], seconds = seed % 5 ? 0.01 : 0.001;
        int fixed = 1 + seed / 3 % 3;
        bool on_fixed = seed / 9 % 2;
        begin(seed, fixed, seconds, share, on_fixed);
        sim.colluding = seed / 18 % 2;
        sim.policy.largest_bundle = 1 + rand() % 100;
        for (int batch = 0; batch < 4; batch++) {
            int count = rand() % 4 ? rand() % 600 : rand() % 3;
            REQUIRE(run_batch(count, true) < 6 * count * seconds + 4);
        }
        const farm_ledger *ledger = &sim.policy.ledger;
        long long credited = 0;
        for (int id = 0; id < sim.ids; id++) credited += accepted_from(id);
        for (int id = fixed; id < sim.ids; id++) from_guests += accepted_from(id);
        REQUIRE(credited == sim.all_accepted && ledger->accepted == credited);
        if (share == 0) REQUIRE(ledger->checked == 0);
        if (share > 0) REQUIRE(sim.bad_from_liars == 0);
        if (share == 1 && (on_fixed || !sim.colluding)) REQUIRE(sim.bad_accepted == 0);
        reassigned += ledger->reassigned;
        duplicates += ledger->duplicates;
        wrong += ledger->wrong;
        slipped += sim.bad_accepted;
    }
    REQUIRE(reassigned > SEEDS && duplicates > SEEDS && wrong > SEEDS / 4);
    REQUIRE(from_guests > 100 * SEEDS && slipped > 0);
}

/* Workers that differ thirtyfold, some of them far away, are all kept busy to the end. */
static void shares_by_speed(void) {
    begin(1, 2, 0.003, 0, false);
    int fast = join(HONEST, 0.001, 0.1), slow = join(HONEST, 0.03, 0.1);
    double ideal = MOST_TASKS / (1 / 0.003 + 1 / 0.001 + 1 / 0.03);
    REQUIRE(run_batch(MOST_TASKS, false) < 1.05 * ideal);
    REQUIRE(sim.members[fast].busy > 0.95 * ideal && sim.members[slow].busy > 0.95 * ideal);
    REQUIRE(accepted_from(0) == 0 && sim.messages < MOST_TASKS / 50);
    REQUIRE(sim.policy.ledger.reassigned < MOST_TASKS / 100);
}

static void keeps_500_workers_busy(void) {
    begin(2, 2, 0.1, 0, false);
    while (sim.ids < 502) join(HONEST, 0.1, 0.05);
    REQUIRE(run_batch(MOST_TASKS, false) < 1.1 * MOST_TASKS * 0.1 / 501);
    for (int id = 1; id < sim.ids; id++) REQUIRE(accepted_from(id) > 60);
}

static void outlasts_silent_and_slow_guests(int fixed) {
    begin(3, fixed, 0.01, 0, false);
    for (int i = 0; i < 200; i++) join(SILENT, 0.01, 0);
    join(HONEST, 100, 0);
    REQUIRE(run_batch(500, false) < 500 * 0.01 + 3);
    REQUIRE(run_batch(500, false) < 500 * 0.01 + 3);
}

static void rank_0_computes_only_without_workers(void) {
    begin(4, 1, 0.01, 0, false);
    run_batch(100, false);
    int guest = join(HONEST, 0.015, 0.002);
    run_batch(1000, false);
    REQUIRE(accepted_from(0) == 100 && accepted_from(guest) == 1000);
    leave(guest);
    run_batch(100, false);
    REQUIRE(accepted_from(0) == 200);
}

/* A guest's next task is always seconds away, which is no reason to compute it twice. */
static void long_tasks_are_computed_once(void) {
    begin(6, 1, 3, 0, false);
    join(HONEST, 5, 0.01);
    join(HONEST, 5, 0.01);
    run_batch(200, false);
    REQUIRE(sim.policy.ledger.reassigned < 10);
}

static void checks_the_share_and_stops_a_turncoat(void) {
    begin(5, 2, 0.001, 0.1, false);
    int a = join(HONEST, 0.001, 0.01), b = join(HONEST, 0.001, 0.01);
    int turncoat = join(TURNCOAT, 0.001, 0.01);
    sim.members[turncoat].honest_answers = 12;
    run_batch(MOST_TASKS, false);
    double share =
        (double)sim.policy.ledger.checked / (double)(accepted_from(a) + accepted_from(b));
    REQUIRE(share > 0.09 && share < 0.11);
    /* Its first bad answer is large enough to hold a check, and waits for it as a whole. */
    REQUIRE(sim.policy.ledger.accounts[turncoat].wrong && accepted_from(turncoat) > 0);
    REQUIRE(sim.bad_accepted == 0);
}

int main(void) {
    survives_anything();
    shares_by_speed();
    keeps_500_workers_busy();
    outlasts_silent_and_slow_guests(1);
    outlasts_silent_and_slow_guests(2);
    rank_0_computes_only_without_workers();
    long_tasks_are_computed_once();
    checks_the_share_and_stops_a_turncoat();
    puts("ok");
}
