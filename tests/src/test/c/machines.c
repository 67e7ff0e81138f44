/* Sums 0, 1, 2, ... in steps, with whatever machines have joined. Each argument says what happens
 * after the next one has done some steps: "go" on until it is gone, "hold" until it is lost, or
 * "end" the job. */
#include <gridspan.h>
#include <inttypes.h>
#include <time.h>

#include "assertions.h"

enum { TERMS = 1000, STEPS_TOGETHER = 5, WORDS = 40000, RING_TAG = 1, NEVER_TAG };
enum { WORK, HOLD, END };

static MPI_Comm comm;
static gridspan_members members;
static int rank, size, is_machine, errors;

static int failed(int code) {
    if (code) CHECK_CLASS(code, GRIDSPAN_ERR_LOST);
    errors += code != 0;
    return code;
}

static int64_t word(int64_t step, int sender, int index) {
    return (step << 40) + ((int64_t)members.ids[sender] << 20) + index;
}

/* Neighbours are fixed ranks, a machine's own, or one of each. Small and large messages take turns.
 */
static int pass_around(int64_t step) {
    static int64_t out[WORDS], in[WORDS];
    int count = step % 2 ? WORDS : 3, from = (rank + size - 1) % size;
    for (int i = 0; i < count; i++) out[i] = word(step, rank, i);
    if (failed(MPI_Sendrecv(out, count, MPI_INT64_T, (rank + 1) % size, RING_TAG, in, count,
                            MPI_INT64_T, from, RING_TAG, comm, MPI_STATUS_IGNORE)))
        return 1;
    for (int i = 0; i < count; i++) CHECK_EQ(in[i], word(step, from, i));
    return 0;
}

/* A machine's ranks are admitted together and in their order, or this would hang or fail. */
static void check_own_world(void) {
    int first = rank - rank_in(MPI_COMM_WORLD), least, ranks = size_of(MPI_COMM_WORLD);
    CHECK_EQ(MPI_Allreduce(&rank, &least, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD), MPI_SUCCESS);
    CHECK_EQ(least, first);
    CHECK(first >= members.fixed && first + ranks <= size);
    CHECK_EQ(members.ids[first + ranks - 1], members.ids[first] + ranks - 1);
}

static void greet(void) {
    char version[MPI_MAX_LIBRARY_VERSION_STRING];
    int length, ranks, one = 1;
    MPI_Get_library_version(version, &length);
    MPI_Allreduce(&one, &ranks, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (rank_in(MPI_COMM_WORLD) == 0)
        printf("%s: %d ranks of %.5s\n", is_machine ? "machine" : "fixed", ranks, version);
}

/* Nothing is ever sent, so only a loss ends this. */
static void hold(void) {
    if (rank == 0) printf("holding with %d\n", size);
    for (int other = members.fixed; other < size; other++)
        if (other != rank)
            CHECK(failed(MPI_Recv(NULL, 0, MPI_INT, other, NEVER_TAG, comm, MPI_STATUS_IGNORE)));
}

static int64_t next_deed(char ***script, int together) {
    if (together != STEPS_TOGETHER) return WORK;
    const char *said = *++*script;
    printf("worked with %d, then %s\n", members.portable, said);
    return !strcmp(said, "hold") ? HOLD : !strcmp(said, "end") ? END : WORK;
}

static void say_goodbye(int steps) {
    if (rank_in(MPI_COMM_WORLD) != 0) return;
    printf("machine %s after %s steps\n", comm == MPI_COMM_NULL ? "leaves" : "ends",
           steps ? "some" : "no");
    FILE *note = fopen("note.txt", "w");
    CHECK(note && fputs("was here", note) >= 0 && !fclose(note));
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    setvbuf(stdout, NULL, _IOLBF, 0);
    is_machine = getenv("GRIDSPAN_MACHINE") != NULL;
    greet();
    comm = MPI_COMM_WORLD;
    int64_t step = 0, total = 0;
    int together = 0, steps_here = 0;
    while (!gridspan_update(&comm, &members) && comm != MPI_COMM_NULL) {
        rank = rank_in(comm), size = size_of(comm);
        if (is_machine) check_own_world();
        if (rank == 0 && members.left)
            printf("%d left after %s\n", members.left, errors ? "a loss" : "no error");
        if (rank == 0 && members.joined) printf("%d joined\n", members.joined);
        if (members.joined || members.left) together = errors = 0;
        together += members.joined || together;
        int64_t order[] = {step, rank == 0 ? next_deed(&argv, together) : WORK}, part = 0, sum;
        if (failed(MPI_Bcast(order, 2, MPI_INT64_T, 0, comm))) continue;
        step = order[0];
        if (order[1] == END) break;
        if (order[1] == HOLD) {
            hold();
            continue;
        }
        for (int i = rank; i < TERMS; i += size) part += step * TERMS + i;
        if (pass_around(step) || failed(MPI_Allreduce(&part, &sum, 1, MPI_INT64_T, MPI_SUM, comm)))
            continue;
        total += sum, step++, steps_here++;
        nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
    }
    if (is_machine) say_goodbye(steps_here);
    if (!is_machine && rank == 0)
        printf("%" PRId64 " terms make %" PRId64 "\n", step * TERMS, total);
    return MPI_Finalize();
}
