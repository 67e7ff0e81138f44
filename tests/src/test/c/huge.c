/* Messages over 2 GiB from the first rank to the last. Each of the two needs 2.3 GiB of memory, and
 * as much again if the MPI packs a whole message at once. */
#include "assertions.h"

enum { BLOCK = 64 * KIB, GAP = 64, BLOCKS = 33000 };
#define BYTES ((size_t)BLOCK * BLOCKS)

static void transfer(char *memory, int count, MPI_Datatype type, size_t stride, uint64_t key) {
    int rank = rank_in(MPI_COMM_WORLD), last = size_of(MPI_COMM_WORLD) - 1;
    if (rank == 0) {
        for (size_t block = 0; block < BLOCKS; block++) {
            fill(memory + block * stride, BLOCK, key + block);
        }
        MPI_Send(memory, count, type, last, 0, MPI_COMM_WORLD);
    } else if (rank == last) {
        MPI_Status status;
        MPI_Count elements;
        MPI_Probe(0, 0, MPI_COMM_WORLD, &status);
        CHECK_EQ(count_of(&status, MPI_UINT64_T), (long long)BYTES / 8);
        MPI_Recv(memory, count, type, 0, 0, MPI_COMM_WORLD, &status);
        MPI_Get_elements_x(&status, type, &elements);
        CHECK(count_of(&status, type) == count && elements == (MPI_Count)BYTES / 8);
        for (size_t block = 0; block < BLOCKS; block++) {
            CHECK(is_filled(memory + block * stride, BLOCK, key + block));
        }
    }
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    char *memory = allocate((size_t)(BLOCK + GAP) * BLOCKS);
    strcpy(activity, "the contiguous message");
    transfer(memory, (int)(BYTES / 8), MPI_UINT64_T, BLOCK, 0);

    /* One item holds it all, so it cannot be cut between items. */
    strcpy(activity, "the strided message");
    MPI_Datatype strided;
    MPI_Type_vector(BLOCKS, BLOCK / 8, (BLOCK + GAP) / 8, MPI_UINT64_T, &strided);
    MPI_Type_commit(&strided);
    transfer(memory, 1, strided, BLOCK + GAP, BLOCKS);
    MPI_Type_free(&strided);

    /* An MPI with large counts gives more elements than an int holds, and another takes words. */
    strcpy(activity, "the broadcast");
    int is_root = rank_in(MPI_COMM_WORLD) == size_of(MPI_COMM_WORLD) - 1;
    if (is_root) {
        fill(memory, BYTES, 1);
    }
#if MPI_VERSION >= 4
    MPI_Bcast_c(memory, (MPI_Count)BYTES, MPI_BYTE, size_of(MPI_COMM_WORLD) - 1, MPI_COMM_WORLD);
#else
    MPI_Type_contiguous(8, MPI_BYTE, &strided);
    MPI_Type_commit(&strided);
    MPI_Bcast(memory, (int)(BYTES / 8), strided, size_of(MPI_COMM_WORLD) - 1, MPI_COMM_WORLD);
    MPI_Type_free(&strided);
#endif
    CHECK(is_filled(memory, BYTES, 1));
    free(memory);

    MPI_Barrier(MPI_COMM_WORLD);
    if (rank_in(MPI_COMM_WORLD) == 0) {
        printf("huge: ok on %d ranks\n", size_of(MPI_COMM_WORLD));
    }
    return MPI_Finalize();
}
