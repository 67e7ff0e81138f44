#include "api/fortran.h"

#include <dlfcn.h>

void *gs_fortran_original(_Atomic(void *) *kept, const char *symbol) {
    if (!*kept) *kept = dlsym(RTLD_NEXT, symbol);
    /* Bindings that an interpreter has loaded for one module are not among the next. */
    void *bindings = *kept ? NULL : dlopen("libmpi_mpifh.so.40", RTLD_LAZY | RTLD_NOLOAD);
    if (bindings) *kept = dlsym(bindings, symbol);
    if (!*kept) gs_die(1, "the site's MPI has no %s", symbol);
    return *kept;
}
