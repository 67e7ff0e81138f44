#include "data/recipe.h"

#include "base/fail.h"

#if MPI_VERSION >= 4
typedef MPI_Count amount;
#else
typedef int amount;
#endif

typedef struct {
    int combiner;
    amount integers, addresses, larges, types;
} envelope;

static envelope envelope_of(MPI_Datatype type) {
    envelope has = {0};
#if MPI_VERSION >= 4
    GS_MUST(native.Type_get_envelope_c(type, &has.integers, &has.addresses, &has.larges, &has.types,
                                       &has.combiner));
#else
    GS_MUST(
        native.Type_get_envelope(type, &has.integers, &has.addresses, &has.types, &has.combiner));
#endif
    return has;
}

bool gs_type_is_predefined(MPI_Datatype type) {
    int combiner = envelope_of(type).combiner;
    return combiner == MPI_COMBINER_NAMED || combiner == MPI_COMBINER_F90_REAL ||
           combiner == MPI_COMBINER_F90_COMPLEX || combiner == MPI_COMBINER_F90_INTEGER;
}

gs_recipe gs_recipe_of(MPI_Datatype type) {
    envelope has = envelope_of(type);
    gs_recipe made = {.combiner = has.combiner, .type_count = has.types};
    if (has.combiner == MPI_COMBINER_NAMED) return made;
    int *integers = gs_zeroed((size_t)has.integers, sizeof *integers);
    MPI_Aint *addresses = gs_zeroed((size_t)has.addresses, sizeof *addresses);
    MPI_Count *larges = gs_zeroed((size_t)has.larges, sizeof *larges);
    made.types = gs_zeroed((size_t)has.types, sizeof *made.types);
#if MPI_VERSION >= 4
    GS_MUST(native.Type_get_contents_c(type, has.integers, has.addresses, has.larges, has.types,
                                       integers, addresses, larges, made.types));
#else
    GS_MUST(native.Type_get_contents(type, has.integers, has.addresses, has.types, integers,
                                     addresses, made.types));
#endif
    int64_t *next = made.numbers =
        gs_zeroed((size_t)has.integers + (size_t)has.addresses + (size_t)has.larges, sizeof *next);
    for (amount i = 0; i < has.integers; i++) *next++ = integers[i];
    for (amount i = 0; i < has.addresses; i++) *next++ = addresses[i];
    made.large = has.larges > 0 ? next : NULL;
    for (amount i = 0; i < has.larges; i++) *next++ = larges[i];
    free(integers);
    free(addresses);
    free(larges);
    return made;
}

void gs_recipe_free(gs_recipe *recipe) {
    for (int64_t i = 0; i < recipe->type_count; i++)
        if (!gs_type_is_predefined(recipe->types[i])) native.Type_free(&recipe->types[i]);
    free(recipe->numbers);
    free(recipe->types);
}
