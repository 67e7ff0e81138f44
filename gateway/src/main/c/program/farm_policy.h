/* Who gets which tasks, and when. It knows no MPI, and is told the time in seconds. Speeds are
 * measured from when answers arrive, so a worker has nothing to lie about. */
#pragma once

#include "farm_ledger.h"

/* A worker computes one bundle of tasks, and holds the next. */
enum { FARM_BUNDLES = 2 };

typedef struct {
    farm_ticket *tickets; /* NULL once its batch is over */
    int count;
    int watched; /* no ticket from this index on is current */
} farm_bundle;

typedef struct {
    bool present;
    int bundle_count;
    farm_bundle bundles[FARM_BUNDLES]; /* the oldest first */
    double started;                    /* on the oldest */
    int largest_answer;
    double recent_tasks, recent_seconds, all_tasks, all_seconds;
} farm_worker;

typedef struct {
    farm_ledger ledger;
    int largest_bundle;
    /* Hands a bundle to a member other than rank 0. It gets the context of the ledger's rules. */
    void (*send)(void *context, int id, const farm_bundle *bundle);
    farm_worker *workers; /* by id */
    int worker_room;
    int *present; /* ids in order of arrival, without rank 0 */
    int present_count, present_room;
    double next_review;
} farm_policy;

/* Fixed members join first, from rank 0 on. */
void farm_policy_on_join(farm_policy *policy, int id);

/* The member is lost or dismissed, and none of its answers will be passed on. */
void farm_policy_on_leave(farm_policy *policy, int id);

/* The answer to the member's oldest bundle, with results for its first `done` tasks. Returns false,
 * and changes nothing, if no honest worker would give it. */
bool farm_policy_on_answer(farm_policy *policy, int id, int done, const void *results, double now);

/* Sends what is to be sent. Returns a bundle that rank 0 must answer itself, or NULL. */
const farm_bundle *farm_policy_plan(farm_policy *policy, double now);

/* After each batch. Bundles that are still out will be answered, but to no effect. */
void farm_policy_end_batch(farm_policy *policy);

void farm_policy_free(farm_policy *policy);
