#include "farm_policy.h"

#include <stdlib.h>
#include <string.h>

#include "gridspan_support.h"

/* What a bundle should take. Two of them hide a round trip of up to twice this. */
static const double BUNDLE_SECONDS = 0.2;
/* Bundles shrink to this near the end of a batch. Rank 0's are never larger, as it has duties. */
static const double LEAST_BUNDLE_SECONDS = 0.003;
/* What a task is taken to cost until that is measured. */
static const double GUESSED_SECONDS = 0.25;
/* How often idle workers look for stragglers, and the delay that is not worth a second copy. */
static const double REVIEW_SECONDS = 0.02, SLACK_SECONDS = 0.05, OWN_SLACK_SECONDS = 1;
/* A bundle is at most so many times the worker's largest answer. */
enum { GROWTH = 4 };
/* Guests that together are so many times slower than rank 0 count as no workers. */
enum { USELESS = 4 };

static double larger(double a, double b) { return a > b ? a : b; }
static double smaller(double a, double b) { return a < b ? a : b; }

static bool is_measured(const farm_worker *worker) { return worker->recent_tasks > 0; }

static double seconds_per_task(const farm_worker *worker, double otherwise) {
    return is_measured(worker) ? larger(worker->recent_seconds / worker->recent_tasks, 1e-9)
                               : otherwise;
}

/* Tasks a second. It falls while an answer is overdue, and fast enough that a crowd of silent
 * guests does not add up to a worker. */
static double speed(const farm_worker *worker, double unmeasured, double now) {
    double waited = worker->bundle_count ? (now - worker->started) / worker->bundles[0].count : 0;
    double usual = seconds_per_task(worker, unmeasured), late = larger(1, waited / usual);
    return 1 / (usual * late * late);
}

static double total_speed(const farm_policy *policy, double unmeasured, double now) {
    double total = 0;
    for (int i = 0; i < policy->present_count; i++)
        total += speed(&policy->workers[policy->present[i]], unmeasured, now);
    return total;
}

static void measure(farm_worker *worker, int tasks, double seconds) {
    /* A measurement fades over about a second of work. */
    double kept = larger(0.5, 1 / (1 + seconds));
    worker->recent_tasks = kept * worker->recent_tasks + tasks;
    worker->recent_seconds = kept * worker->recent_seconds + seconds;
    worker->all_tasks += tasks;
    worker->all_seconds += seconds;
    if (tasks > worker->largest_answer) worker->largest_answer = tasks;
}

void farm_policy_on_join(farm_policy *policy, int id) {
    farm_ledger_add_member(&policy->ledger, id);
    policy->workers =
        gridspan_grow(policy->workers, &policy->worker_room, id + 1, sizeof(farm_worker));
    if (id == 0) return;
    policy->workers[id].present = true;
    policy->present = gridspan_grow(policy->present, &policy->present_room,
                                    policy->present_count + 1, sizeof(int));
    policy->present[policy->present_count++] = id;
}

static void retire_oldest(farm_policy *policy, farm_worker *worker, bool failed) {
    farm_bundle *bundle = &worker->bundles[0];
    for (int i = bundle->watched - 1; i >= 0; i--)
        farm_ledger_give_back(&policy->ledger, bundle->tickets[i], failed);
    free(bundle->tickets);
    memmove(bundle, bundle + 1, (size_t)--worker->bundle_count * sizeof *bundle);
}

void farm_policy_on_leave(farm_policy *policy, int id) {
    farm_worker *worker = &policy->workers[id];
    if (!worker->present) return;
    worker->present = false;
    while (worker->bundle_count) retire_oldest(policy, worker, true);
    int kept = 0;
    for (int i = 0; i < policy->present_count; i++)
        if (policy->present[i] != id) policy->present[kept++] = policy->present[i];
    policy->present_count = kept;
}

bool farm_policy_on_answer(farm_policy *policy, int id, int done, const void *results, double now) {
    farm_worker *worker = &policy->workers[id];
    const farm_bundle *bundle = &worker->bundles[0];
    /* With empty answers a guest could take the same task for ever. */
    if (!worker->bundle_count || done < (bundle->tickets ? 1 : 0) || done > bundle->count)
        return false;
    if (bundle->tickets) {
        measure(worker, done, larger(now - worker->started, 0));
        farm_ledger_record(&policy->ledger, id, bundle->tickets, done, results);
    } else {
        policy->ledger.duplicates += done;
    }
    retire_oldest(policy, worker, false);
    worker->started = now;
    return true;
}

/* How many tasks the worker does in this time, within the limits of a bundle. */
static int bundle_size(const farm_policy *policy, const farm_worker *worker, double seconds) {
    if (!is_measured(worker)) return 1;
    double tasks = smaller(seconds / seconds_per_task(worker, 0), GROWTH * worker->largest_answer);
    return (int)larger(1, smaller(tasks, policy->largest_bundle));
}

static bool hand_out(farm_policy *policy, int id, const farm_ticket *tickets, int count,
                     double now) {
    if (count == 0) return false;
    farm_worker *worker = &policy->workers[id];
    if (worker->bundle_count == 0) worker->started = now;
    farm_bundle *bundle = &worker->bundles[worker->bundle_count++];
    *bundle = (farm_bundle){gridspan_allocate((size_t)count, sizeof *tickets), count, count};
    memcpy(bundle->tickets, tickets, (size_t)count * sizeof *tickets);
    if (id != 0) policy->send(policy->ledger.rules.context, id, bundle);
    return true;
}

/* From the queues up to `last`. */
static bool hand_out_waiting(farm_policy *policy, int id, farm_queue last, int most, double now) {
    farm_ticket tickets[FARM_MOST_TASKS];
    int count = 0;
    for (farm_queue queue = 0; queue <= last; queue++)
        count += farm_ledger_take(&policy->ledger, queue, id, tickets + count, most - count);
    return hand_out(policy, id, tickets, count, now);
}

static int waiting(const farm_policy *policy) {
    int count = 0;
    for (int queue = 0; queue < FARM_QUEUES; queue++) count += policy->ledger.queues[queue].length;
    return count;
}

/* Idle workers come first. Nobody takes over half of its share of what is left, so that all finish
 * together, and nobody holds a next task that another would get to sooner. */
static void share_out(farm_policy *policy, double now) {
    if (!waiting(policy)) return;
    double total = total_speed(policy, GUESSED_SECONDS, now);
    for (int held = 0; held < FARM_BUNDLES; held++) {
        for (int i = 0; i < policy->present_count && waiting(policy); i++) {
            int id = policy->present[i];
            const farm_worker *worker = &policy->workers[id];
            if (worker->bundle_count != held) continue;
            double seconds_left = waiting(policy) / total;
            if (held && seconds_left * speed(worker, GUESSED_SECONDS, now) < 1) continue;
            double seconds =
                larger(smaller(seconds_left / 2, BUNDLE_SECONDS), LEAST_BUNDLE_SECONDS);
            hand_out_waiting(policy, id, FARM_TO_COMPUTE, bundle_size(policy, worker, seconds),
                             now);
        }
    }
}

/* The time until a bundle is answered. One that is overdue is taken to need as long again. */
static double seconds_to_go(const farm_worker *worker, int bundle, double unmeasured, double now) {
    double due = worker->started;
    for (int i = 0; i <= bundle; i++)
        due += worker->bundles[i].count * seconds_per_task(worker, unmeasured);
    return larger(due - now, now - due);
}

/* Gives an idle worker tasks of the `holders` that it would finish clearly sooner. */
static bool relieve(farm_policy *policy, int id, const int *holders, int holder_count, double slack,
                    double now) {
    const farm_worker *idle = &policy->workers[id];
    farm_ticket copies[FARM_MOST_TASKS];
    int count = 0;
    for (int i = 0; i < holder_count; i++) {
        const farm_worker *holder = &policy->workers[holders[i]];
        double own = seconds_per_task(idle, seconds_per_task(holder, GUESSED_SECONDS));
        for (int which = holder->bundle_count - 1; which >= 0; which--) {
            const farm_bundle *bundle = &holder->bundles[which];
            double to_go = seconds_to_go(holder, which, own, now);
            if (to_go <= 1.5 * own + slack) continue;
            double seconds = id == 0 ? LEAST_BUNDLE_SECONDS : smaller(to_go / 2, BUNDLE_SECONDS);
            int most = bundle_size(policy, idle, seconds);
            /* Only rank 0 is idle while tasks wait, and a copy would waste the holder's work. */
            if (id == 0 && hand_out_waiting(policy, 0, FARM_TO_COMPUTE, most, now)) return true;
            for (int at = bundle->watched - 1; at >= 0 && count < most; at--)
                count += farm_ledger_copy(&policy->ledger, bundle->tickets[at], holders[i], id,
                                          &copies[count]);
            if (count >= most) return hand_out(policy, id, copies, count, now);
        }
    }
    return hand_out(policy, id, copies, count, now);
}

static bool has_current_tickets(const farm_policy *policy, farm_worker *worker) {
    bool any = false;
    for (int i = 0; i < worker->bundle_count; i++) {
        farm_bundle *bundle = &worker->bundles[i];
        while (bundle->watched &&
               !farm_ledger_is_current(&policy->ledger, bundle->tickets[bundle->watched - 1]))
            bundle->watched--;
        any |= bundle->watched > 0;
    }
    return any;
}

/* Whoever is idle after the sharing out relieves stragglers. Returns whether rank 0 does. */
static bool review(farm_policy *policy, bool with_rank_0, double now) {
    int *holders = gridspan_allocate((size_t)policy->present_count, sizeof *holders), count = 0;
    for (int i = 0; i < policy->present_count; i++)
        if (has_current_tickets(policy, &policy->workers[policy->present[i]]))
            holders[count++] = policy->present[i];
    for (int i = 0; i < policy->present_count; i++) {
        int id = policy->present[i];
        const farm_worker *worker = &policy->workers[id];
        /* A guest that has never answered is no help to count on. */
        if (worker->bundle_count == 0 && (id < policy->ledger.rules.fixed || is_measured(worker)))
            relieve(policy, id, holders, count, SLACK_SECONDS, now);
    }
    bool own = with_rank_0 && relieve(policy, 0, holders, count, OWN_SLACK_SECONDS, now);
    free(holders);
    return own;
}

/* As the only fixed rank, rank 0 does what its guests may not do or fail to. */
static bool plan_for_rank_0(farm_policy *policy, double now) {
    const farm_worker *self = &policy->workers[0];
    double own = seconds_per_task(self, GUESSED_SECONDS);
    farm_queue last = FARM_FOR_FIXED;
    if (total_speed(policy, own, now) * own * USELESS < 1)
        last = FARM_TO_COMPUTE;
    else if (policy->present_count == 1 || policy->ledger.queues[FARM_TO_COMPUTE].length == 0)
        last = FARM_TO_CHECK;
    return hand_out_waiting(policy, 0, last, bundle_size(policy, self, LEAST_BUNDLE_SECONDS), now);
}

const farm_bundle *farm_policy_plan(farm_policy *policy, double now) {
    share_out(policy, now);
    bool alone = policy->ledger.rules.fixed == 1;
    bool own = alone && plan_for_rank_0(policy, now);
    if (now >= policy->next_review) {
        /* Rank 0's bundles are short, so it looks again as soon as it has done one. */
        bool relieves = review(policy, alone && !own, now);
        policy->next_review = relieves ? now : now + REVIEW_SECONDS;
        own |= relieves;
    }
    return own ? &policy->workers[0].bundles[0] : NULL;
}

void farm_policy_end_batch(farm_policy *policy) {
    for (int i = 0; i < policy->present_count; i++) {
        farm_worker *worker = &policy->workers[policy->present[i]];
        for (int which = 0; which < worker->bundle_count; which++) {
            free(worker->bundles[which].tickets);
            worker->bundles[which].tickets = NULL;
            worker->bundles[which].watched = 0;
        }
    }
}

void farm_policy_free(farm_policy *policy) {
    farm_ledger_free(&policy->ledger);
    free(policy->workers);
    free(policy->present);
}
