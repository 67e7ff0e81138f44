#include "base/grid.h"

gs_grid_state gs_grid;
GS_THREAD_LOCAL bool gs_sealed;

int gs_site_of(int endpoint) {
    if (gs_is_guest(endpoint)) return gs_grid.site_count;
    int low = 0, high = gs_grid.site_count - 1;
    while (low < high) {
        int middle = (low + high + 1) / 2;
        if (gs_grid.sites[middle].first <= endpoint)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

int gs_world_rank_of(int endpoint) {
    if (endpoint < 0 || endpoint >= gs_grid.fixed) return endpoint;
    if (gs_grid.separate) return endpoint - gs_grid.sites[gs_site_of(endpoint)].first;
    for (int rank = 0; gs_grid.placed && rank < gs_grid.fixed; rank++)
        if (gs_grid.placed[rank] == endpoint) return rank;
    return endpoint;
}
