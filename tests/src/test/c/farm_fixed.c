/* gridspan.h where there are only fixed members. */
#include <gridspan.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define REQUIRE(condition) require(condition, #condition, __LINE__)

enum { MANY = 50000, LARGE = 300000 };

static int rank, size;
static unsigned char seen[MANY];

static void require(int holds, const char *text, int line) {
    if (holds) return;
    fprintf(stderr, "rank %d, line %d: %s\n", rank, line, text);
    MPI_Abort(MPI_COMM_WORLD, 1);
}

typedef struct {
    int twice, rank;
} doubled;

/* The last rank sleeps over a negative task, so that another has to do it. */
static void twice(const void *task, void *result, void *context) {
    doubled *out = result;
    int number = *(const int *)task;
    REQUIRE(context == seen && out->twice == 0 && out->rank == 0);
    if (number < 0 && rank == size - 1) sleep(1);
    *out = (doubled){2 * number, rank};
}

static void note(int index, const void *result, int id, void *context) {
    REQUIRE(context == seen && seen[index]++ == 0);
    REQUIRE(((const doubled *)result)->rank == id && (id == 0) == (size == 1));
}

static void run(gridspan_farm *farm, int count, int first) {
    static int tasks[MANY];
    static doubled results[MANY];
    memset(seen, 0, sizeof seen);
    for (int i = 0; i < count; i++) tasks[i] = first + i;
    gridspan_farm_run(farm, count, tasks, results, note);
    for (int i = 0; i < count; i++) REQUIRE(seen[i] && results[i].twice == 2 * tasks[i]);
}

static void small_tasks(MPI_Comm *comm) {
    gridspan_farm_setup setup = {
        .task_size = sizeof(int), .result_size = sizeof(doubled), .work = twice, .context = seen};
    gridspan_farm *farm = gridspan_farm_open(comm, &setup);
    REQUIRE((farm != NULL) == (rank == 0));
    if (!farm) return;
    long long tasks = 0;
    /* First, while every worker is sure to be idle and to get one. */
    if (size > 2) {
        run(farm, size - 1, -size);
        tasks += size - 1;
        REQUIRE(gridspan_farm_count(farm).reassigned > 0);
    }
    for (int count = 0; count <= MANY; tasks += count, count = 7 * count + 1)
        run(farm, count, count);
    gridspan_farm_counts counts = gridspan_farm_count(farm);
    REQUIRE(counts.tasks == tasks && counts.ids == size && counts.checked + counts.wrong == 0);
    for (int id = 0; id < size; id++) {
        gridspan_farm_share share = gridspan_farm_share_of(farm, id);
        REQUIRE(!share.portable && !share.wrong && (share.speed > 0 || share.tasks == 0));
        tasks -= share.tasks;
    }
    REQUIRE(tasks == 0 && gridspan_farm_share_of(farm, size).tasks == 0);
    gridspan_farm_close(farm);
}

static void invert(const void *task, void *result, void *context) {
    (void)context;
    for (int i = 0; i < LARGE; i++) ((char *)result)[i] = (char)~((const char *)task)[i];
}

static void large_tasks(MPI_Comm *comm, size_t task_size) {
    static char tasks[12][LARGE], results[12][LARGE];
    gridspan_farm_setup setup = {.task_size = task_size, .result_size = LARGE, .work = invert};
    gridspan_farm *farm = gridspan_farm_open(comm, &setup);
    if (!farm) return;
    for (int i = 0; i < 12 * LARGE; i++) tasks[i / LARGE][i % LARGE] = (char)rand();
    gridspan_farm_run(farm, 12, tasks, results, NULL);
    for (int i = 0; i < 12 * LARGE; i++)
        REQUIRE(results[i / LARGE][i % LARGE] == (char)~tasks[i / LARGE][i % LARGE]);
    gridspan_farm_close(farm);
}

static void update_changes_nothing(MPI_Comm *comm) {
    gridspan_members members;
    REQUIRE(gridspan_update(comm, NULL) == MPI_SUCCESS);
    REQUIRE(gridspan_update(comm, &members) == MPI_SUCCESS && *comm == MPI_COMM_WORLD);
    REQUIRE(members.fixed == size && members.portable + members.joined + members.left == 0);
    for (int i = 0; i < size; i++) REQUIRE(members.ids[i] == i);
    int lost = GRIDSPAN_ERR_LOST;
    REQUIRE(lost > MPI_ERR_LASTCODE && lost == GRIDSPAN_ERR_LOST);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm comm = MPI_COMM_WORLD;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    if (argc > 1) large_tasks(&comm, strcmp(argv[1], "uneven") == 0 ? LARGE + rank : 0);
    update_changes_nothing(&comm);
    small_tasks(&comm);
    large_tasks(&comm, LARGE);
    update_changes_nothing(&comm);

    int leftover, sum;
    MPI_Barrier(comm);
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &leftover, MPI_STATUS_IGNORE);
    MPI_Allreduce(&leftover, &sum, 1, MPI_INT, MPI_SUM, comm);
    REQUIRE(sum == 0);
    if (rank == 0) printf("farm_fixed: ok on %d ranks\n", size);
    return MPI_Finalize();
}
