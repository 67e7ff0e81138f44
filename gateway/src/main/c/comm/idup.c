/* MPI_Comm_idup: the site's own, beside a broadcast of the context. */
#include "base/errors.h"
#include "comm/create.h"
#include "p2p/pair.h"

typedef struct {
    MPI_Comm handle;
    uint64_t context;
} birth;

static void register_copy(gs_request *whole, void *state) {
    birth *copy = state;
    if (!whole->error) gs_comm_register_copy(whole->comm, copy->handle, copy->context);
    free(copy);
}

/* Every MPI gives the handle at once, since its Fortran bindings need it then. */
static int follow(int error, gs_comm *comm, const MPI_Comm *result, MPI_Request *started) {
    if (error) return error;
    birth *copy = gs_alloc(sizeof *copy);
    copy->handle = *result;
    MPI_Request agreeing;
    gs_schedule *plan = gs_schedule_new(comm);
    GS_MUST(gs_schedule_start(plan, gs_plan_context(&copy->context, plan), &agreeing));
    *started = gs_request_publish(gs_request_pair(comm, gs_request_adopt(*started),
                                                  gs_request_adopt(agreeing), register_copy, copy));
    return MPI_SUCCESS;
}

int gs_Comm_idup(gs_comm *comm, MPI_Comm *result, MPI_Request *started) {
    return follow(native.Comm_idup(comm->handle, result, started), comm, result, started);
}

#ifdef GS_HAS_Comm_idup_with_info
int gs_Comm_idup_with_info(gs_comm *comm, MPI_Info info, MPI_Comm *result, MPI_Request *started) {
    int error = native.Comm_idup_with_info(comm->handle, info, result, started);
    return follow(error, comm, result, started);
}
#endif
