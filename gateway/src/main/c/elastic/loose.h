/* A loose communicator: one that an update made, or that comes from such a one, and so may lose
 * members. It is made without waiting for anybody: its native part is a copy of MPI_COMM_SELF, and
 * its messages inside a site go by the shadow communicator.
 *
 * Its coordinator, the first fixed member, decides the outcome of every collective. When a member
 * is gone the coordinator revokes them: from then on they fail at once, and their messages are
 * dropped. Messages between survivors go on. */
#pragma once

#include "comm/comm.h"
#include "p2p/match.h"

typedef enum { GS_PRESENT, GS_WITHDRAWN, GS_GONE } gs_standing;

/* Tags on the internal context, above every schedule's. */
#define GS_REVOKE_TAG (INT64_C(3) << 61)
#define GS_WITHDRAW_TAG (GS_REVOKE_TAG + 1)

struct gs_loose {
    gs_node node;
    gs_comm *comm;
    int coordinator;
    bool has_guests;
    bool revoke_heard, revoked;
    bool erred, erred_in_message; /* the program has been told of a loss on it */
    int lost_rank;                /* of any member that is gone, or -1 */
    int absent;                   /* members that are gone or have withdrawn */
    gs_standing standing[];       /* by rank */
};

/* Its error handler is that of `model`. */
MPI_Comm gs_loose_create(MPI_Comm model, uint64_t context, const int *endpoints, int size);

/* For gs_comm_register and gs_comm_release. */
void gs_loose_open(gs_comm *comm);
void gs_loose_close(gs_comm *comm);

static inline bool gs_comm_has_guests(const gs_comm *comm) {
    return comm->loose && comm->loose->has_guests;
}

static inline bool gs_loose_is_spoilt(const gs_comm *comm) {
    return comm->loose && (comm->loose->revoked || comm->loose->absent > 0);
}

/* Whether no message can come for the pattern, in queues that have a loose communicator. If so, a
 * wildcard becomes the rank to blame. */
bool gs_loose_is_hopeless(const gs_queues *queues, gs_envelope *pattern);

/* Raises GRIDSPAN_ERR_LOST, which is never fatal, and returns it. */
int gs_loose_raise(gs_comm *comm, bool in_message);

void gs_loose_on_notice(gs_comm *comm, gs_envelope notice);

/* Tells the members that this rank will neither send nor receive any more, so that none waits for
 * it. The first is for a rank that a loss has led into an update, the second for one that leaves.
 */
void gs_loose_withdraw(gs_comm *comm);
void gs_loose_withdraw_from_all(void);

/* Brings all of them up to date with losses and notices. */
void gs_loose_review(void);
