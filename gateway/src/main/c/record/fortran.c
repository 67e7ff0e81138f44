/* The Fortran procedures that Open MPI or MPICH serve without their C functions, where the recorder
 * would not see them. All take only addresses, and at most five. */
#include <dlfcn.h>

#include "record/call.h"

#define PARAMETERS void *a, void *b, void *c, void *d, void *e
typedef void procedure(PARAMETERS);

/* Bindings that an interpreter has loaded for one module are found only through that module. */
static procedure *original(_Atomic(void *) *kept, const char *symbol, const void *caller) {
    Dl_info module;
    if (!*kept) *kept = dlsym(RTLD_NEXT, symbol);
    if (!*kept && dladdr(caller, &module))
        *kept = dlsym(dlopen(module.dli_fname, RTLD_LAZY | RTLD_NOLOAD), symbol);
    return (procedure *)(void *)*kept;
}

#define WRAPPER(symbol, region)                                                                    \
    GS_EXPORT void symbol(PARAMETERS) {                                                            \
        static _Atomic(void *) kept;                                                               \
        gs_call call;                                                                              \
        bool recorded = gs_call_begin(&call, &region, GS_CALLER);                                  \
        original(&kept, #symbol, GS_CALLER)(a, b, c, d, e);                                        \
        if (recorded) gs_call_end(&call);                                                          \
    }

#define RECORD(lower, NAME)                                                                        \
    static gs_region lower = {.name = "MPI_" #NAME, .is_mpi = true};                               \
    WRAPPER(mpi_##lower##_, lower)                                                                 \
    WRAPPER(mpi_##lower##_f08_, lower)

RECORD(attr_get, Attr_get)
RECORD(attr_put, Attr_put)
RECORD(keyval_create, Keyval_create)
RECORD(comm_get_attr, Comm_get_attr)
RECORD(comm_set_attr, Comm_set_attr)
RECORD(comm_create_keyval, Comm_create_keyval)
RECORD(comm_create_errhandler, Comm_create_errhandler)
RECORD(type_get_attr, Type_get_attr)
RECORD(type_set_attr, Type_set_attr)
RECORD(type_create_keyval, Type_create_keyval)
RECORD(type_match_size, Type_match_size)
RECORD(win_get_attr, Win_get_attr)
RECORD(win_set_attr, Win_set_attr)
RECORD(win_create_keyval, Win_create_keyval)
RECORD(win_create_errhandler, Win_create_errhandler)
RECORD(file_create_errhandler, File_create_errhandler)
