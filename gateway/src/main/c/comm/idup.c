/* MPI_Comm_idup. Across sites it is the site's own, beside a broadcast of the context. */
#include "comm/idup.h"

#include "base/errors.h"
#include "comm/create.h"
#include "p2p/pair.h"

#ifdef OPEN_MPI

static int mark_key = MPI_KEYVAL_INVALID;

int gs_must_block_on(MPI_Comm comm) {
    int found = 0;
    if (mark_key != MPI_KEYVAL_INVALID && comm != MPI_COMM_NULL)
        native.Comm_get_attr(comm, mark_key, &(void *){NULL}, &found);
    return found;
}

static int mark(int error, MPI_Comm parent) {
    if (error) return error;
    if (mark_key == MPI_KEYVAL_INVALID)
        GS_MUST(native.Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, &mark_key,
                                          NULL));
    return native.Comm_set_attr(parent, mark_key, NULL);
}

#else

static int mark(int error, MPI_Comm parent) { return (void)parent, error; }

#endif

int gs_site_Comm_idup(MPI_Comm comm, MPI_Comm *result, MPI_Request *started) {
    return mark(native.Comm_idup(comm, result, started), comm);
}

typedef struct {
    MPI_Comm handle;
    uint64_t context;
} birth;

static void register_copy(gs_request *whole, void *state) {
    birth *copy = state;
    if (!whole->error) gs_comm_register_copy(whole->comm, copy->handle, copy->context);
    whole->comm->duplicating--;
    free(copy);
}

/* Every MPI gives the handle at once, since its Fortran bindings need it then. */
static int follow(int error, gs_comm *comm, const MPI_Comm *result, MPI_Request *started) {
    if (error) return error;
    birth *copy = gs_alloc(sizeof *copy);
    copy->handle = *result;
    comm->duplicating++;
    gs_schedule *plan = gs_schedule_new(comm);
    GS_MUST(gs_plan_context(&copy->context, plan));
    /* Open MPI mixes up two of these calls if it makes progress between them. */
    *started = gs_request_publish(gs_request_pair(comm, gs_request_adopt(*started),
                                                  gs_schedule_launch(plan), register_copy, copy));
    return MPI_SUCCESS;
}

int gs_Comm_idup(gs_comm *comm, MPI_Comm *result, MPI_Request *started) {
    return follow(native.Comm_idup(comm->handle, result, started), comm, result, started);
}

#ifdef GS_HAS_Comm_idup_with_info
int gs_site_Comm_idup_with_info(MPI_Comm comm, MPI_Info info, MPI_Comm *result,
                                MPI_Request *started) {
    return mark(native.Comm_idup_with_info(comm, info, result, started), comm);
}

int gs_Comm_idup_with_info(gs_comm *comm, MPI_Info info, MPI_Comm *result, MPI_Request *started) {
    int error = native.Comm_idup_with_info(comm->handle, info, result, started);
    return follow(error, comm, result, started);
}
#endif
