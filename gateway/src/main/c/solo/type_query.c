/* What a program can ask about a datatype, and addresses. */
#include "base/errors.h"
#include "solo/handle.h"
#include "solo/type.h"

int solo_packed_size(MPI_Datatype handle, MPI_Count *size) {
    const solo_type *type = solo_type_of(handle);
    if (!type) return solo_bad_type(MPI_COMM_WORLD);
    *size = type->packed_size;
    return MPI_SUCCESS;
}

int solo_Type_size_x(MPI_Datatype handle, MPI_Count *size) {
    const solo_type *type = solo_type_of(handle);
    if (!type) return solo_bad_type(MPI_COMM_WORLD);
    *size = type->size;
    return MPI_SUCCESS;
}

int solo_Type_size(MPI_Datatype type, int *size) {
    MPI_Count wide;
    int error = solo_Type_size_x(type, &wide);
    if (!error) *size = (int)wide;
    return error;
}

int solo_Type_get_extent(MPI_Datatype handle, MPI_Aint *lb, MPI_Aint *extent) {
    const solo_type *type = solo_type_of(handle);
    if (!type) return solo_bad_type(MPI_COMM_WORLD);
    *lb = (MPI_Aint)type->lb;
    *extent = (MPI_Aint)solo_extent(type);
    return MPI_SUCCESS;
}

int solo_Type_get_true_extent(MPI_Datatype handle, MPI_Aint *lb, MPI_Aint *extent) {
    const solo_type *type = solo_type_of(handle);
    if (!type) return solo_bad_type(MPI_COMM_WORLD);
    *lb = (MPI_Aint)type->true_lb;
    *extent = (MPI_Aint)(type->true_ub - type->true_lb);
    return MPI_SUCCESS;
}

int solo_Type_get_extent_x(MPI_Datatype type, MPI_Count *lb, MPI_Count *extent) {
    MPI_Aint narrow_lb, narrow_extent;
    int error = solo_Type_get_extent(type, &narrow_lb, &narrow_extent);
    if (!error) *lb = narrow_lb, *extent = narrow_extent;
    return error;
}

int solo_Type_get_true_extent_x(MPI_Datatype type, MPI_Count *lb, MPI_Count *extent) {
    MPI_Aint narrow_lb, narrow_extent;
    int error = solo_Type_get_true_extent(type, &narrow_lb, &narrow_extent);
    if (!error) *lb = narrow_lb, *extent = narrow_extent;
    return error;
}

int solo_Type_get_envelope(MPI_Datatype handle, int *integers, int *addresses, int *types,
                           int *combiner) {
    const solo_type *type = solo_type_of(handle);
    if (!type) return solo_bad_type(MPI_COMM_WORLD);
    *integers = type->recipe.integer_count;
    *addresses = type->recipe.address_count;
    *types = type->recipe.type_count;
    *combiner = type->recipe.combiner;
    return MPI_SUCCESS;
}

int solo_Type_get_contents(MPI_Datatype handle, int integer_room, int address_room, int type_room,
                           int integers[], MPI_Aint addresses[], MPI_Datatype types[]) {
    const solo_type *type = solo_type_of(handle);
    if (!type) return solo_bad_type(MPI_COMM_WORLD);
    if (type->predefined)
        return gs_raise(MPI_COMM_WORLD, MPI_ERR_TYPE, "a predefined datatype has no contents");
    const solo_recipe *recipe = &type->recipe;
    if (integer_room < recipe->integer_count || address_room < recipe->address_count ||
        type_room < recipe->type_count)
        return gs_raise(MPI_COMM_WORLD, MPI_ERR_ARG, "an array is shorter than the envelope says");
    for (int i = 0; i < recipe->integer_count; i++) integers[i] = recipe->integers[i];
    for (int i = 0; i < recipe->address_count; i++) addresses[i] = recipe->addresses[i];
    for (int i = 0; i < recipe->type_count; i++) {
        solo_type *part = recipe->types[i];
        if (!part->predefined) part->references++, part->held++;
        types[i] = part->handle;
    }
    return MPI_SUCCESS;
}

int solo_Type_get_name(MPI_Datatype handle, char *name, int *length) {
    const solo_type *type = solo_type_of(handle);
    if (!type) return solo_bad_type(MPI_COMM_WORLD);
    *length = solo_copy_name(name, type->name);
    return MPI_SUCCESS;
}

int solo_Type_set_name(MPI_Datatype handle, const char *name) {
    solo_type *type = solo_type_of(handle);
    if (!type) return solo_bad_type(MPI_COMM_WORLD);
    solo_copy_name(type->name, name);
    return MPI_SUCCESS;
}

int solo_Get_address(const void *location, MPI_Aint *address) {
    *address = (MPI_Aint)location;
    return MPI_SUCCESS;
}

MPI_Aint solo_Aint_add(MPI_Aint base, MPI_Aint displacement) { return base + displacement; }

MPI_Aint solo_Aint_diff(MPI_Aint one, MPI_Aint other) { return one - other; }
