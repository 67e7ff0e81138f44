#include "io/handles.h"

#include "base/fail.h"
#include "data/recipe.h"

MPI_Datatype gs_type_copy(MPI_Datatype handle) {
    if (!gs_type_is_predefined(handle)) GS_MUST(native.Type_dup(handle, &handle));
    return handle;
}

void gs_type_drop(MPI_Datatype handle) {
    if (!gs_type_is_predefined(handle)) native.Type_free(&handle);
}
