/* Groups. One with members is a placeholder for libgridspan's side table, so the only operand of
 * the algebra that reaches this file is the empty group. */
#include "base/errors.h"
#include "solo/comm.h"
#include "solo/handle.h"

static gs_map placeholders;

static int check_group(MPI_Group group) {
    if (group == MPI_GROUP_EMPTY || solo_object(&placeholders, group)) return MPI_SUCCESS;
    return gs_raise(MPI_COMM_WORLD, MPI_ERR_GROUP, "the group is null, unknown or freed");
}

static int check_pair(MPI_Group one, MPI_Group other) {
    int error = check_group(one);
    return error ? error : check_group(other);
}

static int no_such_rank(void) {
    return gs_raise(MPI_COMM_WORLD, MPI_ERR_RANK, "the empty group has no ranks");
}

static MPI_Group placeholder(void) { return solo_handle_new(&placeholders, &placeholders); }

int solo_Comm_group(MPI_Comm comm, MPI_Group *group) {
    if (!solo_comm_of(comm)) return solo_bad_comm(comm);
    *group = placeholder();
    return MPI_SUCCESS;
}

int solo_Group_size(MPI_Group group, int *size) {
    *size = group != MPI_GROUP_EMPTY;
    return check_group(group);
}

int solo_Group_rank(MPI_Group group, int *rank) {
    *rank = group == MPI_GROUP_EMPTY ? MPI_UNDEFINED : 0;
    return check_group(group);
}

int solo_Group_incl(MPI_Group group, int count, const int ranks[], MPI_Group *made) {
    (void)ranks;
    int error = check_group(group);
    if (error) return error;
    if (count != 0 && group == MPI_GROUP_EMPTY) return no_such_rank();
    *made = count ? placeholder() : MPI_GROUP_EMPTY;
    return MPI_SUCCESS;
}

int solo_Group_range_incl(MPI_Group group, int count, int ranges[][3], MPI_Group *made) {
    (void)ranges;
    return solo_Group_incl(group, count, NULL, made);
}

int solo_Group_union(MPI_Group one, MPI_Group other, MPI_Group *made) {
    *made = MPI_GROUP_EMPTY;
    return check_pair(one, other);
}

int solo_Group_compare(MPI_Group one, MPI_Group other, int *result) {
    *result = MPI_IDENT;
    return check_pair(one, other);
}

int solo_Group_translate_ranks(MPI_Group one, int count, const int ranks[], MPI_Group other,
                               int translated[]) {
    int error = check_pair(one, other);
    for (int i = 0; i < count && !error; i++)
        if ((translated[i] = ranks[i]) != MPI_PROC_NULL) error = no_such_rank();
    return error;
}

int solo_Group_free(MPI_Group *group) {
    int error = check_group(group ? *group : MPI_GROUP_NULL);
    if (error) return error;
    gs_map_remove(&placeholders, GS_KEY(*group));
    *group = MPI_GROUP_NULL;
    return MPI_SUCCESS;
}
