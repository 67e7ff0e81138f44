#include "record/comms.h"

#include <string.h>

#include "record/tables.h"

enum { WORLD = 1, SELF };

static gs_map comms;
static uint64_t last_number;
static gs_known_comm world; /* set before the program can have a second thread in MPI */

bool gs_comm_look_up(MPI_Comm handle, gs_known_comm *comm) {
    if (handle == MPI_COMM_WORLD) return (*comm = world).number != 0;
    gs_tables_lock();
    const gs_known_comm *found = gs_map_get(&comms, GS_KEY(handle));
    if (found) *comm = *found;
    gs_tables_unlock();
    return found != NULL;
}

static void remember(MPI_Comm handle, gs_known_comm comm) {
    gs_known_comm *kept = gs_zeroed(1, sizeof *kept);
    *kept = comm;
    free(gs_map_remove(&comms, GS_KEY(handle)));
    gs_map_put(&comms, GS_KEY(handle), kept);
}

/* Records are in the order of the numbers, which they therefore leave out. */
static void add(MPI_Comm handle, gs_known_comm comm, const gs_record *record) {
    gs_tables_lock();
    comm.number = ++last_number;
    gs_note(record);
    remember(handle, comm);
    gs_tables_unlock();
}

void gs_note_world(void) {
    char library[MPI_MAX_LIBRARY_VERSION_STRING] = "";
    native.Get_library_version(library, &(int){0});
    library[strcspn(library, ",\n")] = '\0';
    native.Comm_rank(MPI_COMM_WORLD, &world.rank);
    native.Comm_size(MPI_COMM_WORLD, &world.size);
    world.number = WORLD;
    gs_tables_lock();
    remember(MPI_COMM_SELF, (gs_known_comm){.number = last_number = SELF, .size = 1});
    gs_tables_unlock();
    GS_NOTE(GS_RANK, gs_clock_now(), GS_FIELDS((uint64_t)world.rank), .text = library);
}

/* Gives each member's rank in the world plus 1, or 0 if it has none, and frees the group. */
static void list_members(MPI_Group group, int size, int *members) {
    MPI_Group everyone;
    int *ranks = gs_zeroed((size_t)size, sizeof *ranks);
    for (int i = 0; i < size; i++) ranks[i] = i;
    native.Comm_group(MPI_COMM_WORLD, &everyone);
    native.Group_translate_ranks(group, size, ranks, everyone, members);
    for (int i = 0; i < size; i++) members[i] = members[i] == MPI_UNDEFINED ? 0 : members[i] + 1;
    native.Group_free(&everyone);
    native.Group_free(&group);
    free(ranks);
}

void gs_note_comm(MPI_Comm made, MPI_Comm parent, int tag) {
    if (made == MPI_COMM_NULL || !world.number) return;
    gs_known_comm comm = {0}, from = {0};
    gs_comm_look_up(parent, &from);
    int is_inter;
    native.Comm_rank(made, &comm.rank);
    native.Comm_size(made, &comm.size);
    native.Comm_test_inter(made, &is_inter);
    if (is_inter) native.Comm_remote_size(made, &comm.remote_size);

    size_t count = (size_t)comm.size + (size_t)comm.remote_size;
    int *members = gs_zeroed(count, sizeof *members);
    MPI_Group group;
    native.Comm_group(made, &group);
    list_members(group, comm.size, members);
    if (is_inter) {
        native.Comm_remote_group(made, &group);
        list_members(group, comm.remote_size, members + comm.size);
    }
    add(made, comm,
        &(gs_record){.kind = GS_COMM,
                     .time = gs_clock_now(),
                     GS_FIELDS(from.number, (unsigned)tag, (uint64_t)comm.remote_size),
                     .numbers = members,
                     .length = count});
    free(members);
}

void gs_note_comm_copy(MPI_Comm made, MPI_Comm parent) {
    gs_known_comm comm;
    if (made == MPI_COMM_NULL || !gs_comm_look_up(parent, &comm)) return;
    add(made, comm,
        &(gs_record){
            .kind = GS_COMM, .time = gs_clock_now(), GS_FIELDS(comm.number, 0, 0), .text = ""});
}

void gs_note_comm_name(MPI_Comm handle, const char *name) {
    gs_known_comm comm;
    if (gs_comm_look_up(handle, &comm))
        GS_NOTE(GS_COMM_NAME, gs_clock_now(), GS_FIELDS(comm.number), .text = name);
}

uint64_t gs_comm_freeing(const MPI_Comm *handle, MPI_Comm *freed) {
    gs_known_comm comm = {0};
    gs_comm_look_up(*freed = handle ? *handle : MPI_COMM_NULL, &comm);
    return comm.number;
}

void gs_comm_freed(MPI_Comm freed, uint64_t number) {
    gs_tables_lock();
    /* Another thread may have been given the handle meanwhile. */
    const gs_known_comm *comm = gs_map_get(&comms, GS_KEY(freed));
    if (comm && comm->number == number) free(gs_map_remove(&comms, GS_KEY(freed)));
    gs_tables_unlock();
}
