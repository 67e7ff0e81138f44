/* Windows of two separate worlds, one of which is killed: window_loss SITE
 *
 * Site a has two ranks. Site b has one, which dies with locks on rank 0 and on itself. */
#include "assertions.h"

#include <signal.h>

enum { VICTIM = 2, WRITTEN = 7, LARGE = 40 * MIB };

static MPI_Comm both;
static MPI_Win locked, posted;

static void check_lost(int code) {
    char text[MPI_MAX_ERROR_STRING];
    int length;
    CHECK(code != MPI_SUCCESS);
    MPI_Error_string(code, text, &length);
    CHECK(strstr(text, "GRIDSPAN_ERR_LOST"));
}

static void join_worlds(int serves) {
    char port[MPI_MAX_PORT_NAME] = "";
    MPI_Comm other;
    MPI_Info patient;
    MPI_Info_create(&patient);
    MPI_Info_set(patient, "timeout", "120");
    if (serves && rank_in(MPI_COMM_WORLD) == 0) {
        MPI_Open_port(MPI_INFO_NULL, port);
        MPI_Publish_name("windows", MPI_INFO_NULL, port);
    }
    if (!serves) MPI_Lookup_name("windows", patient, port);
    (serves ? MPI_Comm_accept : MPI_Comm_connect)(port, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &other);
    MPI_Comm_set_errhandler(other, MPI_ERRORS_RETURN);
    CHECK_CLASS(MPI_Win_create_dynamic(MPI_INFO_NULL, other, &locked), MPI_ERR_COMM);
    MPI_Intercomm_merge(other, !serves, &both);
    MPI_Info_free(&patient);
}

static void die_with_locks(void) {
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, locked);
    MPI_Put(&(char){WRITTEN}, 1, MPI_CHAR, 0, 0, 1, MPI_CHAR, locked);
    MPI_Win_flush(0, locked);
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, VICTIM, 0, locked);
    for (int to = 0; to < VICTIM; to++) MPI_Send(NULL, 0, MPI_INT, to, 0, both);
    MPI_Recv(NULL, 0, MPI_INT, 0, 0, both, MPI_STATUS_IGNORE);
    raise(SIGKILL);
}

static void wait_for_the_victim(void) {
    char *data = allocate(LARGE), fetched;
    MPI_Group all, victim;
    MPI_Request request;
    MPI_Comm_group(both, &all);
    MPI_Group_incl(all, 1, &(int){VICTIM}, &victim);
    MPI_Win_post(victim, 0, posted);
    MPI_Win_lock(MPI_LOCK_SHARED, VICTIM, 0, locked);
    MPI_Put(data, LARGE, MPI_CHAR, VICTIM, 0, LARGE, MPI_CHAR, locked);
    MPI_Rget(&fetched, 1, MPI_CHAR, VICTIM, LARGE, 1, MPI_CHAR, locked, &request);
    MPI_Send(NULL, 0, MPI_INT, VICTIM, 0, both);
    check_lost(MPI_Wait(&request, MPI_STATUS_IGNORE));
    check_lost(MPI_Win_unlock(VICTIM, locked));
    check_lost(MPI_Win_wait(posted));
    MPI_Win_start(victim, 0, posted);
    check_lost(MPI_Win_complete(posted));
}

static void inherit_the_lock(void) {
    char seen = 0;
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, locked);
    MPI_Get(&seen, 1, MPI_CHAR, 0, 0, 1, MPI_CHAR, locked);
    CHECK_EQ(MPI_Win_unlock(0, locked), MPI_SUCCESS);
    CHECK_EQ(seen, WRITTEN);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    CHECK(argc == 2);
    join_worlds(strcmp(argv[1], "a") == 0);
    int rank = rank_in(both), size = size_of(both);
    void *memory;
    CHECK_EQ(size, VICTIM + 1);
    CHECK_EQ(MPI_Win_allocate(LARGE + 1, 1, MPI_INFO_NULL, both, &memory, &locked), MPI_SUCCESS);
    CHECK_EQ(MPI_Win_create_dynamic(MPI_INFO_NULL, both, &posted), MPI_SUCCESS);
    MPI_Win_set_errhandler(locked, MPI_ERRORS_RETURN);
    MPI_Win_set_errhandler(posted, MPI_ERRORS_RETURN);
    if (rank == VICTIM) die_with_locks();
    CHECK_EQ(MPI_Recv(NULL, 0, MPI_INT, VICTIM, 0, both, MPI_STATUS_IGNORE), MPI_SUCCESS);
    (rank == 0 ? wait_for_the_victim : inherit_the_lock)();
    check_lost(MPI_Win_fence(0, locked));
    check_lost(MPI_Win_free(&locked));
    check_lost(MPI_Win_free(&posted));
    CHECK(locked == MPI_WIN_NULL && posted == MPI_WIN_NULL);
    if (rank == 0) printf("window_loss: ok on %d ranks\n", size);
    return MPI_Finalize();
}
