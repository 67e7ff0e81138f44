#include "data/data.h"

#include <limits.h>
#include <string.h>

#include "base/errors.h"
#include "base/grid.h"
#include "data/scratch.h"

enum { COPY_TAG = 0, GIBIBYTE = 1 << 30 };

int gs_data_describe(MPI_Comm comm, const void *base, MPI_Count count, MPI_Datatype type,
                     gs_data *data) {
    if (base == MPI_IN_PLACE && count > 0)
        return gs_raise(comm, MPI_ERR_BUFFER, "MPI_IN_PLACE is not allowed for this buffer");
    /* Some programs give no type with nothing to send, and MPICH lets them. */
    if (count == 0 && type == MPI_DATATYPE_NULL) type = MPI_BYTE;
    int error = GS_LARGE(Send)(base, count, type, MPI_PROC_NULL, COPY_TAG, gs_grid.self);
    if (error) return gs_raise_code(comm, error);
    *data = (gs_data){(char *)base, count, gs_type_of(type)};
    if (data->type->has_long_double && gs_grid.long_doubles_differ)
        return gs_raise(comm, MPI_ERR_TYPE, "the sites' processors store long double differently");
    return MPI_SUCCESS;
}

gs_data gs_data_allocate(gs_type *type, int64_t count, void **allocation) {
    int64_t stride = GS_MAX(count - 1, 0) * type->extent;
    int64_t lowest = type->true_lb + GS_MIN(stride, 0);
    int64_t highest = type->true_lb + type->true_extent + GS_MAX(stride, 0);
    /* A program's operation may copy whole structures, padding included, and needs them aligned. */
    int64_t padding = GS_MIN(llabs(type->extent), 4096), start = (lowest - padding) & ~(int64_t)15;
    *allocation = gs_scratch_take((size_t)(highest + padding - start));
    return (gs_data){gs_offset(*allocation, -start), count, type};
}

gs_packed gs_packed_of(int64_t bytes) {
    if (bytes <= INT_MAX) return (gs_packed){(int)bytes, MPI_PACKED};
    MPI_Datatype parts[] = {MPI_DATATYPE_NULL, MPI_PACKED}, whole;
    int lengths[] = {(int)(bytes / GIBIBYTE), (int)(bytes % GIBIBYTE)};
    MPI_Aint offsets[] = {0, bytes - lengths[1]};
    GS_MUST(native.Type_contiguous(GIBIBYTE, MPI_PACKED, &parts[0]));
    GS_MUST(native.Type_create_struct(2, lengths, offsets, parts, &whole));
    GS_MUST(native.Type_commit(&whole));
    native.Type_free(&parts[0]);
    return (gs_packed){1, whole};
}

void gs_packed_release(gs_packed packed) {
    if (packed.type != MPI_PACKED) native.Type_free(&packed.type);
}

/* MPI_Pack counts in ints, and some versions reject MPI_BOTTOM. A message to oneself does neither,
 * and may also end within an element. */
static bool can_pack_directly(gs_data data, int64_t bytes) {
    return data.base && bytes <= INT_MAX && bytes % data.type->size == 0;
}

void gs_pack(gs_data from, char *to) {
    int64_t bytes = gs_bytes(from);
    if (bytes == 0) return;
    /* MPICH skips a long double's padding, where old contents of the heap would travel. */
    if (from.type->has_long_double && !from.type->dense) memset(to, 0, (size_t)bytes);
    if (from.type->dense) {
        memcpy(to, from.base, (size_t)bytes);
    } else if (can_pack_directly(from, bytes)) {
        GS_MUST(native.Pack(from.base, (int)from.count, from.type->handle, to, (int)bytes,
                            &(int){0}, gs_grid.self));
    } else {
        gs_packed packed = gs_packed_of(bytes);
        GS_MUST(GS_LARGE(Sendrecv)(from.base, from.count, from.type->handle, 0, COPY_TAG, to,
                                   packed.count, packed.type, 0, COPY_TAG, gs_grid.self,
                                   MPI_STATUS_IGNORE));
        gs_packed_release(packed);
    }
}

int gs_unpack(const char *from, int64_t bytes, gs_data to) {
    if (bytes == 0) return MPI_SUCCESS;
    if (to.type->dense) {
        memcpy(to.base, from, (size_t)bytes);
        return MPI_SUCCESS;
    }
    if (can_pack_directly(to, bytes))
        return native.Unpack(from, (int)bytes, &(int){0}, to.base, (int)(bytes / to.type->size),
                             to.type->handle, gs_grid.self);
    gs_packed packed = gs_packed_of(bytes);
    int error = GS_LARGE(Sendrecv)(from, packed.count, packed.type, 0, COPY_TAG, to.base, to.count,
                                   to.type->handle, 0, COPY_TAG, gs_grid.self, MPI_STATUS_IGNORE);
    gs_packed_release(packed);
    return error;
}

int gs_copy(gs_data from, gs_data to) {
    int64_t bytes = gs_bytes(from), fitting = GS_MIN(bytes, gs_bytes(to));
    int error = MPI_SUCCESS;
    if (from.base == to.base && from.type == to.type) {
        /* Already in place. */
    } else if (from.type->dense) {
        error = gs_unpack(from.base, fitting, to);
    } else if (to.type->dense && fitting == bytes) {
        gs_pack(from, to.base);
    } else {
        char *packed = gs_alloc((size_t)bytes);
        gs_pack(from, packed);
        error = gs_unpack(packed, fitting, to);
        free(packed);
    }
    return fitting < bytes ? MPI_ERR_TRUNCATE : error;
}
