/* Both kinds of file pointer, and the calls that move and read them. */
#include "io/pointers.h"

#include "base/lock.h"

gs_fault gs_pointer_take(gs_file *file, int64_t bytes, int64_t *position) {
    file->has_used_shared |= bytes > 0;
    *position = bytes;
    return gs_file_ask(file, GS_FILE_POINTER_ADD, 0, position);
}

gs_fault gs_pointer_take_in_order(gs_file *file, int64_t bytes, int64_t *position) {
    int64_t through_here, start = -1;
    GS_TOGETHER(PMPI_Scan(&bytes, &through_here, 1, MPI_INT64_T, MPI_SUM, file->comm));
    int last = file->ranks - 1;
    if (file->rank == last && gs_pointer_take(file, through_here, &start).kind) start = -1;
    GS_TOGETHER(PMPI_Bcast(&start, 1, MPI_INT64_T, last, file->comm));
    *position = start + through_here - bytes;
    return start < 0 ? gs_fault_of(GS_IO, "the shared file pointer cannot be moved") : GS_NO_FAULT;
}

gs_fault gs_pointer_set(gs_file *file, gs_fault own, int64_t position) {
    if (!own.kind) file->has_used_shared = position != 0;
    if (!own.kind && file->rank == 0) own = gs_file_ask(file, GS_FILE_POINTER_SET, 0, &position);
    return gs_fault_agree(file->comm, own, 0);
}

/* *position is the pointer's, and then the one that is sought. */
static gs_fault seek(gs_file *file, MPI_Offset offset, int whence, int64_t *position) {
    int64_t from = whence == MPI_SEEK_CUR ? *position : 0, unit = file->view.etype_size;
    if (file->amode & MPI_MODE_SEQUENTIAL)
        return gs_fault_of(GS_NOT_ALLOWED, "a sequential file's pointer only moves on");
    if (whence == MPI_SEEK_END) {
        gs_fault fault = gs_file_flush(file);
        if (fault.kind) return fault;
        from = gs_view_position_of(&file->view, file->size);
    } else if (whence != MPI_SEEK_SET && whence != MPI_SEEK_CUR) {
        return gs_fault_of(GS_BAD_ARGUMENT, "whence is %d", whence);
    }
    if (offset < -(from / unit) || offset > (INT64_MAX / 4 - from) / unit)
        return gs_fault_of(GS_BAD_ARGUMENT, "the offset %lld leads out of the file",
                           (long long)offset);
    *position = from + offset * unit;
    return GS_NO_FAULT;
}

int gs_File_seek(gs_file *file, MPI_Offset offset, int whence) {
    gs_fault lost = gs_file_enter(file);
    gs_fault fault = seek(file, offset, whence, &file->position);
    return gs_file_leave(file, lost.kind ? lost : fault);
}

int gs_File_seek_shared(gs_file *file, MPI_Offset offset, int whence) {
    gs_fault fault = gs_file_settle(file, gs_file_enter(file), offset);
    if (fault.kind) return gs_file_leave(file, fault);
    int64_t position = 0;
    if (file->rank == 0 && whence == MPI_SEEK_CUR) fault = gs_pointer_take(file, 0, &position);
    if (file->rank == 0 && !fault.kind) fault = seek(file, offset, whence, &position);
    return gs_file_leave(file, gs_pointer_set(file, fault, position));
}

int gs_File_get_position(gs_file *file, MPI_Offset *offset) {
    *offset = file->position / file->view.etype_size;
    return MPI_SUCCESS;
}

int gs_File_get_position_shared(gs_file *file, MPI_Offset *offset) {
    gs_fault fault = gs_file_enter(file);
    int64_t position = 0;
    if (!fault.kind) fault = gs_pointer_take(file, 0, &position);
    *offset = position / file->view.etype_size;
    return gs_file_leave(file, fault);
}

int gs_File_get_byte_offset(gs_file *file, MPI_Offset offset, MPI_Offset *in_file) {
    const gs_view *view = &file->view;
    *in_file = view->displacement;
    if (view->size == 0 && offset >= 0) return MPI_SUCCESS;
    if (offset < 0 || offset > INT64_MAX / view->etype_size ||
        !gs_view_reaches(view, offset * view->etype_size, 1))
        return gs_fault_raise(
            file->handle, gs_fault_of(GS_BAD_ARGUMENT, "the offset is %lld", (long long)offset));
    *in_file = gs_view_run(view, offset * view->etype_size, 1).offset;
    return MPI_SUCCESS;
}
