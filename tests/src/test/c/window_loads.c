/* Windows under loads that need a job of their own: window_loads SCENARIO
 *
 * Rank 0 and the last rank must be at different sites. */
#include "assertions.h"

#include <pthread.h>
#include <sys/resource.h>

enum { THREADS = 4, ROUNDS = 150 };

static int rank, size, far;
static MPI_Win window;
static long *cells;

static void open_window(MPI_Aint bytes) {
    cells = allocate((size_t)bytes);
    MPI_Win_create(cells, bytes, sizeof *cells, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
}

static long peak_mib(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss / KIB;
}

/* Each thread has a target of its own. */
static void *count_under_locks(void *argument) {
    int target = (int)(intptr_t)argument;
    for (int round = 0; round < ROUNDS; round++) {
        long value;
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, target, 0, window);
        MPI_Get(&value, 1, MPI_LONG, target, 0, 1, MPI_LONG, window);
        MPI_Win_flush(target, window);
        value++;
        MPI_Put(&value, 1, MPI_LONG, target, 0, 1, MPI_LONG, window);
        MPI_Win_unlock(target, window);
    }
    return NULL;
}

static void *count_atomically(void *argument) {
    long one = 1, last[THREADS] = {-1, -1, -1, -1};
    for (int round = 0; round < ROUNDS; round++) {
        int target = (round + (int)(intptr_t)argument) % THREADS;
        long seen = -1;
        MPI_Fetch_and_op(&one, &seen, MPI_LONG, target, 1, MPI_SUM, window);
        CHECK_EQ(round % 3 ? MPI_Win_flush(target, window) : MPI_Win_flush_all(window),
                 MPI_SUCCESS);
        CHECK(seen > last[target]);
        last[target] = seen;
    }
    return NULL;
}

static void in_threads(void *(*work)(void *)) {
    pthread_t running[THREADS];
    for (intptr_t i = 0; i < THREADS; i++)
        CHECK_EQ(pthread_create(&running[i], NULL, work, (void *)i), 0);
    for (int i = 0; i < THREADS; i++) pthread_join(running[i], NULL);
    MPI_Barrier(MPI_COMM_WORLD);
}

static void threads(void) {
    CHECK_EQ(size, THREADS);
    open_window(2 * sizeof *cells);
    in_threads(count_under_locks);
    MPI_Win_lock_all(0, window);
    in_threads(count_atomically);
    CHECK_EQ(cells[0], size * ROUNDS);
    CHECK_EQ(cells[1], size * ROUNDS);
    MPI_Win_unlock_all(window);
}

/* For the test that counts messages: many idle epochs, then many small puts with one irregular
 * type.
 */
static void thrift(void) {
    enum { EPOCHS = 1000, PUTS = 1000, BLOCKS = 16 };
    static long values[BLOCKS];
    int places[BLOCKS];
    MPI_Datatype scattered;
    for (int i = 0; i < BLOCKS; i++) values[i] = places[i] = i * i;
    MPI_Type_create_indexed_block(BLOCKS, 1, places, MPI_LONG, &scattered);
    MPI_Type_commit(&scattered);
    open_window(PUTS * BLOCKS * BLOCKS * sizeof *cells);
    for (int i = 0; i < EPOCHS; i++) {
        MPI_Win_fence(MPI_MODE_NOPRECEDE | MPI_MODE_NOSUCCEED, window);
        MPI_Win_lock_all(0, window);
        MPI_Win_flush_all(window);
        MPI_Win_unlock_all(window);
    }
    if (rank == 0) {
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, far, 0, window);
        for (int i = 0; i < PUTS; i++) {
            MPI_Put(values, BLOCKS, MPI_LONG, far, i * BLOCKS * BLOCKS, 1, scattered, window);
            MPI_Win_flush_local(far, window);
        }
        MPI_Win_unlock(far, window);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    CHECK(rank != far || cells[(PUTS - 1) * BLOCKS * BLOCKS + 9] == 9);
    MPI_Type_free(&scattered);
}

/* The target keeps its own lock for a while, and makes progress all the time. */
static void flood(void) {
    enum { OPERATIONS = 8000000, HELD_SECONDS = 2, MOST_MIB = 96 };
    long one = 1, before = peak_mib();
    open_window(sizeof *cells);
    if (rank == 0) MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
    MPI_Barrier(MPI_COMM_WORLD);
    for (double start = MPI_Wtime(); rank == 0 && MPI_Wtime() - start < HELD_SECONDS;)
        MPI_Win_sync(window);
    if (rank == 0) {
        CHECK_EQ(cells[0], 0);
    } else {
        MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, window);
        for (int i = 0; i < OPERATIONS; i++)
            MPI_Accumulate(&one, 1, MPI_LONG, 0, 0, 1, MPI_LONG, MPI_SUM, window);
    }
    MPI_Win_unlock(0, window);
    MPI_Barrier(MPI_COMM_WORLD);
    CHECK(rank != 0 || cells[0] == (long)OPERATIONS * (size - 1));
    CHECK(peak_mib() - before < MOST_MIB);
}

/* More than 2^31 values go out, are added to and come back, with no second copy at either end. */
static void huge(void) {
    enum { CHUNKS = 2049, MOST_MIB = CHUNKS + 256 };
    const size_t bytes = (size_t)CHUNKS * MIB;
    MPI_Datatype chunk;
    MPI_Type_contiguous(MIB, MPI_UINT8_T, &chunk);
    MPI_Type_commit(&chunk);
    char *data = rank == 0 ? filled(bytes, 1) : NULL;
    open_window(rank == far ? (MPI_Aint)bytes : 0);
    MPI_Win_fence(0, window);
#if MPI_VERSION >= 4
    if (data) MPI_Put_c(data, bytes, MPI_UINT8_T, far, 0, bytes, MPI_UINT8_T, window);
#else
    if (data) MPI_Put(data, CHUNKS, chunk, far, 0, CHUNKS, chunk, window);
#endif
    MPI_Win_fence(0, window);
    CHECK(rank != far || is_filled(cells, bytes, 1));
    MPI_Win_fence(0, window);
    if (data) MPI_Accumulate(data, CHUNKS, chunk, far, 0, CHUNKS, chunk, MPI_BXOR, window);
    MPI_Win_fence(0, window);
    if (data) MPI_Get(data, CHUNKS, chunk, far, 0, CHUNKS, chunk, window);
    MPI_Win_fence(0, window);
    CHECK(!data || (data[0] == 0 && memcmp(data, data + 1, bytes - 1) == 0));
    CHECK(peak_mib() < MOST_MIB);
    MPI_Type_free(&chunk);
}

/* Ends the job, under the default handler. */
static void overstep(void) {
    long value = 1;
    open_window(sizeof *cells);
    MPI_Win_fence(0, window);
    if (rank == 0) MPI_Put(&value, 1, MPI_LONG, far, 1, 1, MPI_LONG, window);
    MPI_Win_fence(0, window);
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*run)(void);
    } scenarios[] = {{"threads", threads},
                     {"thrift", thrift},
                     {"flood", flood},
                     {"huge", huge},
                     {"overstep", overstep}};
    int chosen = 0, provided;
    while (chosen < COUNT_OF(scenarios) && argc == 2 && strcmp(argv[1], scenarios[chosen].name))
        chosen++;
    int level = chosen == 0 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE;
    MPI_Init_thread(&argc, &argv, level, &provided);
    CHECK(argc == 2 && chosen < COUNT_OF(scenarios) && provided >= level);
    rank = rank_in(MPI_COMM_WORLD);
    size = size_of(MPI_COMM_WORLD);
    far = size - 1;
    scenarios[chosen].run();
    MPI_Win_free(&window);
    if (rank == 0) printf("%s: ok on %d ranks\n", argv[1], size);
    return MPI_Finalize();
}
