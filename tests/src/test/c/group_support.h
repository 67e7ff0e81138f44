/* Makes and checks groups, by their members' ranks in the case's communicator. */
#ifndef GROUP_SUPPORT_H
#define GROUP_SUPPORT_H
#include "conformance.h"

static inline MPI_Group group_of(MPI_Comm of) {
    MPI_Group group;
    MPI_Comm_group(of, &group);
    return group;
}

static inline MPI_Group including(int count, const int *members) {
    MPI_Group whole = group_of(comm), part;
    MPI_Group_incl(whole, count, members, &part);
    MPI_Group_free(&whole);
    return part;
}

/* Also frees the group. */
static inline void check_group(MPI_Group group, int count, const int *members) {
    MPI_Group whole = group_of(comm);
    int found;
    MPI_Group_size(group, &found);
    CHECK_EQ(found, count);
    for (int i = 0; i < count; i++) {
        MPI_Group_translate_ranks(group, 1, &i, whole, &found);
        CHECK_EQ(found, members[i]);
    }
    MPI_Group_free(&whole);
    MPI_Group_free(&group);
    CHECK(group == MPI_GROUP_NULL);
}

#endif
