/* The farm's record of a batch: which tasks wait, who answers for the others, and which results can
 * be believed. It knows neither MPI nor a clock. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The most tasks that are handed out in one message. */
enum { FARM_MOST_TASKS = 4096 };

/* In the order in which they are served. */
typedef enum {
    FARM_FOR_FIXED, /* verdicts, and tasks that guests have failed twice */
    FARM_TO_CHECK,  /* for anyone but the author of the first result */
    FARM_TO_COMPUTE,
    FARM_QUEUES
} farm_queue;

/* One handing out of a task. Only the latest is current, but any may bring the result. */
typedef struct {
    int task;
    unsigned round;
} farm_ticket;

typedef struct {
    int fixed; /* lower ids are trusted */
    size_t result_size;
    double check_share;
    bool check_on_fixed;
    bool (*agree)(void *context, const void *a, const void *b);
    void (*accept)(void *context, int task, const void *result, int id);
    void *context;
} farm_rules;

typedef struct {
    long long accepted;
    bool proven, wrong; /* a fixed rank has confirmed, or contradicted, one of its results */
    struct farm_claim *oldest, *newest;
} farm_account;

typedef struct {
    farm_rules rules;
    uint64_t random;
    struct farm_task *tasks;
    int unfinished;
    struct {
        int first, last, length;
    } queues[FARM_QUEUES];
    farm_account *accounts; /* by id */
    int account_room;
    long long accepted, reassigned, duplicates, checked, wrong;
} farm_ledger;

void farm_ledger_add_member(farm_ledger *ledger, int id);

/* The batch before must be finished, and its tickets are void. */
void farm_ledger_begin(farm_ledger *ledger, int count);

/* Takes up to `most` waiting tasks that this member may have, and returns their number. */
int farm_ledger_take(farm_ledger *ledger, farm_queue queue, int id, farm_ticket *tickets, int most);

bool farm_ledger_is_current(const farm_ledger *ledger, farm_ticket ticket);

/* Hands a task that `holder` is slow with to `id` as well, if that is allowed. */
bool farm_ledger_copy(farm_ledger *ledger, farm_ticket held, int holder, int id, farm_ticket *copy);

/* Puts the task back if the ticket is still current. `failed` tells that its holder is gone. */
void farm_ledger_give_back(farm_ledger *ledger, farm_ticket ticket, bool failed);

/* Takes the results of one answer, and accepts what can be accepted now. */
void farm_ledger_record(farm_ledger *ledger, int id, const farm_ticket *tickets, int count,
                        const void *results);

void farm_ledger_free(farm_ledger *ledger);
