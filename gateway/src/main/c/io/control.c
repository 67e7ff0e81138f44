/* The calls that change or tell a file's view, size and modes. */
#include <string.h>

#include "base/lock.h"
#include "data/type.h"
#include "io/handles.h"
#include "io/pointers.h"

/* MPI_DISPLACEMENT_CURRENT: where the shared pointer stands once all ranks have come here. */
static gs_fault find_current(gs_file *file, gs_fault fault, MPI_Offset *displacement) {
    int64_t position = 0;
    fault = gs_fault_agree(file->comm, fault, 0);
    if (!fault.kind) fault = gs_pointer_take(file, 0, &position);
    *displacement = gs_view_reaches(&file->view, position, 1)
                        ? gs_view_run(&file->view, position, 1).offset
                        : file->view.displacement;
    return fault;
}

static gs_fault change_view(gs_file *file, gs_fault fault, MPI_Offset displacement,
                            MPI_Datatype etype, MPI_Datatype filetype, const char *representation) {
    if (displacement == MPI_DISPLACEMENT_CURRENT && (file->amode & MPI_MODE_SEQUENTIAL))
        fault = find_current(file, fault, &displacement);
    gs_view view;
    if (!fault.kind) fault = gs_view_make(&view, displacement, etype, filetype, representation);
    int greatest[] = {(int)fault.kind, file->has_used_shared};
    GS_TOGETHER(PMPI_Allreduce(MPI_IN_PLACE, greatest, 2, MPI_INT, MPI_MAX, file->comm));
    if (fault.kind) return fault;
    if (greatest[0]) {
        gs_view_free(&view);
        return gs_fault_of((gs_fault_kind)greatest[0], "it failed at another rank");
    }
    gs_file_await_reads(file);
    gs_read_ahead_stop(file);
    gs_view_free(&file->view);
    file->view = view;
    file->position = file->ahead.reads = 0;
    file->is_announced = false;
    if (file->amode & MPI_MODE_RDONLY) gs_read_ahead_announce(file);
    return greatest[1] ? gs_pointer_set(file, fault, 0) : fault;
}

int gs_File_set_view(gs_file *file, MPI_Offset displacement, MPI_Datatype etype,
                     MPI_Datatype filetype, const char *representation, MPI_Info info) {
    (void)info;
    gs_fault lost = gs_file_enter(file);
    gs_fault fault = change_view(file, GS_NO_FAULT, displacement, etype, filetype, representation);
    return gs_file_leave(file, lost.kind ? lost : fault);
}

int gs_File_get_view(gs_file *file, MPI_Offset *displacement, MPI_Datatype *etype,
                     MPI_Datatype *filetype, char *representation) {
    *displacement = file->view.displacement;
    *etype = gs_type_copy(file->view.etype);
    *filetype = gs_type_copy(file->view.filetype);
    strcpy(representation, file->view.representation);
    return MPI_SUCCESS;
}

static int change_size(gs_file *file, gs_file_op op, int64_t size) {
    gs_fault fault = gs_file_enter(file);
    if (size < 0) fault = gs_fault_of(GS_BAD_ARGUMENT, "the size is %lld", (long long)size);
    if (file->amode & MPI_MODE_RDONLY)
        fault = gs_fault_of(GS_READ_ONLY, "the file is open for reading only");
    if (file->amode & MPI_MODE_SEQUENTIAL)
        fault = gs_fault_of(GS_NOT_ALLOWED, "a sequential file's size cannot be set");
    fault = gs_file_settle(file, fault, size);
    if (fault.kind) return gs_file_leave(file, fault);
    if (file->rank == 0) {
        file->is_unsynced = true;
        fault = gs_file_ask(file, op, 0, &size);
    }
    return gs_file_leave(file, gs_fault_agree(file->comm, fault, 0));
}

int gs_File_set_size(gs_file *file, MPI_Offset size) {
    return change_size(file, GS_FILE_RESIZE, size);
}

int gs_File_preallocate(gs_file *file, MPI_Offset size) {
    return change_size(file, GS_FILE_ALLOCATE, size);
}

int gs_File_get_size(gs_file *file, MPI_Offset *size) {
    gs_fault lost = gs_file_enter(file);
    gs_fault fault = gs_file_flush(file);
    *size = file->size;
    return gs_file_leave(file, lost.kind ? lost : fault.kind ? fault : gs_file_tell_loss(file));
}

int gs_File_sync(gs_file *file) {
    gs_file_enter(file);
    file->syncs++;
    gs_in_step_before_flush(file);
    return gs_file_leave(file, gs_file_settle(file, gs_file_sync(file), 0));
}

int gs_File_set_atomicity(gs_file *file, int is_atomic) {
    gs_fault fault = gs_file_settle(file, gs_file_enter(file), is_atomic != 0);
    if (!fault.kind) file->is_atomic = is_atomic;
    return gs_file_leave(file, fault);
}

int gs_File_get_atomicity(gs_file *file, int *is_atomic) {
    *is_atomic = file->is_atomic;
    return MPI_SUCCESS;
}

int gs_File_get_amode(gs_file *file, int *amode) {
    *amode = file->amode;
    return MPI_SUCCESS;
}

int gs_File_get_group(gs_file *file, MPI_Group *group) {
    return PMPI_Comm_group(file->comm, group);
}

/* A file's hints are those of its opening. */
int gs_File_set_info(gs_file *file, MPI_Info info) {
    (void)file, (void)info;
    return MPI_SUCCESS;
}

int gs_File_get_info(gs_file *file, MPI_Info *info) {
    GS_MUST(native.Info_create(info));
    if (file->is_own_program) return MPI_SUCCESS;
    GS_MUST(native.Info_set(*info, "gridspan_io", file->mode));
    return native.Info_set(*info, "gridspan_home", file->home_name);
}
