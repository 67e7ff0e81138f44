#include "comm/group.h"

#include <string.h>

#include "api/handwritten.h"
#include "base/errors.h"
#include "base/grid.h"
#include "base/map.h"

static gs_map spanning;

bool gs_endpoints_span(const int *endpoints, int size) {
    /* A portable node has no MPI of its own to leave anything to. */
    if (GS_IS_PORTABLE && size > 0) return true;
    for (int i = 0; i < size; i++)
        if (!gs_is_local(endpoints[i])) return true;
    return false;
}

static gs_group *find(MPI_Group handle) { return gs_map_get(&spanning, GS_KEY(handle)); }

bool gs_group_spans(MPI_Group handle) { return find(handle) != NULL; }

int gs_group_read(MPI_Group handle, gs_group *group) {
    int error = gs_Group_size(handle, &group->size);
    if (error) return error;
    int *endpoints = group->endpoints = gs_zeroed((size_t)group->size, sizeof *endpoints);
    if (find(handle)) {
        memcpy(endpoints, find(handle)->endpoints, (size_t)group->size * sizeof *endpoints);
    } else if (group->size > 0) {
        int *ranks = gs_zeroed((size_t)group->size, sizeof *ranks);
        for (int i = 0; i < group->size; i++) ranks[i] = i;
        GS_MUST(native.Group_translate_ranks(handle, group->size, ranks, gs_grid.site_group,
                                             endpoints));
        for (int i = 0; i < group->size; i++) endpoints[i] += gs_grid.here.first;
        free(ranks);
    }
    return MPI_SUCCESS;
}

int gs_group_make(gs_group group, MPI_Group *handle) {
    if (gs_endpoints_span(group.endpoints, group.size)) {
        int error = native.Group_incl(gs_grid.site_group, 1, &(int){0}, handle);
        if (error) return free(group.endpoints), error;
        gs_group *kept = gs_alloc(sizeof *kept);
        *kept = group;
        gs_map_put(&spanning, GS_KEY(*handle), kept);
        return MPI_SUCCESS;
    }
    for (int i = 0; i < group.size; i++) group.endpoints[i] = gs_site_rank(group.endpoints[i]);
    int error = native.Group_incl(gs_grid.site_group, group.size, group.endpoints, handle);
    free(group.endpoints);
    return error;
}

gs_group gs_group_joined(gs_group first, gs_group second) {
    gs_group both = {gs_zeroed((size_t)(first.size + second.size), sizeof(int)), 0};
    for (int i = 0; i < first.size; i++) both.endpoints[both.size++] = first.endpoints[i];
    for (int i = 0; i < second.size; i++) both.endpoints[both.size++] = second.endpoints[i];
    return both;
}

int *gs_group_index(gs_group group) {
    int *ranks = gs_zeroed((size_t)gs_grid.endpoints, sizeof *ranks);
    for (int endpoint = 0; endpoint < gs_grid.endpoints; endpoint++)
        ranks[endpoint] = MPI_UNDEFINED;
    for (int rank = 0; rank < group.size; rank++) ranks[group.endpoints[rank]] = rank;
    return ranks;
}

int gs_group_rank_of(gs_group group, int endpoint) {
    for (int rank = 0; rank < group.size; rank++)
        if (group.endpoints[rank] == endpoint) return rank;
    return MPI_UNDEFINED;
}

int gs_group_likeness(gs_group one, gs_group other) {
    if (one.size != other.size) return MPI_UNEQUAL;
    int *ranks = gs_group_index(other), likeness = MPI_IDENT;
    for (int rank = 0; rank < one.size && likeness != MPI_UNEQUAL; rank++) {
        int there = ranks[one.endpoints[rank]];
        if (there != rank) likeness = there == MPI_UNDEFINED ? MPI_UNEQUAL : MPI_SIMILAR;
    }
    free(ranks);
    return likeness;
}

int gs_Group_size(MPI_Group handle, int *size) {
    int error = native.Group_size(handle, size);
    if (!error && find(handle)) *size = find(handle)->size;
    return error;
}

int gs_Group_rank(MPI_Group handle, int *rank) {
    int error = native.Group_rank(handle, rank);
    if (!error && find(handle)) *rank = gs_group_rank_of(*find(handle), gs_grid.endpoint);
    return error;
}

int gs_Group_free(MPI_Group *handle) {
    gs_group *group = handle ? gs_map_remove(&spanning, GS_KEY(*handle)) : NULL;
    if (group) free(group->endpoints);
    free(group);
    return native.Group_free(handle);
}
