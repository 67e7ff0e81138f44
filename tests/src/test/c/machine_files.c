/* A machine that has joined tries the file calls that would need another site, and stays. */
#include <gridspan.h>
#include <unistd.h>

#include "assertions.h"

static void try_files(void) {
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    CHECK_CLASS(MPI_Conn_getfile("field", "local", NULL, MPI_COMM_SELF),
                MPI_ERR_UNSUPPORTED_OPERATION);
    FILE *own = fopen("own", "w");
    CHECK(own && !fclose(own));
    MPI_Info info;
    MPI_File file;
    MPI_Info_create(&info);
    MPI_Info_set(info, "gridspan_home", "a");
    CHECK_CLASS(MPI_File_open(MPI_COMM_SELF, "own", MPI_MODE_RDONLY, info, &file),
                MPI_ERR_UNSUPPORTED_OPERATION);
    CHECK_CLASS(MPI_File_delete("own", info), MPI_ERR_UNSUPPORTED_OPERATION);
    MPI_Info_free(&info);
    CHECK_EQ(MPI_File_delete("own", MPI_INFO_NULL), MPI_SUCCESS);
    CHECK(access("own", F_OK));
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm comm = MPI_COMM_WORLD;
    gridspan_members members;
    while (!gridspan_update(&comm, &members) && !members.portable) usleep(20000);
    if (getenv("GRIDSPAN_MACHINE")) try_files();
    CHECK_EQ(MPI_Barrier(comm), MPI_SUCCESS);
    if (rank_in(comm) == 0) printf("the machine has stayed\n");
    return MPI_Finalize();
}
