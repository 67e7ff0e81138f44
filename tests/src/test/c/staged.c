/* staged FOLDER NAME FILES
 *
 * Numbers its lines until FOLDER/NAME.go exists, and then writes FILES results per rank. Each rank
 * tells the pipe FOLDER/ledger when it starts and ends, which shows what really ran, whatever the
 * portal believes. */
#include "assertions.h"

#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

static const char *folder, *name;
static int rank;

static void note(const char *event) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/ledger", folder);
    int ledger = open(path, O_WRONLY);
    CHECK(ledger >= 0 && dprintf(ledger, "%s rank %d %s\n", name, rank, event) > 0);
    close(ledger);
}

static int count_until_told(void) {
    char gate[PATH_MAX];
    snprintf(gate, sizeof gate, "%s/%s.go", folder, name);
    int lines = 0;
    for (int leave = 0; !leave; lines++) {
        printf("rank %d line %d\n", rank, lines);
        fprintf(stderr, "rank %d line %d\n", rank, lines);
        usleep(500 * 1000);
        leave = access(gate, F_OK) == 0;
        MPI_Allreduce(MPI_IN_PLACE, &leave, 1, MPI_INT, MPI_LOR, MPI_COMM_WORLD);
    }
    return lines;
}

static void write_results(int files, int lines) {
    for (int i = 0; i < files; i++) {
        char path[64];
        snprintf(path, sizeof path, "result-%d-%d", rank, i);
        FILE *file = fopen(path, "wx");
        CHECK(file && fprintf(file, "%s has %d lines", path, lines) > 0 && fclose(file) == 0);
    }
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    static char out[BUFSIZ], err[BUFSIZ];
    setvbuf(stdout, out, _IOLBF, sizeof out);
    setvbuf(stderr, err, _IOLBF, sizeof err);
    CHECK(argc == 4);
    folder = argv[1];
    name = argv[2];
    rank = rank_in(MPI_COMM_WORLD);
    note("starts");
    int lines = count_until_told();
    write_results(atoi(argv[3]), lines);
    if (rank == 0) {
        printf("staged: ok on %d ranks\n", size_of(MPI_COMM_WORLD));
    }
    MPI_Finalize();
    note("ends");
    return 0;
}
