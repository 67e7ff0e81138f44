/* Statuses. They count packed bytes, which is what libgridspan knows of a message. */
#include <limits.h>

#include "solo/type.h"

int solo_set_packed_bytes(MPI_Status *status, MPI_Datatype byte, MPI_Count bytes) {
    (void)byte;
    status->solo_packed_bytes = bytes;
    return MPI_SUCCESS;
}

int solo_set_cancelled(MPI_Status *status, int flag) {
    status->solo_cancelled = flag;
    return MPI_SUCCESS;
}

int solo_Test_cancelled(const MPI_Status *status, int *flag) {
    *flag = status->solo_cancelled;
    return MPI_SUCCESS;
}

static int as_int(MPI_Count count) { return count <= INT_MAX ? (int)count : MPI_UNDEFINED; }

int solo_Get_count(const MPI_Status *status, MPI_Datatype handle, int *count) {
    const solo_type *type = solo_type_of(handle);
    if (!type) return solo_bad_type(MPI_COMM_WORLD);
    int64_t bytes = status->solo_packed_bytes, each = type->packed_size;
    *count = each == 0 ? 0 : bytes % each ? MPI_UNDEFINED : as_int(bytes / each);
    return MPI_SUCCESS;
}

/* Counts the basic elements in up to `most` of this type, and takes their bytes from *bytes. */
static int64_t take_elements(const solo_type *type, int64_t most, int64_t *bytes) {
    if (type->packed_size == 0) return 0;
    int64_t whole = GS_MIN(*bytes / type->packed_size, most), elements = whole * type->elements;
    *bytes -= whole * type->packed_size;
    if (whole == most) return elements;
    for (int repeat = 0; repeat < type->repeats; repeat++) {
        for (int i = 0; i < type->block_count; i++) {
            const solo_block *block = &type->blocks[i];
            bool is_last = *bytes < block->length * block->type->packed_size;
            elements += take_elements(block->type, block->length, bytes);
            if (is_last) return elements;
        }
    }
    return elements;
}

int solo_Get_elements_x(const MPI_Status *status, MPI_Datatype handle, MPI_Count *count) {
    const solo_type *type = solo_type_of(handle);
    if (!type) return solo_bad_type(MPI_COMM_WORLD);
    int64_t bytes = status->solo_packed_bytes, elements = take_elements(type, INT64_MAX, &bytes);
    *count = bytes ? MPI_UNDEFINED : elements;
    return MPI_SUCCESS;
}

int solo_Get_elements(const MPI_Status *status, MPI_Datatype type, int *count) {
    MPI_Count elements;
    int error = solo_Get_elements_x(status, type, &elements);
    if (!error) *count = as_int(elements);
    return error;
}
