/* MPI_Dims_create. MPIs give different answers (9 by 8 or 12 by 6 for 72), and all sites need the
 * same: here it is the factors with the least difference between the largest and the smallest. */
#include <limits.h>
#include <string.h>

#include "api/handwritten.h"
#include "base/errors.h"

/* An int has at most 30 prime factors, and at most 1,600 divisors. */
enum { MAX_FACTORS = 31, MAX_DIVISORS = 1600 };

typedef struct {
    int divisors[MAX_DIVISORS], divisor_count; /* ascending */
    int wanted, trial[MAX_FACTORS], best[MAX_FACTORS], best_spread;
} search;

static void list_divisors(search *state, int number) {
    for (int divisor = 1; divisor <= number / divisor; divisor++)
        if (number % divisor == 0) state->divisors[state->divisor_count++] = divisor;
    for (int i = state->divisor_count - 1; i >= 0; i--)
        if (number / state->divisors[i] != state->divisors[i])
            state->divisors[state->divisor_count++] = number / state->divisors[i];
}

static int64_t capped_power(int64_t base, int exponent) {
    int64_t power = 1;
    while (exponent-- > 0 && power <= INT_MAX) power *= base;
    return power;
}

/* Tries descending factors from `at` on whose product is `rest`; a tie goes to the larger smallest
 * factor.
 */
static void try_from(search *state, int at, int rest) {
    if (at == state->wanted) {
        state->best_spread = state->trial[0] - state->trial[at - 1];
        memcpy(state->best, state->trial, sizeof state->best);
        return;
    }
    for (int i = 0; i < state->divisor_count; i++) {
        int factor = state->trial[at] = state->divisors[i], after = state->wanted - at - 1;
        if (factor > rest || (at > 0 && factor > state->trial[at - 1])) break;
        if (rest % factor != 0 || capped_power(factor, after + 1) < rest) continue;
        /* To beat the best so far, this factor and all after it must be at least `least`. */
        bool tie_wins = state->trial[0] != state->best[0];
        int64_t least = GS_MAX((int64_t)state->trial[0] - state->best_spread + !tie_wins, 1);
        if (factor >= least && capped_power(least, after) <= rest / factor)
            try_from(state, at + 1, rest / factor);
    }
}

int gs_Dims_create(int points, int dimensions, int sizes[]) {
    if (points < 1 || dimensions < 0)
        return gs_raise(MPI_COMM_WORLD, MPI_ERR_DIMS, "%d points in %d dimensions", points,
                        dimensions);
    int rest = points, unset = 0;
    for (int i = 0; i < dimensions && rest; i++) {
        if (sizes[i] == 0)
            unset++;
        else
            rest = sizes[i] > 0 && rest % sizes[i] == 0 ? rest / sizes[i] : 0;
    }
    if (rest == 0 || (unset == 0 && rest != 1))
        return gs_raise(MPI_COMM_WORLD, MPI_ERR_DIMS, "the given sizes do not divide %d points",
                        points);
    if (unset == 0) return MPI_SUCCESS;
    search state = {.wanted = GS_MIN(unset, MAX_FACTORS), .best_spread = INT_MAX};
    list_divisors(&state, rest);
    try_from(&state, 0, rest);
    for (int i = 0, next = 0; i < dimensions; i++)
        if (sizes[i] == 0) sizes[i] = next < state.wanted ? state.best[next++] : 1;
    return MPI_SUCCESS;
}
