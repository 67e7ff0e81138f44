#include "io/buffer.h"

#include <limits.h>

#include "base/grid.h"

static gs_fault check(const gs_view *view, const void *base, MPI_Count count, MPI_Datatype type) {
    if (count < 0) return gs_fault_of(GS_BAD_COUNT, "the count is %lld", (long long)count);
    if (type == MPI_DATATYPE_NULL) return gs_fault_of(GS_BAD_TYPE, "the datatype is null");
    int class = MPI_SUCCESS;
    native.Error_class(native.Send(base, count > 0, type, MPI_PROC_NULL, 0, gs_grid.self), &class);
    if (class == MPI_ERR_BUFFER) return gs_fault_of(GS_BAD_BUFFER, "the buffer is null");
    if (class != MPI_SUCCESS) return gs_fault_of(GS_BAD_TYPE, "the datatype is not committed");
    const gs_type *known = gs_type_of(type);
    if (view->is_external && !gs_type_suits_external(type))
        return gs_fault_of(GS_BAD_REPRESENTATION,
                           "across sites external32 cannot change the size of a type, as of long");
    if ((count > INT_MAX && (!known->dense || view->is_external)) ||
        count > INT64_MAX / 4 / GS_MAX(1, known->size))
        return gs_fault_of(GS_BAD_COUNT, "%lld elements of this type are too many",
                           (long long)count);
    return GS_NO_FAULT;
}

gs_fault gs_file_buffer_make(gs_file_buffer *buffer, const gs_view *view, const void *base,
                             MPI_Count count, MPI_Datatype type) {
    gs_fault fault = check(view, base, count, type);
    gs_data data =
        fault.kind ? gs_raw(NULL, 0, GS_UNKNOWN) : (gs_data){(char *)base, count, gs_type_of(type)};
    gs_type_retain(data.type);
    *buffer = (gs_file_buffer){data, data.base, gs_bytes(data), NULL, view->is_external};
    if (buffer->size > 0 && (!data.type->dense || view->is_external))
        buffer->bytes = buffer->staging = gs_alloc((size_t)buffer->size);
    return fault;
}

void gs_file_buffer_pack(gs_file_buffer *buffer) {
    gs_data data = buffer->data;
    if (buffer->staging && buffer->is_external)
        GS_MUST(native.Pack_external("external32", data.base, (int)data.count, data.type->handle,
                                     buffer->staging, buffer->size, &(MPI_Aint){0}));
    else if (buffer->staging)
        gs_pack(data, buffer->staging);
}

void gs_file_buffer_release(gs_file_buffer *buffer, int64_t read) {
    gs_data data = buffer->data;
    if (read > 0 && buffer->staging && buffer->is_external)
        native.Unpack_external("external32", buffer->staging, read, &(MPI_Aint){0}, data.base,
                               (int)(read / data.type->size), data.type->handle);
    else if (read > 0 && buffer->staging)
        gs_unpack(buffer->staging, read, data);
    free(buffer->staging);
    gs_type_release(data.type);
}
