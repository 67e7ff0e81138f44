/* Finds the global minimum of a function with thousands of local ones. The domain is meshed into
 * boxes, each box is searched by steepest descent from random starts, and the best box becomes the
 * next domain. The boxes are the tasks of a farm, so guests can come and go at any time.
 *
 * The function is problem 4 of the SIAM hundred-digit challenge; its minimum is -3.306868647.
 * Usage: minimise [STARTS_PER_BOX [ROUNDS [SHARE_OF_GUESTS_RESULTS_TO_CHECK]]] */
#include <gridspan.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* Every node must get the same bits: no fused multiply-add, and nothing from libm. */
#ifdef __clang__
#pragma STDC FP_CONTRACT OFF
#elif defined __GNUC__
#pragma GCC optimize("fp-contract=off")
#endif

enum { MESH = 32, BOXES = MESH * MESH, STEPS = 30 };

typedef struct {
    double x, y, side;
    int32_t starts, seed;
} box;

typedef struct {
    double x, y, value, dx, dy;
} point;

typedef struct {
    double sin, cos;
} wave;

/* Taylor series, after taking out the nearest multiple of pi. For angles within 200 pi. */
static wave wave_at(double angle) {
    const double pi = 3.14159265358979323846;
    int halves = (int)(angle * (1 / pi) + 200.5) - 200;
    double t = angle - halves * pi, sin = 1, cos = 1, sign = halves % 2 ? -1 : 1;
    for (int n = 20; n > 0; n -= 2) {
        sin = 1 - sin * (t * t * (1.0 / (n * (n + 1))));
        cos = 1 - cos * (t * t * (1.0 / (n * (n - 1))));
    }
    return (wave){sign * t * sin, sign * cos};
}

/* For -1 to 1. */
static double exponential(double t) {
    double sum = 1;
    for (int n = 18; n > 0; n--) sum = 1 + sum * (t * (1.0 / n));
    return sum;
}

/* exp(sin 50x) + sin(60 exp y) + sin(70 sin x) + sin(sin 80y) - sin 10(x + y) + (x^2 + y^2) / 4 */
static point evaluate(double x, double y) {
    wave a = wave_at(50 * x), wx = wave_at(x), wy = wave_at(80 * y), e = wave_at(10 * (x + y));
    double exp_a = exponential(a.sin), exp_y = exponential(y);
    wave b = wave_at(60 * exp_y), c = wave_at(70 * wx.sin), d = wave_at(wy.sin);
    return (point){x, y, exp_a + b.sin + c.sin + d.sin - e.sin + (x * x + y * y) / 4,
                   50 * a.cos * exp_a + 70 * wx.cos * c.cos - 10 * e.cos + x / 2,
                   60 * exp_y * b.cos + 80 * wy.cos * d.cos - 10 * e.cos + y / 2};
}

static double within(double value, double low, double side) {
    return value < low ? low : value > low + side ? low + side : value;
}

/* The stride grows after a step down, and shrinks instead of a step up. */
static point descend(const box *in, point at) {
    double stride = 1e-4;
    for (int step = 0; step < STEPS; step++) {
        point next = evaluate(within(at.x - stride * at.dx, in->x, in->side),
                              within(at.y - stride * at.dy, in->y, in->side));
        stride *= next.value < at.value ? 1.5 : 0.5;
        if (next.value < at.value) at = next;
    }
    return at;
}

static double next_random(uint64_t *state) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (double)(*state >> 11) / 9007199254740992.0;
}

static void search_box(const void *task, void *result, void *context) {
    (void)context;
    const box *in = task;
    point *best = result;
    uint64_t random = (uint64_t)in->seed;
    for (int start = 0; start < in->starts; start++) {
        double x = in->x + in->side * next_random(&random);
        double y = in->y + in->side * next_random(&random);
        point found = descend(in, evaluate(x, y));
        if (start == 0 || found.value < best->value) *best = found;
    }
}

static gridspan_farm *farm;

static void greet(int index, const void *result, int id, void *context) {
    (void)index, (void)result, (void)context;
    gridspan_farm_share share = gridspan_farm_share_of(farm, id);
    if (share.tasks > 1) return;
    printf("first result from member %d (%s)\n", id, share.portable ? "portable" : "fixed");
    fflush(stdout);
}

static void minimise(int starts, int rounds) {
    static box boxes[BOXES];
    static point found[BOXES];
    box domain = {-1, -1, 2, 0, 0};
    int best = 0;
    for (int round = 0; round < rounds; round++) {
        double side = domain.side / MESH;
        for (int i = 0; i < BOXES; i++)
            boxes[i] = (box){domain.x + i % MESH * side, domain.y + i / MESH * side, side, starts,
                             round * BOXES + i};
        gridspan_farm_run(farm, BOXES, boxes, found, greet);
        best = 0;
        for (int i = 1; i < BOXES; i++)
            if (found[i].value < found[best].value) best = i;
        domain = boxes[best];
        printf("round %d of %d: %.9f\n", round + 1, rounds, found[best].value);
        fflush(stdout);
    }
    printf("minimum %.15f at (%.12f, %.12f)\n", found[best].value, found[best].x, found[best].y);
}

static void report(void) {
    gridspan_farm_counts all = gridspan_farm_count(farm);
    for (int id = 0; id < all.ids; id++) {
        gridspan_farm_share share = gridspan_farm_share_of(farm, id);
        if (share.tasks == 0) continue;
        printf("member %d (%s): %lld tasks, %.1f tasks/s\n", id,
               share.portable ? "portable" : "fixed", share.tasks, share.speed);
    }
    printf("%lld tasks: %lld reassigned, %lld duplicates dropped, %lld checked, %lld wrong\n",
           all.tasks, all.reassigned, all.duplicates, all.checked, all.wrong);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int starts = argc > 1 ? atoi(argv[1]) : 1500, rounds = argc > 2 ? atoi(argv[2]) : 4;
    if (starts < 1 || rounds < 1 || rounds > 1000000) {
        fprintf(stderr, "usage: minimise [STARTS_PER_BOX [ROUNDS [SHARE_TO_CHECK]]]\n");
        MPI_Abort(MPI_COMM_WORLD, 2);
    }
    MPI_Comm comm = MPI_COMM_WORLD;
    gridspan_farm_setup setup = {.task_size = sizeof(box),
                                 .result_size = sizeof(point),
                                 .work = search_box,
                                 .check_share = argc > 3 ? atof(argv[3]) : 0};
    /* Only rank 0 gets a farm. The others compute in here until it is closed. */
    farm = gridspan_farm_open(&comm, &setup);
    if (farm) {
        minimise(starts, rounds);
        report();
        gridspan_farm_close(farm);
    }
    return MPI_Finalize();
}
