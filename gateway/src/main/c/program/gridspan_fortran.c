/* gridspan_update for Fortran: what gridspan_module.f90 binds to, and external procedures for
 * programs without modules. No WebAssembly module has Fortran. */
#include "gridspan.h"

#ifndef GRIDSPAN_PORTABLE

static gridspan_members latest;

void gridspan_update_(MPI_Fint *comm, MPI_Fint *fixed, MPI_Fint *portable, MPI_Fint *joined,
                      MPI_Fint *left, MPI_Fint *error) {
    MPI_Comm before = MPI_Comm_f2c(*comm), after = before;
    *error = gridspan_update(&after, &latest);
    if (after != before) *comm = MPI_Comm_c2f(after);
    *fixed = latest.fixed;
    *portable = latest.portable;
    *joined = latest.joined;
    *left = latest.left;
}

MPI_Fint gridspan_id_(const MPI_Fint *rank) {
    return *rank >= 0 && *rank < latest.fixed + latest.portable ? latest.ids[*rank] : -1;
}

MPI_Fint gridspan_err_lost_(void) { return gridspan_err_lost(); }

#endif
