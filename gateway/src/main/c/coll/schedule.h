/* A collective on a spanning communicator, as a schedule that the progress engine runs.
 *
 * A schedule is a number of lanes that run side by side, which is how large data is pipelined. A
 * lane is a list of steps, built when its turn comes. Sends and receives start without waiting;
 * any other step first waits for all before it. After an error a lane goes on to its end, and its
 * sends carry the failure to the ranks that depend on them. A persistent collective runs its
 * schedule many times, so planning must not touch the program's data. */
#pragma once

#include "comm/comm.h"
#include "data/data.h"
#include "p2p/request.h"

/* What one lane moves at a time. */
enum { GS_SEGMENT_BYTES = 256 * 1024 };

typedef struct gs_lane gs_lane;
typedef void gs_lane_function(gs_lane *lane, void *state);

/* Runs as a rank enters a barrier, unless it is NULL. */
extern void (*gs_before_barrier)(void);

gs_schedule *gs_schedule_new(gs_comm *comm);
gs_comm *gs_schedule_comm(const gs_schedule *plan);

/* Each takes the result of planning, and frees the schedule in the end. */
int gs_schedule_run(gs_schedule *plan, int error);
int gs_schedule_start(gs_schedule *plan, int error, MPI_Request *started);
int gs_schedule_keep(gs_schedule *plan, int error, MPI_Request *persistent);

/* Like gs_schedule_run, but raises no error of the run. `await` returns when the request is done.
 */
typedef void gs_awaiter(gs_request *request);
int gs_schedule_run_quietly(gs_schedule *plan, int error, gs_awaiter *await);

/* Starts one whose planning has succeeded, and makes no progress. The request is unpublished. */
gs_request *gs_schedule_launch(gs_schedule *plan);

/* Zeroed memory that lasts as long as the schedule. */
void *gs_plan_alloc(gs_schedule *plan, size_t count, size_t size);
gs_data gs_plan_buffer(gs_schedule *plan, gs_type *type, int64_t count);

/* Checks and retains the program's arguments. Errors are raised. */
int gs_plan_data(gs_schedule *plan, const void *base, MPI_Count count, MPI_Datatype type,
                 gs_data *data);
int gs_plan_op(gs_schedule *plan, MPI_Op op, gs_data data);
int gs_plan_root(gs_schedule *plan, int root);

/* Copies before the first lane starts, or when all have ended. */
void gs_plan_copy(gs_schedule *plan, gs_data from, gs_data to);
void gs_plan_copy_last(gs_schedule *plan, gs_data from, gs_data to);

/* Has gs_before_barrier run at each start. */
void gs_plan_as_barrier(gs_schedule *plan);

/* Marks a collective's second algorithm, so that ranks which disagree on it never mix their data.
 */
void gs_plan_variant(gs_schedule *plan);

/* All ranks must give the same number of lanes. */
void gs_plan_lanes(gs_schedule *plan, int64_t count, gs_lane_function *build, void *state);

const gs_comm *gs_lane_comm(const gs_lane *lane);
int64_t gs_lane_index(const gs_lane *lane);

/* Memory that lasts as long as the lane. */
void *gs_lane_alloc(gs_lane *lane, size_t count, size_t size);
gs_data gs_lane_buffer(gs_lane *lane, gs_data like);

void gs_lane_send(gs_lane *lane, gs_data data, int rank);
void gs_lane_receive(gs_lane *lane, gs_data data, int rank);
/* For a message between lanes that differ, or one of several that must be told apart. */
void gs_lane_send_as_lane(gs_lane *lane, gs_data data, int rank, int64_t index);
void gs_lane_receive_from_lane(gs_lane *lane, gs_data data, int rank, int64_t index);
/* Ends the receive from `rank` in the lane `index`, whose message will never come, with no bytes.
 */
void gs_lane_withdraw(gs_lane *lane, int rank, int64_t index);
/* Receives any number of bytes, into memory of the lane. */
void gs_lane_receive_blob(gs_lane *lane, gs_blob *blob, int rank);
void gs_lane_wait(gs_lane *lane);
void gs_lane_copy(gs_lane *lane, gs_data from, gs_data to);
/* right = left op right, with the schedule's operation */
void gs_lane_reduce(gs_lane *lane, gs_data left, gs_data right);
/* The function may add further steps. */
void gs_lane_call(gs_lane *lane, gs_lane_function *function, void *state);

/* Notes an error that a called function found. */
void gs_lane_fail(gs_lane *lane, int error);
