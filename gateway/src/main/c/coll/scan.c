/* Scan and exscan. Each run of consecutive ranks at one site scans by itself, and sends its total
 * to the leader of every site that has later ranks. A leader folds the totals into a prefix for
 * each of its runs. One crossing. */
#include "coll/reduction.h"
#include "coll/tree.h"

typedef struct {
    gs_reduction reduction;
    bool exclusive;
} scan;

static int last_of(const gs_team *team) { return team->ranks[team->size - 1]; }

/* Recursive doubling: log2(n) rounds. */
static void scan_run(gs_lane *lane, const gs_team *run, int place, gs_data running) {
    gs_data earlier = place > 0 ? gs_lane_buffer(lane, running) : running;
    for (int distance = 1; distance < run->size; distance *= 2) {
        if (place + distance < run->size) gs_lane_send(lane, running, run->ranks[place + distance]);
        if (place < distance) continue;
        gs_lane_receive(lane, earlier, run->ranks[place - distance]);
        gs_lane_reduce(lane, earlier, running);
    }
}

static void publish_total(gs_lane *lane, gs_data total) {
    const gs_comm *comm = gs_lane_comm(lane);
    for (int i = 0; i < comm->site_count; i++)
        if (last_of(&comm->sites[i]) > comm->rank && comm->sites[i].ranks[0] != comm->rank)
            gs_lane_send(lane, total, comm->sites[i].ranks[0]);
}

/* At a site's leader. Returns the prefix of its own run, if that has one. */
static gs_data hand_out_prefixes(gs_lane *lane, gs_data own_total) {
    const gs_comm *comm = gs_lane_comm(lane);
    int needed = 0;
    while (last_of(&comm->runs[needed]) < last_of(comm->here)) needed++;
    gs_data *totals = gs_lane_alloc(lane, (size_t)needed, sizeof *totals);
    for (int i = 0; i < needed; i++) {
        totals[i] = gs_lane_buffer(lane, own_total);
        if (last_of(&comm->runs[i]) != comm->rank)
            gs_lane_receive(lane, totals[i], last_of(&comm->runs[i]));
    }
    for (int i = 0; i < needed; i++) {
        if (last_of(&comm->runs[i]) == comm->rank) gs_lane_copy(lane, own_total, totals[i]);
        if (i > 0) gs_lane_reduce(lane, totals[i - 1], totals[i]);
    }
    gs_lane_wait(lane);
    for (int i = comm->my_run + 1; i <= needed; i++)
        if (gs_comm_is_local(comm, comm->runs[i].ranks[0]))
            gs_lane_send(lane, totals[i - 1], comm->runs[i].ranks[0]);
    return comm->my_run > 0 ? totals[comm->my_run - 1] : own_total;
}

/* The reduction of all runs before this rank's; meaningless in the first run. */
static gs_data find_prefix(gs_lane *lane, const gs_team *run, int place, gs_data running) {
    const gs_comm *comm = gs_lane_comm(lane);
    bool leads = comm->rank == comm->here->ranks[0];
    if (place == run->size - 1) publish_total(lane, running);
    gs_data prefix = leads ? hand_out_prefixes(lane, running) : gs_lane_buffer(lane, running);
    if (comm->my_run == 0) return prefix;
    if (place == 0 && !leads) {
        gs_lane_receive(lane, prefix, comm->here->ranks[0]);
        gs_lane_wait(lane);
    }
    gs_tree_spread(lane, run, 0, prefix);
    return prefix;
}

static void build(gs_lane *lane, void *state) {
    scan *call = state;
    const gs_comm *comm = gs_lane_comm(lane);
    const gs_team *run = &comm->runs[comm->my_run];
    int place = gs_team_place(comm, run);
    gs_data output = gs_reduction_output(lane, &call->reduction);
    gs_data running = call->exclusive ? gs_lane_buffer(lane, output) : output;
    gs_lane_copy(lane, gs_segment(call->reduction.input, call->reduction.step, gs_lane_index(lane)),
                 running);
    scan_run(lane, run, place, running);
    if (call->exclusive && place + 1 < run->size)
        gs_lane_send(lane, running, run->ranks[place + 1]);
    if (call->exclusive && place > 0) gs_lane_receive(lane, output, run->ranks[place - 1]);
    gs_data prefix = find_prefix(lane, run, place, running);
    if (comm->my_run == 0) return;
    if (call->exclusive && place == 0)
        gs_lane_copy(lane, prefix, output);
    else
        gs_lane_reduce(lane, prefix, output);
}

static int plan_scan(const void *input, void *output, MPI_Count count, MPI_Datatype type, MPI_Op op,
                     bool exclusive, gs_schedule *plan) {
    const gs_comm *comm = gs_schedule_comm(plan);
    scan *call = gs_plan_alloc(plan, 1, sizeof *call);
    call->exclusive = exclusive;
    bool has_output = !exclusive || comm->rank > 0 || input == MPI_IN_PLACE;
    int error =
        gs_reduction_plan(plan, input, output, has_output, count, type, op, &call->reduction);
    if (error) return error;
    gs_reduction_divide(&call->reduction, comm, false);
    gs_plan_lanes(plan, gs_reduction_lanes(&call->reduction), build, call);
    return MPI_SUCCESS;
}

int gs_plan_Scan(const void *input, void *output, MPI_Count count, MPI_Datatype type, MPI_Op op,
                 gs_schedule *plan) {
    return plan_scan(input, output, count, type, op, false, plan);
}

int gs_plan_Exscan(const void *input, void *output, MPI_Count count, MPI_Datatype type, MPI_Op op,
                   gs_schedule *plan) {
    return plan_scan(input, output, count, type, op, true, plan);
}
