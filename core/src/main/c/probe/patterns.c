/* The ring, torus, bottleneck and transpose tests. A message is a square matrix of ints. */
#include "probe.h"

#include <math.h>
#include <stdlib.h>

#define MAX_LAPS 50
#define LARGEST_SIDE 512

static const int sides[] = {1, 16, 64, 256, LARGEST_SIDE};

typedef struct {
    const group *ranks;
    int previous, next;
    bool is_head;
    int side;
    int *matrix, *spare;
    MPI_Datatype transposed;
    MPI_Request *requests;
} course;

static void receive(const course *c, int *into, int source) {
    MPI_Recv(into, c->side * c->side, MPI_INT, source, 0, c->ranks->comm, MPI_STATUS_IGNORE);
}

static void send_plain(const course *c) {
    MPI_Send(c->matrix, c->side * c->side, MPI_INT, c->next, 0, c->ranks->comm);
}

static void send_by_datatype(const course *c) {
    MPI_Send(c->matrix, 1, c->transposed, c->next, 0, c->ranks->comm);
}

static void send_by_hand(const course *c) {
    for (int row = 0; row < c->side; row++)
        for (int column = 0; column < c->side; column++)
            c->spare[row * c->side + column] = c->matrix[column * c->side + row];
    MPI_Send(c->spare, c->side * c->side, MPI_INT, c->next, 0, c->ranks->comm);
}

static void pass_round(const course *c, void (*send)(const course *)) {
    if (c->is_head) send(c);
    receive(c, c->matrix, c->previous);
    if (!c->is_head) send(c);
}

static void ring_lap(void *c) { pass_round(c, send_plain); }

static void transpose_lap(void *c) { pass_round(c, send_by_datatype); }

static void transpose_by_hand_lap(void *c) { pass_round(c, send_by_hand); }

static void bottleneck_lap(void *context) {
    const course *c = context;
    int count = c->side * c->side, size = c->ranks->size;
    if (!c->is_head) {
        receive(c, c->matrix, 0);
        MPI_Send(c->matrix, count, MPI_INT, 0, 0, c->ranks->comm);
        return;
    }
    for (int rank = 1; rank < size; rank++)
        MPI_Isend(c->matrix, count, MPI_INT, rank, 0, c->ranks->comm, &c->requests[rank]);
    for (int rank = 1; rank < size; rank++) receive(c, c->spare, MPI_ANY_SOURCE);
    for (int rank = 1; rank < size; rank++) MPI_Wait(&c->requests[rank], MPI_STATUS_IGNORE);
}

/* Rings of `members` ranks that lie `stride` apart. */
typedef struct {
    const char *name;
    void (*lap)(void *);
    int members, stride;
} pattern;

static void set_side(course *c, int side) {
    MPI_Datatype column;
    c->side = side;
    MPI_Type_vector(side, 1, side, MPI_INT, &column);
    MPI_Type_create_hvector(side, 1, sizeof(int), column, &c->transposed);
    MPI_Type_commit(&c->transposed);
    MPI_Type_free(&column);
}

/* Goes through the sizes, until the next would end after the watch shows `until`. */
static void measure(course *c, const pattern *p, stopwatch *watch, double until) {
    int rank = c->ranks->rank, place = rank / p->stride % p->members;
    int head = rank - place * p->stride, count = sizeof sides / sizeof *sides;
    c->is_head = place == 0;
    c->next = head + (place + 1) % p->members * p->stride;
    c->previous = head + (place + p->members - 1) % p->members * p->stride;
    double slot = (until - watch->spent) / (4 * count), smallest = 0;
    for (int i = 0; i < count; i++) {
        set_side(c, sides[i]);
        double lap = time_laps(watch, p->lap, c, 1, c->is_head);
        int laps = (int)clamp(slot / lap, 1, MAX_LAPS);
        lap = fmin(lap, time_laps(watch, p->lap, c, laps, c->is_head));
        MPI_Type_free(&c->transposed);
        if (rank == 0)
            note("lap %s %s %d %.6e", c->ranks->name, p->name,
                 (int)sizeof(int) * sides[i] * sides[i], lap);
        if (i == 0) smallest = lap;
        double growth = i + 1 < count ? pow((double)sides[i + 1] / sides[i], 2) : 1;
        if (watch->spent + 2 * (smallest + (lap - smallest) * growth) > until) return;
    }
}

void measure_patterns(const group *ranks, double seconds) {
    int size = ranks->size, rows = (int)sqrt(size);
    while (size % rows) rows--;
    const pattern patterns[] = {
        {"ring", ring_lap, size, 1},
        {"row-torus", ring_lap, size / rows, 1},
        {"column-torus", ring_lap, rows, size / rows},
        {"bottleneck", bottleneck_lap, size, 1},
        {"transpose", transpose_lap, size, 1},
        {"transpose-by-hand", transpose_by_hand_lap, size, 1},
    };
    size_t bytes = sizeof(int) * LARGEST_SIDE * LARGEST_SIDE;
    course c = {.ranks = ranks,
                .matrix = (int *)noise(bytes),
                .spare = (int *)noise(bytes),
                .requests = resized(NULL, (size_t)size * sizeof(MPI_Request))};
    stopwatch watch = start_stopwatch(ranks);
    int count = sizeof patterns / sizeof *patterns;
    for (int i = 0; i < count; i++)
        if (patterns[i].members > 1) measure(&c, &patterns[i], &watch, seconds * (i + 1) / count);
    free(c.matrix);
    free(c.spare);
    free(c.requests);
}
