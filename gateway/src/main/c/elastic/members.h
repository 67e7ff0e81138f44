/* The job's members as each rank knows them, and the messages of an update.
 *
 * Portable ranks report to rank 0, which alone decides. It sends every member a verdict: nothing if
 * all stays as it is, and else a new context and the portable members' endpoints. */
#pragma once

#include "comm/comm.h"
#include "p2p/request.h"
#include "program/gridspan_library.h"

/* The tags of GS_MEMBERS_CONTEXT, where a source is an endpoint. RENEW is STAY from a rank whose
 * communicator is of no more use. */
enum { GS_REPORT_JOIN, GS_REPORT_STAY, GS_REPORT_RENEW, GS_REPORT_LEAVE, GS_VERDICT };

/* The tag of a JOIN also places the rank among those of its machine, which come and go together. */
enum { GS_JOIN_INDEX_SHIFT = 8, GS_JOIN_OTHERS_SHIFT = 32 };

typedef struct {
    uint64_t context;
    int32_t joined, left, tag_limit, portable;
    int32_t endpoints[];
} gs_verdict;

typedef struct {
    uint64_t context; /* of the latest communicator; 0 while that is MPI_COMM_WORLD */
    int *ids;
    int portable;
} gs_membership;

extern gs_membership gs_members;

/* The latest communicator, unless that is MPI_COMM_WORLD or the program has freed it. */
gs_comm *gs_members_comm(void);

/* Raises an error unless an update may be called on this handle. */
int gs_members_check(const MPI_Comm *comm);

/* A rank that was told of a loss may have left others waiting for its messages. */
void gs_members_release_others(void);

/* Waits for the next verdict, which the caller frees. False if `give_up` came true first. */
bool gs_members_await(gs_blob *verdict, bool (*give_up)(void));

bool gs_verdict_keeps(gs_blob verdict, int endpoint);

/* Replaces *comm if the verdict is not empty, and describes the members. */
void gs_members_adopt(gs_blob verdict, MPI_Comm *comm, gridspan_members *members);

/* What differs between fixed ranks, in update_fixed.c, and portable ones, in update_visiting.c. */
typedef struct {
    void (*start)(void);
    void (*stop)(void);
    int (*update)(MPI_Comm *comm, gridspan_members *members, bool ahead);
    bool (*is_due)(void);
    /* Takes a guest's report, and says whether it was allowed. */
    bool (*hear)(int guest, int64_t report);
} gs_role;

extern const gs_role gs_fixed_role, gs_visiting_role;

const gs_role *gs_members_role(void);
