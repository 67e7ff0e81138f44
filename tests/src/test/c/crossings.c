/* Collectives cross the wide area once. No time is measured.
 *
 * A rank moves nothing while it is outside MPI. So sites take turns: each starts the collective,
 * does all that it can, and leaves MPI. The last site must then finish alone. It cannot if its
 * result needs an answer to what it sends, or something that an earlier site passes on from a later
 * one. Every site is the last in turn, after the others in both orders, so every such chain is
 * tried. */
#include "conformance.h"

enum {
    /* Counts of doubles for a rank. The second is too large for a bundle, and all its blocks make
     * several segments. Both are within a sender's credit. */
    SMALL = 3,
    LARGE = 20011,
    /* A round brings each message inside a site one step further, and no schedule has as many. */
    ROUNDS = 24,
    PATIENCE_SECONDS = 60,
    GAP = -1,
};

typedef struct {
    const char *name;
    void (*start)(MPI_Request *request);
    /* The value that is due at this place of the output, or GAP if none is. */
    double (*expected)(int place);
} collective;

static int site_count, my_site, count, root;
static double *input, *output;

static double given(int by, int place) { return 1 + by + MAX_RANKS * (double)place; }

static double sum_at(int place) { return size * given(0, place) + size * far / 2; }

static void work_inside_the_site(MPI_Request *request) {
    for (int round = 0; round < ROUNDS; round++) {
        is_complete(request);
        MPI_Barrier(site_comm);
    }
}

static void finish_alone(MPI_Request *request) {
    for (double start = MPI_Wtime(); !is_complete(request);) {
        int waits_for_a_second_crossing = MPI_Wtime() - start > PATIENCE_SECONDS;
        CHECK(!waits_for_a_second_crossing);
    }
    MPI_Barrier(site_comm);
}

static void take_turns(void (*start)(MPI_Request *), int last_site, int direction) {
    int turn = (direction * (my_site - last_site) + 2 * site_count - 1) % site_count;
    MPI_Request request;
    MPI_Barrier(comm);
    case_number++;
    /* Nobody may still be in that barrier when the first turn begins. */
    raise_signal(MAX_RANKS + rank);
    for (int other = 0; other < size; other++) await_signal(MAX_RANKS + other);
    if (turn > 0) await_signal(turn - 1);
    start(&request);
    (my_site == last_site ? finish_alone : work_inside_the_site)(&request);
    if (rank_in(site_comm) == 0) raise_signal(turn);
    await_signal(site_count - 1);
    CHECK_EQ(MPI_Wait(&request, NO_STATUS), MPI_SUCCESS);
}

static void number_the_sites(void) {
    site_count = 0;
    for (int other = 0; other < size; other++) {
        site_count += other == 0 || site_of[other] != site_of[other - 1];
        if (other == rank) my_site = site_count - 1;
    }
}

static void in_every_order(const char *name, void (*start)(MPI_Request *), void (*check)(void)) {
    number_the_sites();
    for (int last_site = 0; last_site < site_count; last_site++) {
        for (int direction = -1; direction <= 1; direction += 2) {
            snprintf(activity, sizeof activity, "%s of %d, root %d, last site %d, rank %d", name,
                     count, root, last_site, rank);
            take_turns(start, last_site, direction);
            check();
        }
    }
}

static const collective *current;

static void start_current(MPI_Request *request) {
    for (int i = 0; i < size * count; i++) input[i] = given(rank, i), output[i] = GAP;
    current->start(request);
}

static void check_current(void) {
    for (int i = 0; i < size * count; i++) CHECK(output[i] == current->expected(i));
}

static void try_each(const collective *collectives, int how_many) {
    const int counts[] = {SMALL, LARGE};
    for (int i = 0; i < COUNT_OF(counts); i++) {
        count = counts[i];
        input = allocate((size_t)(size * count) * sizeof(double));
        output = allocate((size_t)(size * count) * sizeof(double));
        for (current = collectives; current < collectives + how_many; current++)
            in_every_order(current->name, start_current, check_current);
        free(input);
        free(output);
    }
}

static void barrier(MPI_Request *request) { MPI_Ibarrier(comm, request); }

static double nothing(int place) { return (void)place, GAP; }

static void allreduce(MPI_Request *request) {
    MPI_Iallreduce(input, output, size * count, MPI_DOUBLE, MPI_SUM, comm, request);
}

static void reduce_scatter(MPI_Request *request) {
    MPI_Ireduce_scatter_block(input, output, count, MPI_DOUBLE, MPI_SUM, comm, request);
}

static double own_sums(int place) { return place < count ? sum_at(rank * count + place) : GAP; }

static void scan(MPI_Request *request) {
    MPI_Iscan(input, output, size * count, MPI_DOUBLE, MPI_MAX, comm, request);
}

static double own_input(int place) { return given(rank, place); }

static void allgather(MPI_Request *request) {
    MPI_Iallgather(input, count, MPI_DOUBLE, output, count, MPI_DOUBLE, comm, request);
}

static double first_blocks(int place) { return given(place / count, place % count); }

static void alltoall(MPI_Request *request) {
    MPI_Ialltoall(input, count, MPI_DOUBLE, output, count, MPI_DOUBLE, comm, request);
}

static double own_blocks(int place) { return given(place / count, rank * count + place % count); }

static void without_a_root(void) {
    static const collective all[] = {
        {"barrier", barrier, nothing},
        {"allreduce", allreduce, sum_at},
        {"reduce-scatter", reduce_scatter, own_sums},
        {"scan", scan, own_input},
        {"allgather", allgather, first_blocks},
        {"all-to-all", alltoall, own_blocks},
    };
    try_each(all, COUNT_OF(all));
}

static void bcast(MPI_Request *request) {
    if (rank == root) memcpy(output, input, (size_t)(size * count) * sizeof(double));
    MPI_Ibcast(output, size * count, MPI_DOUBLE, root, comm, request);
}

static double roots_input(int place) { return given(root, place); }

static void reduce(MPI_Request *request) {
    MPI_Ireduce(input, output, size * count, MPI_DOUBLE, MPI_SUM, root, comm, request);
}

static double sums_at_root(int place) { return rank == root ? sum_at(place) : GAP; }

static void gather(MPI_Request *request) {
    MPI_Igather(input, count, MPI_DOUBLE, output, count, MPI_DOUBLE, root, comm, request);
}

static double blocks_at_root(int place) { return rank == root ? first_blocks(place) : GAP; }

static void scatter(MPI_Request *request) {
    MPI_Iscatter(input, count, MPI_DOUBLE, output, count, MPI_DOUBLE, root, comm, request);
}

static double roots_block(int place) {
    return place < count ? given(root, rank * count + place) : GAP;
}

static void with_every_root(void) {
    static const collective all[] = {
        {"broadcast", bcast, roots_input},
        {"reduce", reduce, sums_at_root},
        {"gather", gather, blocks_at_root},
        {"scatter", scatter, roots_block},
    };
    /* The mirrored world has the other half of the roots. */
    for (root = 0; root < (size + 1) / 2; root++) try_each(all, COUNT_OF(all));
    root = 0;
}

static void least_of_ints(void *left, void *right, int *length, MPI_Datatype *type) {
    (void)type;
    for (int i = 0; i < *length; i++)
        if (((int *)left)[i] < ((int *)right)[i]) ((int *)right)[i] = ((int *)left)[i];
}

static MPI_Datatype reduced_type;
static MPI_Op reduction;

/* All ranks give zeros, which these operations keep. The reductions program checks other values. */
static const long double zeros[2];
static long double reduced[2];

static void start_reduction(MPI_Request *request) {
    memset(reduced, 1, sizeof reduced);
    MPI_Iallreduce(zeros, reduced, 1, reduced_type, reduction, comm, request);
}

static void check_reduction(void) { CHECK_EQ(*(char *)reduced, 0); }

#define TRY_REDUCTION(type, op)                                                                    \
    (reduced_type = type, reduction = op,                                                          \
     in_every_order(#op " on " #type, start_reduction, check_reduction))

static void operations_on_which_mpis_might_differ(void) {
    MPI_Op own;
    MPI_Datatype selected;
    MPI_Op_create(least_of_ints, 0, &own);
    MPI_Type_create_f90_real(12, MPI_UNDEFINED, &selected);
    count = 1;
    TRY_REDUCTION(MPI_DOUBLE_INT, MPI_MAXLOC);
    TRY_REDUCTION(MPI_2INT, MPI_MINLOC);
    TRY_REDUCTION(MPI_2DOUBLE_PRECISION, MPI_MINLOC);
    TRY_REDUCTION(MPI_SHORT, MPI_SUM);
    TRY_REDUCTION(MPI_UNSIGNED_CHAR, MPI_MAX);
    TRY_REDUCTION(MPI_UNSIGNED_LONG, MPI_MIN);
    TRY_REDUCTION(MPI_LONG_DOUBLE, MPI_SUM);
    TRY_REDUCTION(MPI_C_DOUBLE_COMPLEX, MPI_SUM);
    TRY_REDUCTION(MPI_C_DOUBLE_COMPLEX, MPI_PROD);
    TRY_REDUCTION(MPI_C_BOOL, MPI_LOR);
    TRY_REDUCTION(selected, MPI_SUM);
    TRY_REDUCTION(MPI_INT, own);
    MPI_Op_free(&own);
}

CONFORMANCE_MAIN("crossings", GRIDSPAN_CASE(without_a_root), GRIDSPAN_CASE(with_every_root),
                 GRIDSPAN_CASE(operations_on_which_mpis_might_differ))
