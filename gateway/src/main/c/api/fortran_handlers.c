/* Open MPI makes an error handler for Fortran without its C function, so the engine could not mute
 * it. Here it becomes a handler in C that calls the program's. */
#include "api/fortran.h"

#ifdef OPEN_MPI

typedef void fortran_handler(MPI_Fint *comm, MPI_Fint *code);

/* A handler is not told which one it is, so each of the program's gets a function of its own. */
#define EACH_SLOT(X)                                                                               \
    X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15)
#define DEFINE_IN_C(slot)                                                                          \
    static void in_c_##slot(MPI_Comm *comm, int *code, ...) {                                      \
        handlers[slot](&(MPI_Fint){native.Comm_c2f(*comm)}, code);                                 \
    }
#define NAME_IN_C(slot) in_c_##slot,
enum { SLOTS = 16 };

static fortran_handler *handlers[SLOTS];

EACH_SLOT(DEFINE_IN_C)

/* NULL once all are taken. */
static MPI_Comm_errhandler_function *in_c(fortran_handler *function) {
    static MPI_Comm_errhandler_function *const functions[] = {EACH_SLOT(NAME_IN_C)};
    int slot = 0;
    gs_enter(NULL);
    while (slot < SLOTS && handlers[slot] && handlers[slot] != function) slot++;
    if (slot < SLOTS && !handlers[slot]) handlers[slot] = function;
    gs_leave(MPI_SUCCESS);
    return slot < SLOTS ? functions[slot] : NULL;
}

GS_EXPORT void ompi_comm_create_errhandler_f(fortran_handler *function, MPI_Fint *handler,
                                             MPI_Fint *result) {
    static _Atomic(void *) kept;
    MPI_Comm_errhandler_function *translated = gs_intercepting() ? in_c(function) : NULL;
    if (!translated) {
        GS_ORIGINAL(ompi_comm_create_errhandler_f, &kept)(function, handler, result);
        return;
    }
    MPI_Errhandler made;
    int error = PMPI_Comm_create_errhandler(translated, &made);
    if (!error) *handler = MPI_Errhandler_c2f(made);
    if (result) *result = error;
}

GS_OPEN_MPI_NAMES(mpi_comm_create_errhandler);
GS_ALIAS(mpi_errhandler_create_, ompi_comm_create_errhandler_f);

#endif
