/* farm_guests BATCH MILLISECONDS_PER_TASK [rogues]
 *
 * A farm that runs batches until the test removes the file "farming-JOB", and accounts for every
 * task. With "rogues", results are checked, and each guest acts in the way that its id selects. */
#include <gridspan.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "farm_protocol.h"

/* As in FarmGuestsTest. */
typedef enum {
    LIAR,
    TURNCOAT,
    SHORT,
    LONG,
    MISNUMBERED,
    REPEATED,
    NEGATIVE,
    EMPTY,
    UNASKED,
    STRAGGLER,
    HONEST
} conduct;

enum { TURNCOATS_GOOD_TASKS = 30 };

static conduct own = HONEST;
static double task_seconds;

static uint64_t scramble(uint64_t task) { return task * 0x9e3779b97f4a7c15u + 1; }

/* It sleeps, so that a few cores carry many ranks. No two liars agree. */
static void work(const void *task, void *result, void *context) {
    static long long done;
    (void)context;
    for (double end = MPI_Wtime() + task_seconds, left; (left = end - MPI_Wtime()) > 0;)
        gridspan_runtime()->doze(left);
    bool lies = own == LIAR || (own == TURNCOAT && ++done > TURNCOATS_GOOD_TASKS);
    *(uint64_t *)result = scramble(*(const uint64_t *)task) + (lies ? 1 + own : 0);
}

#ifdef GRIDSPAN_PORTABLE

static struct {
    farm_header header;
    uint64_t values[8192];
} message;

static void send_bytes(MPI_Comm comm, size_t bytes) {
    MPI_Send(&message, (int)bytes, MPI_BYTE, 0, FARM_ANSWER_TAG, comm);
}

static void answer_badly(MPI_Comm comm) {
    message.header.kind = FARM_ANSWER;
    for (int i = 0; i < message.header.count; i++) message.values[i] = scramble(message.values[i]);
    if (own == EMPTY) message.header.count = 0;
    size_t bytes = sizeof(farm_header) + (size_t)message.header.count * sizeof(uint64_t);
    if (own == MISNUMBERED) message.header.number++;
    if (own == NEGATIVE) message.header.count = -1;
    for (int i = 0; own == UNASKED && i < 5; i++) send_bytes(comm, 0);
    send_bytes(comm, own == SHORT ? 3 : own == LONG ? bytes + 1000 : bytes);
    if (own == REPEATED) send_bytes(comm, bytes);
}

/* Holds its first task until the batch is over, and then answers it, with a wrong number. */
static void straggle(MPI_Comm comm) {
    static MPI_Comm first_comm = MPI_COMM_NULL;
    static farm_header first;
    static uint64_t task;
    if (message.header.kind == FARM_TASKS && !first.kind) {
        first = message.header, task = message.values[0], first_comm = comm;
    } else if (message.header.kind == FARM_DROP && first_comm == comm) {
        message.header = first;
        message.header.kind = FARM_ANSWER;
        message.values[0] = scramble(task) + 1;
        send_bytes(comm, sizeof first + sizeof task);
        first_comm = MPI_COMM_NULL;
        printf("the batch ended without the straggler's task %llu\n", (unsigned long long)task);
        fflush(stdout);
    }
}

/* Once it is dismissed, it stays in the job without a word. */
static void misbehave(MPI_Comm comm) {
    do {
        MPI_Recv(&message, sizeof message, MPI_BYTE, 0, FARM_ORDER_TAG, comm, MPI_STATUS_IGNORE);
        if (message.header.kind == FARM_UPDATE)
            gridspan_runtime()->update_ahead(&comm, NULL);
        else if (own == STRAGGLER)
            straggle(comm);
        else if (message.header.kind == FARM_TASKS)
            answer_badly(comm);
    } while (message.header.kind != FARM_DISMISS && message.header.kind != FARM_CLOSE);
    for (;;) gridspan_runtime()->doze(1);
}

static void choose_conduct(MPI_Comm *comm) {
    gridspan_members members;
    int rank;
    gridspan_runtime()->update_ahead(comm, &members);
    MPI_Comm_rank(*comm, &rank);
    own = (conduct)(members.ids[rank] - members.fixed);
    if (own > TURNCOAT && own < HONEST) misbehave(*comm);
}

static void lead(gridspan_farm *farm, int batch) { (void)farm, (void)batch; }

#else

static void choose_conduct(MPI_Comm *comm) { (void)comm; }

static gridspan_farm *open_farm;
static uint64_t *tasks;
static int *seen;
static long long bad, from_guests;

static long long wall_clock_ms(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return now.tv_sec * 1000LL + now.tv_nsec / 1000000;
}

static void note(int index, const void *result, int id, void *context) {
    (void)context;
    seen[index]++;
    bad += *(const uint64_t *)result != scramble(tasks[index]);
    gridspan_farm_share share = gridspan_farm_share_of(open_farm, id);
    from_guests += share.portable;
    if (share.tasks == 1) printf("first result from %d at %lld\n", id, wall_clock_ms());
}

static void lead(gridspan_farm *farm, int batch) {
    open_farm = farm;
    tasks = calloc((size_t)batch, sizeof *tasks);
    seen = calloc((size_t)batch, sizeof *seen);
    setvbuf(stdout, NULL, _IOLBF, 0);
    char flag[64];
    snprintf(flag, sizeof flag, "farming-%s", getenv("GRIDSPAN_JOB"));
    fclose(fopen(flag, "w"));
    long long issued = 0, missing = 0, repeated = 0;
    while (access(flag, F_OK) == 0) {
        for (int i = 0; i < batch; i++) tasks[i] = (uint64_t)issued++, seen[i] = 0;
        gridspan_farm_run(farm, batch, tasks, NULL, note);
        for (int i = 0; i < batch; i++) missing += seen[i] == 0, repeated += seen[i] > 1;
        printf("batch ended at %lld\n", wall_clock_ms());
    }
    gridspan_farm_counts all = gridspan_farm_count(farm);
    for (int id = 0; id < all.ids; id++) {
        gridspan_farm_share share = gridspan_farm_share_of(farm, id);
        printf("tasks%d=%lld wrong%d=%d\n", id, share.tasks, id, share.wrong);
    }
    printf("issued=%lld accepted=%lld missing=%lld repeated=%lld bad=%lld guests=%lld "
           "reassigned=%lld duplicates=%lld checked=%lld wrong=%lld\n",
           issued, all.tasks, missing, repeated, bad, from_guests, all.reassigned, all.duplicates,
           all.checked, all.wrong);
}

#endif

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm comm = MPI_COMM_WORLD;
    task_seconds = atof(argv[2]) / 1000;
    bool rogues = argc > 3 && strcmp(argv[3], "rogues") == 0;
    if (rogues) choose_conduct(&comm);
    gridspan_farm_setup setup = {.task_size = sizeof(uint64_t),
                                 .result_size = sizeof(uint64_t),
                                 .work = work,
                                 .check_share = rogues};
    gridspan_farm *farm = gridspan_farm_open(&comm, &setup);
    if (farm) {
        lead(farm, atoi(argv[1]));
        gridspan_farm_close(farm);
    }
    return MPI_Finalize();
}
