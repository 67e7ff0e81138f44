/* A farm whose answer depends on its argument, on the input salt.txt and on every task's result.
 * Its tasks are slow for as long as there is a file "hold", so a test decides when it ends. */
#include <gridspan.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { TASKS = 100000, HELD_MICROSECONDS = 20000 };

static uint64_t key;
static gridspan_farm *farm;

static uint64_t mix(uint64_t value) { return (value ^ value >> 29) * 0x9e3779b97f4a7c15u + 1; }

static void work(const void *task, void *result, void *context) {
    (void)context;
    if (access("hold", F_OK) == 0) usleep(HELD_MICROSECONDS);
    *(uint64_t *)result = mix(*(const uint64_t *)task ^ key);
}

static void greet(int index, const void *result, int id, void *context) {
    (void)index, (void)result, (void)context;
    if (gridspan_farm_share_of(farm, id).tasks == 1) printf("first result from %d\n", id);
}

static void lead(void) {
    static uint64_t tasks[TASKS], results[TASKS];
    uint64_t answer = 0;
    for (int i = 0; i < TASKS; i++) tasks[i] = (uint64_t)i;
    gridspan_farm_run(farm, TASKS, tasks, results, greet);
    for (int i = 0; i < TASKS; i++) answer = mix(answer ^ results[i]);
    printf("answer %016" PRIx64 "\n", answer);
    gridspan_farm_close(farm);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    setvbuf(stdout, NULL, _IOLBF, 0);
    FILE *salt = fopen("salt.txt", "r");
    if (argc != 2 || !salt || fscanf(salt, "%" SCNu64, &key) != 1) MPI_Abort(MPI_COMM_WORLD, 2);
    key += strtoull(argv[1], NULL, 10);
    MPI_Comm comm = MPI_COMM_WORLD;
    gridspan_farm_setup setup = {
        .task_size = sizeof(uint64_t), .result_size = sizeof(uint64_t), .work = work};
    farm = gridspan_farm_open(&comm, &setup);
    if (farm) lead();
    return MPI_Finalize();
}
