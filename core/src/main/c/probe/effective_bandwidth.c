/* The timings for b_eff: every rank swaps a message with both its neighbours in a ring. A sweep
 * goes through all patterns and sizes with one method, and the benchmark has nine: three methods,
 * three times. With little time there are fewer sweeps, then fewer sizes, and the largest is
 * smaller. */
#include "probe.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

#define RINGS 6
#define PATTERNS (RINGS + 3)
#define SIZES 21
#define FIXED_SIZES 13
#define SWEEPS 9
#define LOOP_SECONDS 0.003
#define MAX_LAPS 300

typedef struct {
    int left, right;
    int twin; /* the first pattern with the same rings, which is measured for both */
    double best[SIZES];
} pattern;

typedef struct {
    const group *ranks;
    const pattern *rings;
    int bytes;
    char *out, *in;
    int *counts, *starts;
} exchange;

static void by_requests(void *context) {
    const exchange *e = context;
    MPI_Comm comm = e->ranks->comm;
    MPI_Request requests[4];
    MPI_Status statuses[4];
    MPI_Irecv(e->in, e->bytes, MPI_BYTE, e->rings->right, 0, comm, &requests[0]);
    MPI_Irecv(e->in + e->bytes, e->bytes, MPI_BYTE, e->rings->left, 1, comm, &requests[1]);
    MPI_Isend(e->out, e->bytes, MPI_BYTE, e->rings->left, 0, comm, &requests[2]);
    MPI_Isend(e->out + e->bytes, e->bytes, MPI_BYTE, e->rings->right, 1, comm, &requests[3]);
    MPI_Waitall(4, requests, statuses);
}

static void by_sendrecv(void *context) {
    const exchange *e = context;
    int ends[] = {e->rings->left, e->rings->right};
    for (int way = 0; way < 2; way++)
        MPI_Sendrecv(e->out + way * e->bytes, e->bytes, MPI_BYTE, ends[way], way,
                     e->in + way * e->bytes, e->bytes, MPI_BYTE, ends[!way], way, e->ranks->comm,
                     MPI_STATUS_IGNORE);
}

static void by_alltoallv(void *context) {
    const exchange *e = context;
    int left = e->rings->left, right = e->rings->right;
    e->starts[right] = e->bytes;
    e->starts[left] = 0;
    e->counts[left] += e->bytes;
    e->counts[right] += e->bytes;
    MPI_Alltoallv(e->out, e->counts, e->starts, MPI_BYTE, e->in, e->counts, e->starts, MPI_BYTE,
                  e->ranks->comm);
    e->counts[left] = e->counts[right] = 0;
}

/* The last ring takes the ranks that are left over. */
static void join_ring(pattern *p, const group *ranks, int members) {
    int last = ranks->size / members - 1, ring = ranks->rank / members;
    int first = (ring < last ? ring : last) * members, place = ranks->rank - first;
    if (ring >= last) members = ranks->size - first;
    p->left = first + (place + members - 1) % members;
    p->right = first + (place + 1) % members;
}

/* Every rank shuffles alike. */
static void join_random_ring(pattern *p, const group *ranks, uint64_t *seed) {
    int size = ranks->size, *order = resized(NULL, (size_t)size * sizeof(int)), place = 0;
    for (int i = 0; i < size; i++) {
        *seed = *seed * 6364136223846793005u + 1442695040888963407u;
        int other = (int)((*seed >> 33) % (uint64_t)(i + 1));
        order[i] = i;
        order[i] = order[other];
        order[other] = i;
    }
    while (order[place] != ranks->rank) place++;
    p->left = order[(place + size - 1) % size];
    p->right = order[(place + 1) % size];
    free(order);
}

/* Returns how many of the patterns differ. */
static int lay_patterns(pattern patterns[PATTERNS], const group *ranks) {
    int size = ranks->size, distinct = 0;
    int members[RINGS] = {2, 4, 8, size > 64 ? size / 4 : 16, size > 64 ? size / 2 : 32, size};
    uint64_t seed = 1;
    for (int i = 0; i < PATTERNS; i++) {
        pattern *p = &patterns[i];
        if (i < RINGS) {
            if (2 * members[i] > size) members[i] = size;
            join_ring(p, ranks, members[i]);
            p->twin = i > 0 && members[i] == members[i - 1] ? patterns[i - 1].twin : i;
        } else {
            join_random_ring(p, ranks, &seed);
            p->twin = size <= 3 ? 0 : i;
        }
        for (int s = 0; s < SIZES; s++) p->best[s] = INFINITY;
        distinct += p->twin == i;
    }
    return distinct;
}

static double try_size(exchange *e, stopwatch *watch, int bytes) {
    free(e->out);
    e->out = noise(2 * (size_t)bytes);
    e->in = resized(e->in, 2 * (size_t)bytes);
    e->bytes = bytes;
    double first = time_laps(watch, by_requests, e, 1, true);
    return fmin(first, time_laps(watch, by_requests, e, 1, true));
}

/* A 128th of a rank's memory, unless a lap would then last over `seconds`. Sizes the buffers. */
static int choose_largest(exchange *e, stopwatch *watch, double smallest_lap, double seconds) {
    double own = clamp(memory_per_core() / 128, 8 * KIB, 128 * MIB), most;
    MPI_Allreduce(&own, &most, 1, MPI_DOUBLE, MPI_MIN, e->ranks->comm);
    for (int bytes = 8 * KIB;;) {
        double busy = fmax(try_size(e, watch, bytes) - smallest_lap, 1e-9);
        double room = fmin(seconds / busy, most / bytes);
        if (room < 2) return bytes;
        bytes *= room >= 8 ? 8 : room >= 4 ? 4 : 2;
    }
}

static int size_at(int index, int largest) {
    double rise = (double)(index - FIXED_SIZES + 1) / (SIZES - FIXED_SIZES);
    return index < FIXED_SIZES ? 1 << index : (int)lround(4096 * pow(largest / 4096.0, rise));
}

static void sweep(exchange *e, stopwatch *watch, pattern *p, int method, int stride, int largest) {
    static void (*const methods[])(void *) = {by_requests, by_sendrecv, by_alltoallv};
    double lap = p->best[0];
    e->rings = p;
    for (int s = 0; s < SIZES; s += stride) {
        e->bytes = size_at(s, largest);
        lap =
            time_laps(watch, methods[method], e, (int)clamp(LOOP_SECONDS / lap, 1, MAX_LAPS), true);
        p->best[s] = fmin(p->best[s], lap);
    }
}

static void note_laps(const group *ranks, const pattern patterns[PATTERNS], int largest) {
    for (int i = 0; i < PATTERNS; i++)
        for (int s = 0; s < SIZES; s++) {
            double lap = patterns[patterns[i].twin].best[s];
            note("swap %s %s-%d %d %.6e", ranks->name, i < RINGS ? "ring" : "random", i,
                 size_at(s, largest), isinf(lap) ? 0 : lap);
        }
}

void measure_effective_bandwidth(const group *ranks, double seconds) {
    pattern patterns[PATTERNS];
    int distinct = lay_patterns(patterns, ranks);
    exchange e = {.ranks = ranks, .rings = &patterns[PATTERNS - 1]};
    e.counts = resized(NULL, 2 * (size_t)ranks->size * sizeof(int));
    e.starts = e.counts + ranks->size;
    for (int i = 0; i < 2 * ranks->size; i++) e.counts[i] = 0;
    stopwatch watch = start_stopwatch(ranks);
    start_timings_together(&watch);

    /* The time goes in equal parts to the latencies and to the bytes, which a sweep has about 2.5
     * times as many of as its largest size. */
    double smallest_lap = try_size(&e, &watch, 1), part = 0.4 * seconds / distinct;
    double timings = part / (smallest_lap + fmax(smallest_lap, LOOP_SECONDS));
    int stride = timings >= 21 ? 1 : timings >= 11 ? 2 : timings >= 6 ? 4 : 10;
    double planned = clamp(timings / SIZES, 1, SWEEPS);
    int largest = choose_largest(&e, &watch, smallest_lap, part / (2.5 * planned)), sweeps = 0;
    for (double last = 0; sweeps == 0 || (sweeps < SWEEPS && watch.spent + last < seconds);) {
        double start = watch.spent;
        for (int i = 0; i < PATTERNS; i++)
            if (patterns[i].twin == i) sweep(&e, &watch, &patterns[i], sweeps % 3, stride, largest);
        last = watch.spent - start;
        sweeps++;
    }
    if (ranks->rank == 0) {
        note_laps(ranks, patterns, largest);
        if (sweeps == SWEEPS && stride == 1) note("complete %s", ranks->name);
    }
    free(e.out);
    free(e.in);
    free(e.counts);
}
