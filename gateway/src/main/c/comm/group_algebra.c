/* Making groups from groups, and comparing them. Operands inside this site go to the site's MPI. */
#include "api/handwritten.h"
#include "base/errors.h"
#include "comm/group.h"

static int bad(int code, const char *what, int value) {
    return gs_raise(MPI_COMM_WORLD, code, "%s: %d", what, value);
}

static bool either_spans(MPI_Group one, MPI_Group other) {
    return gs_group_spans(one) || gs_group_spans(other);
}

typedef struct {
    gs_group one, other;
} pair;

static int read_pair(MPI_Group one, MPI_Group other, pair *both) {
    int error = gs_group_read(one, &both->one);
    if (!error && (error = gs_group_read(other, &both->other))) free(both->one.endpoints);
    return error;
}

static int drop_pair(pair both, int result) {
    free(both.one.endpoints);
    free(both.other.endpoints);
    return result;
}

/* Appends those members of `from` that are, or are not, in `filter`. */
static void append_where(gs_group *result, gs_group from, gs_group filter, bool in_filter) {
    int *ranks = gs_group_index(filter);
    result->endpoints =
        gs_resize(result->endpoints, (size_t)(result->size + from.size), sizeof(int));
    for (int i = 0; i < from.size; i++)
        if ((ranks[from.endpoints[i]] != MPI_UNDEFINED) == in_filter)
            result->endpoints[result->size++] = from.endpoints[i];
    free(ranks);
}

typedef enum { UNION, INTERSECTION, DIFFERENCE } set_operation;

static int combine(set_operation operation, MPI_Group one, MPI_Group other, MPI_Group *handle) {
    pair both;
    int error = read_pair(one, other, &both);
    if (error) return error;
    gs_group result = {0};
    if (operation == UNION) {
        append_where(&result, both.one, both.one, true);
        append_where(&result, both.other, both.one, false);
    } else {
        append_where(&result, both.one, both.other, operation == INTERSECTION);
    }
    return drop_pair(both, gs_group_make(result, handle));
}

int gs_Group_union(MPI_Group one, MPI_Group other, MPI_Group *result) {
    return either_spans(one, other) ? combine(UNION, one, other, result)
                                    : native.Group_union(one, other, result);
}

int gs_Group_intersection(MPI_Group one, MPI_Group other, MPI_Group *result) {
    return either_spans(one, other) ? combine(INTERSECTION, one, other, result)
                                    : native.Group_intersection(one, other, result);
}

int gs_Group_difference(MPI_Group one, MPI_Group other, MPI_Group *result) {
    return either_spans(one, other) ? combine(DIFFERENCE, one, other, result)
                                    : native.Group_difference(one, other, result);
}

int gs_Group_compare(MPI_Group one, MPI_Group other, int *result) {
    if (!either_spans(one, other)) return native.Group_compare(one, other, result);
    pair both;
    int error = read_pair(one, other, &both);
    if (error) return error;
    *result = gs_group_likeness(both.one, both.other);
    return drop_pair(both, MPI_SUCCESS);
}

int gs_Group_translate_ranks(MPI_Group one, int count, const int ranks[], MPI_Group other,
                             int translated[]) {
    if (!either_spans(one, other))
        return native.Group_translate_ranks(one, count, ranks, other, translated);
    if (count < 0) return bad(MPI_ERR_ARG, "negative number of ranks", count);
    pair both;
    int error = read_pair(one, other, &both);
    if (error) return error;
    int *there = gs_group_index(both.other);
    for (int i = 0; i < count && !error; i++) {
        if (ranks[i] == MPI_PROC_NULL)
            translated[i] = MPI_PROC_NULL;
        else if (ranks[i] >= 0 && ranks[i] < both.one.size)
            translated[i] = there[both.one.endpoints[ranks[i]]];
        else
            error = bad(MPI_ERR_RANK, "not a rank of the group", ranks[i]);
    }
    free(there);
    return drop_pair(both, error);
}

/* Ranks picked from a group, each at most once. */
typedef struct {
    gs_group from, picked;
    bool *is_picked;
    int error;
} selection;

static selection select_from(MPI_Group handle, int count) {
    selection chosen = {0};
    chosen.error = count < 0 ? bad(MPI_ERR_ARG, "negative number of ranks", count)
                             : gs_group_read(handle, &chosen.from);
    chosen.picked.endpoints = gs_zeroed((size_t)chosen.from.size, sizeof(int));
    chosen.is_picked = gs_zeroed((size_t)chosen.from.size, sizeof(bool));
    return chosen;
}

static void pick(selection *chosen, int rank) {
    if (rank < 0 || rank >= chosen->from.size) {
        chosen->error = bad(MPI_ERR_RANK, "not a rank of the group", rank);
    } else if (chosen->is_picked[rank]) {
        chosen->error = bad(MPI_ERR_RANK, "rank given twice", rank);
    } else {
        chosen->is_picked[rank] = true;
        chosen->picked.endpoints[chosen->picked.size++] = chosen->from.endpoints[rank];
    }
}

static int conclude(selection chosen, bool exclude, MPI_Group *handle) {
    gs_group result = {0};
    if (!chosen.error) {
        append_where(&result, exclude ? chosen.from : chosen.picked, chosen.picked, !exclude);
        chosen.error = gs_group_make(result, handle);
    }
    free(chosen.is_picked);
    return drop_pair((pair){chosen.from, chosen.picked}, chosen.error);
}

static selection select_ranks(MPI_Group handle, int count, const int ranks[]) {
    selection chosen = select_from(handle, count);
    for (int i = 0; i < count && !chosen.error; i++) pick(&chosen, ranks[i]);
    return chosen;
}

static selection select_ranges(MPI_Group handle, int count, int ranges[][3]) {
    selection chosen = select_from(handle, count);
    for (int i = 0; i < count && !chosen.error; i++) {
        long first = ranges[i][0], last = ranges[i][1], stride = ranges[i][2];
        if (stride == 0 || (last - first) * stride < 0)
            chosen.error =
                bad(MPI_ERR_ARG, "stride that never reaches the range's end", ranges[i][2]);
        for (long rank = first; !chosen.error && (last - rank) * stride >= 0; rank += stride)
            pick(&chosen, (int)rank);
    }
    return chosen;
}

int gs_Group_incl(MPI_Group group, int count, const int ranks[], MPI_Group *result) {
    return gs_group_spans(group) ? conclude(select_ranks(group, count, ranks), false, result)
                                 : native.Group_incl(group, count, ranks, result);
}

int gs_Group_excl(MPI_Group group, int count, const int ranks[], MPI_Group *result) {
    return gs_group_spans(group) ? conclude(select_ranks(group, count, ranks), true, result)
                                 : native.Group_excl(group, count, ranks, result);
}

int gs_Group_range_incl(MPI_Group group, int count, int ranges[][3], MPI_Group *result) {
    return gs_group_spans(group) ? conclude(select_ranges(group, count, ranges), false, result)
                                 : native.Group_range_incl(group, count, ranges, result);
}

int gs_Group_range_excl(MPI_Group group, int count, int ranges[][3], MPI_Group *result) {
    return gs_group_spans(group) ? conclude(select_ranges(group, count, ranges), true, result)
                                 : native.Group_range_excl(group, count, ranges, result);
}
