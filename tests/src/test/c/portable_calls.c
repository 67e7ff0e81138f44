/* portable_calls GUESTS SEED STEPS WORD: waits for so many portable ranks, checks with them what
 * differs between the two kinds of rank, and then runs the random test on all. */
#include <gridspan.h>
#include <limits.h>
#include <stddef.h>
#include <unistd.h>

#define RANDOM_LOOSE
#include "random.c"

static MPI_Comm all;
static int own_rank, all_ranks, is_guest;

/* It has 32 bytes on a portable rank, and 40 at a site. */
typedef struct {
    char letter;
    long range[2];
    double real;
    unsigned long count;
} sample;

static sample sample_of(int rank, int index) {
    return (sample){(char)('a' + rank),
                    {INT_MIN + rank, INT_MAX - index},
                    rank / 8.0 + index,
                    UINT_MAX - (unsigned)rank};
}

static void check_sample(sample found, sample wanted) {
    CHECK(found.letter == wanted.letter && found.real == wanted.real);
    CHECK(found.range[0] == wanted.range[0] && found.range[1] == wanted.range[1]);
    CHECK(found.count == wanted.count);
}

/* Round the ring, each kind of rank sends to each. The message is too long to go at once. */
static void structures_with_longs(void) {
    enum { COUNT = 20000 };
    MPI_Aint places[] = {offsetof(sample, letter), offsetof(sample, range), offsetof(sample, real),
                         offsetof(sample, count)};
    MPI_Datatype parts[] = {MPI_CHAR, MPI_LONG, MPI_DOUBLE, MPI_UNSIGNED_LONG}, type, every_other;
    MPI_Type_create_struct(4, (int[]){1, 2, 1, 1}, places, parts, &type);
    MPI_Type_vector(COUNT, 1, 2, type, &every_other);
    MPI_Type_commit(&type);
    MPI_Type_commit(&every_other);

    sample *sent = allocate(2 * COUNT * sizeof *sent), *received = allocate(COUNT * sizeof *sent);
    for (int i = 0; i < 2 * COUNT; i++) sent[i] = sample_of(own_rank, i);
    int left = (own_rank + all_ranks - 1) % all_ranks, right = (own_rank + 1) % all_ranks;
    MPI_Status status;
    MPI_Sendrecv(sent, 1, every_other, right, 1, received, COUNT, type, left, 1, all, &status);
    CHECK_EQ(count_of(&status, type), COUNT);
    for (int i = 0; i < COUNT; i++) check_sample(received[i], sample_of(left, 2 * i));

    MPI_Allgather(sent, 1, type, received, 1, type, all);
    for (int i = 0; i < all_ranks; i++) check_sample(received[i], sample_of(i, 0));
    free(sent);
    free(received);
}

static void reductions_of_longs(void) {
    long own = -1000 - own_rank, sum, prefix;
    MPI_Allreduce(&own, &sum, 1, MPI_LONG, MPI_SUM, all);
    CHECK_EQ(sum, -1000 * all_ranks - all_ranks * (all_ranks - 1) / 2);
    MPI_Scan(&own, &prefix, 1, MPI_LONG, MPI_SUM, all);
    CHECK_EQ(prefix, -1000 * (own_rank + 1) - own_rank * (own_rank + 1) / 2);
    struct {
        long value;
        int rank;
    } least[] = {{own, own_rank}, {-own, own_rank}};
    MPI_Allreduce(MPI_IN_PLACE, least, 2, MPI_LONG_INT, MPI_MINLOC, all);
    CHECK(least[0].value == -999 - all_ranks && least[0].rank == all_ranks - 1);
    CHECK(least[1].value == 1000 && least[1].rank == 0);
}

static void a_long_that_does_not_fit(void) {
    MPI_Comm lenient;
    MPI_Comm_dup(all, &lenient);
    MPI_Comm_set_errhandler(lenient, MPI_ERRORS_RETURN);
    long value = own_rank == 0 ? LONG_MAX : 0;
    int wanted = is_guest ? MPI_ERR_CONVERSION : MPI_SUCCESS;
    if (own_rank == 0)
        for (int to = 1; to < all_ranks; to++) MPI_Send(&value, 1, MPI_LONG, to, 0, lenient);
    else
        CHECK_CLASS(MPI_Recv(&value, 1, MPI_LONG, 0, 0, lenient, MPI_STATUS_IGNORE), wanted);
    CHECK_EQ(value, is_guest ? 0 : LONG_MAX);
    /* A collective that fails at a guest fails everywhere. */
    int class = error_class(MPI_Bcast(&value, 1, MPI_LONG, 0, lenient));
    CHECK(class == GRIDSPAN_ERR_LOST || (is_guest && class == MPI_ERR_CONVERSION));
    MPI_Comm_free(&lenient);
}

static void surroundings(const char *word) {
    double start = MPI_Wtime();
    usleep(20000);
    CHECK(MPI_Wtime() - start >= 0.02);

    FILE *file = fopen("data/numbers.txt", "r");
    CHECK(file);
    long long sum = 0;
    for (int number; fscanf(file, "%d", &number) == 1;) sum += number;
    fclose(file);
    if (!is_guest) return;
    CHECK(!fopen("data/numbers.txt", "w"));
    printf("guest at rank %d read %lld and got [%s]\n", own_rank, sum, word);
    fprintf(stderr, "guest at rank %d complains\n", own_rank);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    CHECK_EQ(argc, 5);
    gridspan_members members = {0};
    for (all = MPI_COMM_WORLD; members.portable < atoi(argv[1]); usleep(20000))
        CHECK_EQ(gridspan_update(&all, &members), MPI_SUCCESS);
    own_rank = rank_in(all);
    all_ranks = size_of(all);
    is_guest = own_rank >= members.fixed;
    structures_with_longs();
    reductions_of_longs();
    a_long_that_does_not_fit();
    surroundings(argv[4]);
    run_random(all, argv[2], atoi(argv[3]));
    return MPI_Finalize();
}
