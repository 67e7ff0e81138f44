#include "rma/hints.h"

#include "rma/errors.h"

enum { LONGEST_VALUE = 63, CACHE_LINE = 64 };

static const struct {
    const char *key, *initially;
} known[] = {{"no_locks", "false"},
             {"accumulate_ordering", "rar,raw,war,waw"},
             {"accumulate_ops", "same_op_no_op"},
             {"same_size", "false"},
             {"same_disp_unit", "false"}};

static bool read_hint(MPI_Info info, const char *key, char value[LONGEST_VALUE + 1]) {
    int found = 0;
    return info != MPI_INFO_NULL && !native.Info_get(info, key, LONGEST_VALUE, value, &found) &&
           found;
}

int gs_Win_set_info(gs_window *window, MPI_Info given) {
    char value[LONGEST_VALUE + 1];
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (read_hint(given, known[i].key, value) && value[0])
            GS_MUST(native.Info_set(window->hints, known[i].key, value));
    return MPI_SUCCESS;
}

int gs_Win_get_info(gs_window *window, MPI_Info *used) {
    if (!used) return gs_window_raise(window, MPI_ERR_ARG, "the result's address is null");
    return native.Info_dup(window->hints, used);
}

void gs_hints_start(gs_window *window, MPI_Info given) {
    GS_MUST(native.Info_create(&window->hints));
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        GS_MUST(native.Info_set(window->hints, known[i].key, known[i].initially));
    gs_Win_set_info(window, given);
}

size_t gs_hinted_alignment(MPI_Info given) {
    char value[LONGEST_VALUE + 1];
    size_t wanted =
        read_hint(given, "mpi_minimum_memory_alignment", value) ? strtoul(value, NULL, 10) : 0;
    return wanted > CACHE_LINE && (wanted & (wanted - 1)) == 0 ? wanted : CACHE_LINE;
}
