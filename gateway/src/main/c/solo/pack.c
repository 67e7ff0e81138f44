/* Packing: the basic elements in the order of the type map, as a fixed site stores them. */
#include <limits.h>

#include "base/errors.h"
#include "solo/comm.h"
#include "solo/integer.h"

typedef struct {
    char *next, *end; /* the packed bytes */
    bool packs;
    int error;
} cursor;

static void move_run(cursor *at, char *memory, int64_t bytes) {
    size_t moved = (size_t)GS_MIN(bytes, at->end - at->next);
    memcpy(at->packs ? at->next : memory, at->packs ? memory : at->next, moved);
    at->next += moved;
}

static void move_long(cursor *at, char *memory, const solo_type *type) {
    uint64_t value;
    if ((size_t)(at->end - at->next) < sizeof value) {
        at->error = MPI_ERR_TYPE;
        at->next = at->end;
        return;
    }
    if (at->packs) {
        value = solo_load(type, memory);
        memcpy(at->next, &value, sizeof value);
    } else {
        memcpy(&value, at->next, sizeof value);
        if (!solo_store(type, memory, value)) at->error = MPI_ERR_CONVERSION;
    }
    at->next += sizeof value;
}

/* Addresses are integers, since the base may be MPI_BOTTOM. It stops where the packed bytes end. */
static void move(cursor *at, int64_t address, int64_t count, const solo_type *type) {
    int64_t extent = solo_extent(type);
    if (type->size == 0) return;
    if (type->is_run && extent == type->size) {
        move_run(at, (char *)(uintptr_t)(address + type->true_lb), count * type->size);
        return;
    }
    for (; count > 0 && at->next < at->end; count--, address += extent) {
        if (type->is_run)
            move_run(at, (char *)(uintptr_t)(address + type->true_lb), type->size);
        else if (type->block_count == 0)
            move_long(at, (char *)(uintptr_t)address, type);
        else
            for (int repeat = 0; repeat < type->repeats; repeat++)
                for (int i = 0; i < type->block_count; i++)
                    move(at, address + repeat * type->stride + type->blocks[i].displacement,
                         type->blocks[i].length, type->blocks[i].type);
    }
}

static int transfer(MPI_Comm comm, cursor at, const void *memory, int count, MPI_Datatype type) {
    move(&at, (int64_t)(uintptr_t)memory, count, solo_type_of(type));
    return gs_raise_code(comm, at.error);
}

static int transfer_at(int *position, MPI_Comm comm, cursor whole, const void *memory, int count,
                       MPI_Datatype type) {
    int error = solo_check_data(comm, memory, count, type), room = (int)(whole.end - whole.next);
    if (error) return error;
    int bytes = (int)(count * solo_type_of(type)->packed_size);
    if (*position < 0 || room < 0)
        return gs_raise(comm, MPI_ERR_ARG, "the position or the size is negative");
    if (bytes > room - *position)
        return gs_raise(comm, MPI_ERR_TRUNCATE, "%d packed bytes are needed, and %d are left",
                        bytes, room - *position);
    whole.next += *position;
    *position += bytes;
    return transfer(comm, whole, memory, count, type);
}

static cursor over(const void *packed, int bytes, bool packs) {
    return (cursor){(char *)packed, (char *)packed + bytes, packs, MPI_SUCCESS};
}

int solo_Pack(const void *input, int count, MPI_Datatype type, void *packed, int room,
              int *position, MPI_Comm comm) {
    return transfer_at(position, comm, over(packed, room, true), input, count, type);
}

int solo_Unpack(const void *packed, int bytes, int *position, void *output, int count,
                MPI_Datatype type, MPI_Comm comm) {
    return transfer_at(position, comm, over(packed, bytes, false), output, count, type);
}

int solo_Pack_size(int count, MPI_Datatype handle, MPI_Comm comm, int *bytes) {
    if (!solo_comm_of(comm)) return solo_bad_comm(comm);
    const solo_type *type = solo_type_of(handle);
    if (!type) return solo_bad_type(comm);
    if (count < 0) return gs_raise(comm, MPI_ERR_COUNT, "the count is %d", count);
    *bytes =
        count * type->packed_size <= INT_MAX ? (int)(count * type->packed_size) : MPI_UNDEFINED;
    return MPI_SUCCESS;
}

/* data/data.c packs and unpacks by a message to itself, of which one side is MPI_PACKED. */
int solo_Sendrecv(const void *input, int input_count, MPI_Datatype input_type, int to, int send_tag,
                  void *output, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
                  MPI_Status *status) {
    (void)to, (void)send_tag, (void)from, (void)tag, (void)status;
    return input_type == MPI_PACKED
               ? transfer(comm, over(input, input_count, false), output, count, type)
               : transfer(comm, over(output, count, true), input, input_count, input_type);
}
