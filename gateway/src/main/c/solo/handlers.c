#include "solo/handlers.h"

#include "base/errors.h"
#include "solo/comm.h"
#include "solo/handle.h"

typedef struct {
    MPI_Comm_errhandler_function *function;
    int references;
} own_handler;

static gs_map handlers;

void solo_handler_retain(MPI_Errhandler handler) {
    own_handler *own = solo_object(&handlers, handler);
    if (own) own->references++;
}

void solo_handler_release(MPI_Errhandler handler) {
    own_handler *own = solo_object(&handlers, handler);
    if (own && --own->references == 0) free(gs_map_remove(&handlers, GS_KEY(handler)));
}

static int check_handler(MPI_Comm comm, MPI_Errhandler handler) {
    if (handler == MPI_ERRORS_ARE_FATAL || handler == MPI_ERRORS_RETURN ||
        solo_object(&handlers, handler))
        return MPI_SUCCESS;
    return gs_raise(comm, MPI_ERR_ARG, "the error handler is null, unknown or freed");
}

int solo_Comm_create_errhandler(MPI_Comm_errhandler_function *function, MPI_Errhandler *handler) {
    if (!function) return gs_raise(MPI_COMM_WORLD, MPI_ERR_ARG, "the function is null");
    own_handler *own = gs_alloc(sizeof *own);
    *own = (own_handler){function, 1};
    *handler = solo_handle_new(&handlers, own);
    return MPI_SUCCESS;
}

int solo_Errhandler_free(MPI_Errhandler *handler) {
    int error = check_handler(MPI_COMM_WORLD, *handler);
    if (error) return error;
    solo_handler_release(*handler);
    *handler = MPI_ERRHANDLER_NULL;
    return MPI_SUCCESS;
}

int solo_Comm_set_errhandler(MPI_Comm handle, MPI_Errhandler handler) {
    solo_comm *comm = solo_comm_of(handle);
    int error = comm ? check_handler(handle, handler) : solo_bad_comm(handle);
    if (error) return error;
    solo_handler_retain(handler);
    solo_handler_release(comm->handler);
    comm->handler = handler;
    return MPI_SUCCESS;
}

int solo_Comm_get_errhandler(MPI_Comm handle, MPI_Errhandler *handler) {
    solo_comm *comm = solo_comm_of(handle);
    if (!comm) return solo_bad_comm(handle);
    solo_handler_retain(*handler = comm->handler);
    return MPI_SUCCESS;
}

int solo_Comm_call_errhandler(MPI_Comm handle, int code) {
    solo_comm *comm = solo_comm_of(handle);
    if (!comm) return solo_bad_comm(handle);
    if (comm->handler == MPI_ERRORS_ARE_FATAL) {
        char text[MPI_MAX_ERROR_STRING];
        solo_Error_string(code, text, &(int){0});
        gs_die(1, "%s failed: %s", gs_function ? gs_function : "an MPI call", text);
    }
    own_handler *own = solo_object(&handlers, comm->handler);
    if (own) own->function(&handle, &code);
    return MPI_SUCCESS;
}
