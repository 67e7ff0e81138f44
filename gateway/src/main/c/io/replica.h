/* One copy of a global file on a local disk, at the rank that looks after it. Beside it lies a
 * second one without a name, from which a release learns what has changed. */
#pragma once

#include "io/fault.h"

/* What the publisher has lent to one application. */
typedef struct {
    int32_t publisher;
    uint32_t number;
    int64_t size;
    bool is_writable;
} gs_loan;

typedef struct {
    char *path;      /* absolute; every rank has it */
    int as_fetched;  /* the second copy, or -1 at a rank that looks after none */
    uint64_t digest; /* takes its place for a file that cannot be written */
    int64_t window;  /* the bytes that may be under way */
    gs_element element;
} gs_replica;

/* The caller frees the result. */
gs_fault gs_replica_path(const char *name, char **path);

/* Of the ranks that mean the same file and give the same token, one gets to look after it. That
 * one leaves a mark beside the file, until `gs_replica_unmark`. */
gs_fault gs_replica_volunteer(gs_replica *copy, uint64_t token);
void gs_replica_unmark(const gs_replica *copy, uint64_t token);

static inline bool gs_replica_is_mine(const gs_replica *copy) { return copy->as_fetched >= 0; }

/* Never replaces a file, and leaves none if it fails. The copy has the mark's name until it is
 * whole. */
gs_fault gs_replica_fetch(gs_replica *copy, const gs_loan *loan, uint64_t token);

/* Sends what has changed, and gives the copy's size. One that was removed has not changed. */
gs_fault gs_replica_send_changes(const gs_replica *copy, const gs_loan *loan, int64_t *size,
                                 bool *has_sent);

/* Leaves the file. */
void gs_replica_forget(gs_replica *copy);

static inline gs_file_body gs_loan_body(const gs_loan *loan) {
    return (gs_file_body){.file = loan->number, .home = loan->publisher, .detail = GS_GLOBAL};
}
