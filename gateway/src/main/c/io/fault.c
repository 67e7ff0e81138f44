#include "io/fault.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/grid.h"

gs_fault gs_fault_of(gs_fault_kind kind, const char *format, ...) {
    static _Thread_local char kept[GS_FAULT_TEXT_BYTES];
    char text[sizeof kept];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return (gs_fault){kind, strcpy(kept, text)};
}

int gs_fault_class(gs_fault fault) {
    static const int classes[] = {
        [GS_FINE] = MPI_SUCCESS,
        [GS_NO_SUCH_FILE] = MPI_ERR_NO_SUCH_FILE,
        [GS_ACCESS] = MPI_ERR_ACCESS,
        [GS_FILE_EXISTS] = MPI_ERR_FILE_EXISTS,
        [GS_NO_SPACE] = MPI_ERR_NO_SPACE,
        [GS_QUOTA] = MPI_ERR_QUOTA,
        [GS_READ_ONLY] = MPI_ERR_READ_ONLY,
        [GS_BAD_FILE] = MPI_ERR_BAD_FILE,
        [GS_IO] = MPI_ERR_IO,
        [GS_NOT_SERVED] = MPI_ERR_ACCESS,
        [GS_BAD_HINT] = MPI_ERR_INFO_VALUE,
        [GS_BAD_ARGUMENT] = MPI_ERR_ARG,
        [GS_BAD_COUNT] = MPI_ERR_COUNT,
        [GS_BAD_TYPE] = MPI_ERR_TYPE,
        [GS_BAD_BUFFER] = MPI_ERR_BUFFER,
        [GS_BAD_MODE] = MPI_ERR_AMODE,
        [GS_BAD_REPRESENTATION] = MPI_ERR_UNSUPPORTED_DATAREP,
        [GS_NOT_SAME] = MPI_ERR_NOT_SAME,
        [GS_CONFLICT] = MPI_ERR_FILE_IN_USE,
        [GS_NOT_ALLOWED] = MPI_ERR_UNSUPPORTED_OPERATION,
    };
    return (size_t)fault.kind < sizeof classes / sizeof *classes ? classes[fault.kind] : MPI_ERR_IO;
}

int gs_fault_raise(MPI_File handle, gs_fault fault) {
    int class = gs_fault_class(fault);
    if (class == MPI_SUCCESS) return class;
    MPI_Errhandler handler;
    GS_MUST(native.File_get_errhandler(handle, &handler));
    bool is_fatal = handler == MPI_ERRORS_ARE_FATAL, returns = handler == MPI_ERRORS_RETURN;
    native.Errhandler_free(&handler);
    if (is_fatal) gs_die(class < 126 ? class : 1, "%s failed: %s", gs_function, fault.text);
    if (!returns) {
        gs_absence absence = gs_step_out();
        native.File_call_errhandler(handle, class);
        gs_step_in(absence);
    }
    return class;
}

int gs_fault_rank(void) { return gs_world_rank_of(gs_grid.endpoint); }

void gs_fault_print(gs_fault fault) {
    fprintf(stderr, "gridspan: rank %d: %s: %s\n", gs_fault_rank(), gs_function, fault.text);
}

gs_fault gs_fault_agree(MPI_Comm comm, gs_fault own, int64_t value) {
    int64_t greatest[] = {own.kind, value, ~value};
    GS_TOGETHER(PMPI_Allreduce(MPI_IN_PLACE, greatest, 3, MPI_INT64_T, MPI_MAX, comm));
    if (own.kind) return own;
    if (greatest[0]) return gs_fault_of((gs_fault_kind)greatest[0], "it failed at another rank");
    if (greatest[1] == ~greatest[2]) return own;
    return gs_fault_of(GS_NOT_SAME, "the ranks give different arguments");
}
