#include "p2p/pair.h"

#include "base/fail.h"
#include "p2p/status.h"

typedef struct {
    gs_request *whole;
    int pending;
    gs_pair_function *finish;
    void *state;
} pair;

static void part_done(gs_request *part) {
    pair *both = part->owner;
    if (part->error) both->whole->error = part->error;
    if (--both->pending > 0) return;
    if (both->finish) both->finish(both->whole, both->state);
    gs_request_complete(both->whole);
    free(both);
}

static void second_done(gs_request *part) {
    gs_status_of(&((pair *)part->owner)->whole->status, part);
    part_done(part);
}

gs_request *gs_request_pair(gs_comm *comm, gs_request *first, gs_request *second,
                            gs_pair_function *finish, void *state) {
    gs_request *whole = gs_request_new(gs_raw(NULL, 0, GS_UNKNOWN), comm);
    whole->status_is_native = whole->status_is_final = true;
    gs_request_expect(whole);
    pair *both = gs_alloc(sizeof *both);
    *both = (pair){whole, 2, finish, state};
    gs_request_detach(first, part_done, both);
    gs_request_detach(second, second_done, both);
    return whole;
}
