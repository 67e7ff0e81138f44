#include "farm_ledger.h"

#include <stdlib.h>
#include <string.h>

#include "gridspan_support.h"

enum {
    NONE = -1,
    /* After so many losses and copies only a fixed rank gets a task, so guests cannot keep it. */
    MOST_TRIES = 2,
    /* How many of its own results a guest looks past for one to check. */
    MOST_SKIPPED = 256,
};

typedef enum {
    OPEN,    /* has no result */
    HELD,    /* has a guest's, which waits for a check of another result of that guest */
    CHECK,   /* has a guest's, and needs a second */
    VERDICT, /* has one or two guests', and needs a fixed rank's */
    DONE,
} task_state;

/* A guest's result that is not accepted yet. Those of one author form a list in order of arrival.
 */
typedef struct farm_claim {
    struct farm_claim *next;
    struct farm_claim *rival; /* a second guest's, which disagrees */
    int task;                 /* NONE once the task is done */
    int author;
    _Alignas(16) unsigned char result[];
} claim;

typedef struct farm_task {
    claim *claim;
    int before, after; /* in its queue */
    unsigned round;
    unsigned char state, tries, queue;
} task;

static bool is_fixed(const farm_ledger *ledger, int id) { return id < ledger->rules.fixed; }

/* SplitMix64, from 0 up to 1. */
static double draw(farm_ledger *ledger) {
    uint64_t bits = ledger->random += 0x9e3779b97f4a7c15u;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebu;
    return (double)((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

static void dequeue(farm_ledger *ledger, int index) {
    task *tasks = ledger->tasks, *it = &tasks[index];
    if (it->queue == FARM_QUEUES) return;
    *(it->before == NONE ? &ledger->queues[it->queue].first : &tasks[it->before].after) = it->after;
    *(it->after == NONE ? &ledger->queues[it->queue].last : &tasks[it->after].before) = it->before;
    ledger->queues[it->queue].length--;
    it->queue = FARM_QUEUES;
}

static void enqueue(farm_ledger *ledger, int index, bool in_front) {
    task *tasks = ledger->tasks, *it = &tasks[index];
    it->queue = it->state == VERDICT || it->tries >= MOST_TRIES ? FARM_FOR_FIXED
                : it->state == CHECK                            ? FARM_TO_CHECK
                                                                : FARM_TO_COMPUTE;
    it->before = in_front ? NONE : ledger->queues[it->queue].last;
    it->after = in_front ? ledger->queues[it->queue].first : NONE;
    *(it->before == NONE ? &ledger->queues[it->queue].first : &tasks[it->before].after) = index;
    *(it->after == NONE ? &ledger->queues[it->queue].last : &tasks[it->after].before) = index;
    ledger->queues[it->queue].length++;
}

/* No ticket from before stays current. */
static void move_to(farm_ledger *ledger, int index, task_state state) {
    task *it = &ledger->tasks[index];
    dequeue(ledger, index);
    it->state = (unsigned char)state;
    it->round++;
    it->tries = 0;
    if (state != HELD && state != DONE) enqueue(ledger, index, state == OPEN);
}

void farm_ledger_add_member(farm_ledger *ledger, int id) {
    ledger->accounts =
        gridspan_grow(ledger->accounts, &ledger->account_room, id + 1, sizeof(farm_account));
}

void farm_ledger_begin(farm_ledger *ledger, int count) {
    free(ledger->tasks);
    ledger->tasks = gridspan_allocate((size_t)count, sizeof(task));
    ledger->unfinished = count;
    for (int queue = 0; queue < FARM_QUEUES; queue++)
        ledger->queues[queue].first = ledger->queues[queue].last = NONE;
    for (int i = 0; i < count; i++) enqueue(ledger, i, false);
}

static bool may_have(const farm_ledger *ledger, const task *it, int id) {
    return is_fixed(ledger, id) || it->state == OPEN ||
           (it->state == CHECK && it->claim->author != id);
}

int farm_ledger_take(farm_ledger *ledger, farm_queue queue, int id, farm_ticket *tickets,
                     int most) {
    if (queue == FARM_FOR_FIXED && !is_fixed(ledger, id)) return 0;
    int taken = 0, skipped = 0, next = ledger->queues[queue].first;
    while (next != NONE && taken < most && skipped < MOST_SKIPPED) {
        int index = next;
        task *it = &ledger->tasks[index];
        next = it->after;
        if (may_have(ledger, it, id)) {
            dequeue(ledger, index);
            tickets[taken++] = (farm_ticket){index, ++it->round};
        } else {
            skipped++;
        }
    }
    return taken;
}

bool farm_ledger_is_current(const farm_ledger *ledger, farm_ticket ticket) {
    return ledger->tasks[ticket.task].round == ticket.round;
}

bool farm_ledger_copy(farm_ledger *ledger, farm_ticket held, int holder, int id,
                      farm_ticket *copy) {
    task *it = &ledger->tasks[held.task];
    if (!farm_ledger_is_current(ledger, held) || !may_have(ledger, it, id)) return false;
    /* A task that is simply long must not end up at every idle worker. */
    bool allowed =
        is_fixed(ledger, id) ? it->tries < MOST_TRIES || !is_fixed(ledger, holder) : it->tries == 0;
    if (!allowed) return false;
    it->tries++;
    ledger->reassigned++;
    *copy = (farm_ticket){held.task, ++it->round};
    return true;
}

void farm_ledger_give_back(farm_ledger *ledger, farm_ticket ticket, bool failed) {
    if (!farm_ledger_is_current(ledger, ticket)) return;
    task *it = &ledger->tasks[ticket.task];
    it->round++;
    it->tries += failed;
    ledger->reassigned += failed;
    enqueue(ledger, ticket.task, true);
}

static void accept(farm_ledger *ledger, int index, const void *result, int id) {
    task *it = &ledger->tasks[index];
    if (it->claim) it->claim->task = NONE;
    it->claim = NULL;
    move_to(ledger, index, DONE);
    ledger->unfinished--;
    ledger->accepted++;
    ledger->accounts[id].accepted++;
    ledger->rules.accept(ledger->rules.context, index, result, id);
}

static void drop_oldest(farm_account *account) {
    claim *oldest = account->oldest;
    account->oldest = oldest->next;
    free(oldest->rival);
    free(oldest);
}

/* Accepts a guest's unchecked results up to the first that is still being checked. */
static void release(farm_ledger *ledger, int id) {
    farm_account *account = &ledger->accounts[id];
    for (claim *oldest; (oldest = account->oldest); drop_oldest(account)) {
        if (oldest->task == NONE) continue;
        if (ledger->tasks[oldest->task].state != HELD) return;
        accept(ledger, oldest->task, oldest->result, id);
    }
}

/* Whatever the guest has sent that is not accepted yet is computed again. */
static void convict(farm_ledger *ledger, int id) {
    farm_account *account = &ledger->accounts[id];
    account->wrong = true;
    ledger->wrong++;
    for (claim *oldest; (oldest = account->oldest); drop_oldest(account)) {
        if (oldest->task == NONE) continue;
        ledger->tasks[oldest->task].claim = NULL;
        ledger->reassigned++;
        move_to(ledger, oldest->task, OPEN);
    }
}

static bool agrees(farm_ledger *ledger, const claim *claimed, const void *result) {
    return ledger->rules.agree(ledger->rules.context, claimed->result, result);
}

static claim *new_claim(const farm_ledger *ledger, int index, const void *result, int id) {
    claim *made = gridspan_allocate(1, sizeof *made + ledger->rules.result_size);
    made->task = index;
    made->author = id;
    memcpy(made->result, result, ledger->rules.result_size);
    return made;
}

static void hold(farm_ledger *ledger, int index, const void *result, int id, task_state state) {
    farm_account *account = &ledger->accounts[id];
    claim *made = ledger->tasks[index].claim = new_claim(ledger, index, result, id);
    *(account->oldest ? &account->newest->next : &account->oldest) = made;
    account->newest = made;
    move_to(ledger, index, state);
}

/* A fixed rank's result decides on the guests' results for the same task. */
static void judge(farm_ledger *ledger, int index, const void *result, int id) {
    const claim *claimed = ledger->tasks[index].claim, *rival = claimed->rival;
    int author = claimed->author;
    int wrong_rival = rival && !agrees(ledger, rival, result) ? rival->author : NONE;
    ledger->checked += rival ? 2 : 1;
    if (agrees(ledger, claimed, result)) {
        ledger->accounts[author].proven = true;
        accept(ledger, index, claimed->result, author);
        release(ledger, author);
    } else {
        accept(ledger, index, result, id);
        convict(ledger, author);
    }
    if (wrong_rival != NONE) convict(ledger, wrong_rival);
}

static void compare_guests(farm_ledger *ledger, int index, const void *result, int id) {
    claim *claimed = ledger->tasks[index].claim;
    int author = claimed->author;
    if (agrees(ledger, claimed, result)) {
        ledger->checked++;
        accept(ledger, index, claimed->result, author);
        release(ledger, author);
    } else {
        claimed->rival = new_claim(ledger, index, result, id);
        move_to(ledger, index, VERDICT);
    }
}

/* The choice is made only now, so a guest cannot tell which of its results will be checked. */
static bool starts_check(farm_ledger *ledger, int index, const void *result, int id) {
    const farm_account *account = &ledger->accounts[id];
    if (is_fixed(ledger, id) || ledger->rules.check_share == 0) return false;
    if (ledger->tasks[index].state != OPEN) return false;
    bool is_first = !account->proven && !account->oldest;
    if (!is_first && draw(ledger) >= ledger->rules.check_share) return false;
    bool by_guest = account->proven && !ledger->rules.check_on_fixed;
    hold(ledger, index, result, id, by_guest ? CHECK : VERDICT);
    return true;
}

static void record(farm_ledger *ledger, int index, const void *result, int id) {
    const task *it = &ledger->tasks[index];
    if (it->state == OPEN && ledger->accounts[id].oldest)
        hold(ledger, index, result, id, HELD);
    else if (it->state == OPEN)
        accept(ledger, index, result, id);
    else if (it->state != DONE && is_fixed(ledger, id))
        judge(ledger, index, result, id);
    else if (it->state == CHECK && it->claim->author != id)
        compare_guests(ledger, index, result, id);
    else
        ledger->duplicates++;
}

void farm_ledger_record(farm_ledger *ledger, int id, const farm_ticket *tickets, int count,
                        const void *results) {
    if (ledger->accounts[id].wrong) return;
    const unsigned char *bytes = results;
    size_t size = ledger->rules.result_size;
    /* Checks first, so that the whole answer waits for them. */
    bool checking[FARM_MOST_TASKS];
    for (int i = 0; i < count; i++)
        checking[i] = starts_check(ledger, tickets[i].task, bytes + (size_t)i * size, id);
    for (int i = 0; i < count; i++)
        if (!checking[i]) record(ledger, tickets[i].task, bytes + (size_t)i * size, id);
}

void farm_ledger_free(farm_ledger *ledger) {
    free(ledger->tasks);
    free(ledger->accounts);
}
