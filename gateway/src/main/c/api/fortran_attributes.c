/* Both MPIs read attributes for Fortran straight from the native handle. The predefined ones must
 * be those of the job or the window, so their values are then taken from the C functions. */
#include "api/fortran.h"

#if defined(OPEN_MPI) || defined(MPICH)

/* MPICH numbers a predefined key one higher in Fortran. */
static int key_in_c(int key, const int *keys, size_t count) {
    for (size_t i = 0; i < count; i++) {
#ifdef MPICH
        if (key == keys[i] + 1) return keys[i];
#endif
        if (key == keys[i]) return key;
    }
    return MPI_KEYVAL_INVALID;
}

static void correct_for_comm(MPI_Comm comm, int key, MPI_Aint *value) {
    static const int keys[] = {MPI_TAG_UB,        MPI_HOST,   MPI_IO,          MPI_WTIME_IS_GLOBAL,
                               MPI_UNIVERSE_SIZE, MPI_APPNUM, MPI_LASTUSEDCODE};
    key = key_in_c(key, keys, sizeof keys / sizeof *keys);
    int *number, found;
    if (key == MPI_KEYVAL_INVALID || !gs_intercepting()) return;
    if (!PMPI_Comm_get_attr(comm, key, &number, &found) && found) *value = *number;
}

static void correct_for_window(MPI_Win window, int key, MPI_Aint *value) {
    static const int keys[] = {MPI_WIN_BASE, MPI_WIN_SIZE, MPI_WIN_DISP_UNIT, MPI_WIN_CREATE_FLAVOR,
                               MPI_WIN_MODEL};
    key = key_in_c(key, keys, sizeof keys / sizeof *keys);
    void *address;
    int found;
    if (key == MPI_KEYVAL_INVALID || !gs_intercepting()) return;
    if (PMPI_Win_get_attr(window, key, &address, &found) || !found) return;
    *value = key == MPI_WIN_BASE   ? (MPI_Aint)address
             : key == MPI_WIN_SIZE ? *(MPI_Aint *)address
                                   : *(int *)address;
}

#endif

#ifdef OPEN_MPI

#define PARAMETERS(type)                                                                           \
    MPI_Fint *handle, MPI_Fint *key, type *value, MPI_Fint *found, MPI_Fint *error

GS_EXPORT void ompi_comm_get_attr_f(PARAMETERS(MPI_Aint)) {
    static _Atomic(void *) kept;
    *found = false;
    GS_ORIGINAL(ompi_comm_get_attr_f, &kept)(handle, key, value, found, error);
    if (*found) correct_for_comm(MPI_Comm_f2c(*handle), *key, value);
}

GS_EXPORT void ompi_attr_get_f(PARAMETERS(MPI_Fint)) {
    static _Atomic(void *) kept;
    *found = false;
    GS_ORIGINAL(ompi_attr_get_f, &kept)(handle, key, value, found, error);
    if (!*found) return;
    MPI_Aint wide = *value;
    correct_for_comm(MPI_Comm_f2c(*handle), *key, &wide);
    *value = (MPI_Fint)wide;
}

GS_EXPORT void ompi_win_get_attr_f(PARAMETERS(MPI_Aint)) {
    static _Atomic(void *) kept;
    *found = false;
    GS_ORIGINAL(ompi_win_get_attr_f, &kept)(handle, key, value, found, error);
    if (*found) correct_for_window(MPI_Win_f2c(*handle), *key, value);
}

GS_OPEN_MPI_NAMES(mpi_comm_get_attr);
GS_OPEN_MPI_NAMES(mpi_attr_get);
GS_OPEN_MPI_NAMES(mpi_win_get_attr);

#elif defined(MPICH)

/* All three bindings call these, and so do the C functions. In any other form than C's, the value
 * is as wide as an address. */
enum { FORM_OF_C = 0 };

GS_EXPORT int MPII_Comm_get_attr(MPI_Comm comm, int key, void *value, int *found, int form) {
    static _Atomic(void *) kept;
    int error = GS_ORIGINAL(MPII_Comm_get_attr, &kept)(comm, key, value, found, form);
    if (!error && *found && form != FORM_OF_C) correct_for_comm(comm, key, value);
    return error;
}

GS_EXPORT int MPII_Win_get_attr(MPI_Win window, int key, void *value, int *found, int form) {
    static _Atomic(void *) kept;
    int error = GS_ORIGINAL(MPII_Win_get_attr, &kept)(window, key, value, found, form);
    if (!error && *found && form != FORM_OF_C) correct_for_window(window, key, value);
    return error;
}

#endif
