/* FLOW: supersonic air passes over a cavity in a plate. This is plain MPI: nothing in it knows of
 * gridspan. See docs/workloads.md.
 *
 * Build it from the C files of this folder and of ../common, with -lm. */
#include "../common/options.h"
#include "../common/program.h"
#include "checkpoint.h"
#include "schlieren.h"

#include <stdlib.h>
#include <string.h>

/* The measure M is defined for a run of this length. */
enum { BENCHMARK_STEPS = 100 };

typedef struct {
    cavity_setup setup;
    int steps, every, columns;
    const char *picture, *checkpoint, *restart;
    checkpoint_header saved; /* of the restart */
} plan;

/* A restart takes the flow's parameters from the file. */
static double adopt(const option *options, const char *name, double given, double saved) {
    if (option_given(options, name) && given != saved) {
        give_up(WRONG_CALL, "%s is %.10g, but the checkpoint was made with %.10g", name, given,
                saved);
    }
    return saved;
}

static bool same_name(const char *a, const char *b) { return a && b && strcmp(a, b) == 0; }

/* Refuses names by which a run would destroy the only copy of a state. */
static void check_names(const plan *p) {
    if (same_name(p->picture, p->checkpoint) || same_name(p->picture, p->restart)) {
        give_up(WRONG_CALL, "the picture would overwrite the checkpoint %s", p->picture);
    }
    char *draft = p->checkpoint ? draft_name(p->checkpoint) : NULL;
    if (same_name(draft, p->restart)) {
        give_up(WRONG_CALL, "%s is where --checkpoint writes its drafts; rename it first", draft);
    }
    free(draft);
}

static plan read_plan(int argc, char **argv, int ranks) {
    plan p = {.setup = {80, 1.5, 2000}, .steps = 3000, .picture = "preview.png"};
    cavity_setup *s = &p.setup;
    option options[] = {
        {"--size", "Cells along each axis, NMAX", .whole = &s->size, .least = CAVITY_LEAST.size,
         .most = CAVITY_MOST.size},
        {"--steps", "Time steps to take", .whole = &p.steps, .most = 1e9},
        {"--mach", "Speed of the stream", .real = &s->mach, .least = CAVITY_LEAST.mach,
         .most = CAVITY_MOST.mach},
        {"--reynolds", "By the cavity's depth", .real = &s->reynolds,
         .least = CAVITY_LEAST.reynolds, .most = CAVITY_MOST.reynolds},
        {"--columns", "Blocks along x; 0 chooses", .whole = &p.columns, .most = ranks},
        {"--every", "Steps between results; 0 for the end only", .whole = &p.every, .most = 1e9},
        {"--picture", "A PNG of the flow, or none", .file = &p.picture},
        {"--checkpoint", "Where to save the state", .file = &p.checkpoint},
        {"--restart", "A checkpoint to continue from", .file = &p.restart},
        {0}};
    options_read(options, "Computes supersonic flow over a cavity.", argc, argv);
    check_names(&p);
    if (p.restart) {
        p.saved = checkpoint_read_header(MPI_COMM_WORLD, p.restart);
        s->size = (int)adopt(options, "--size", s->size, p.saved.size);
        s->mach = adopt(options, "--mach", s->mach, p.saved.mach);
        s->reynolds = adopt(options, "--reynolds", s->reynolds, p.saved.reynolds);
    }
    if (p.columns > s->size / HALO) {
        give_up(WRONG_CALL, "--columns is %d, but %d cells allow at most %d", p.columns, s->size,
                s->size / HALO);
    }
    return p;
}

/* Returns the seconds that the steps took. The last check keeps a broken state out of the files. */
static double advance(block *b, moment *now, int steps) {
    MPI_Barrier(b->comm);
    double start = MPI_Wtime();
    for (int i = 0;; i++) {
        double dt = march_stable_step(b);
        if (dt == 0) {
            give_up(FAILED, "density or pressure fell to zero in step %lld; try a larger --size",
                    (long long)now->step);
        }
        if (i == steps) return MPI_Wtime() - start;
        march_step(b, now, dt);
    }
}

static void report(const block *b, const plan *p, moment now, double elapsed) {
    state total = block_total(b);
    double drag = cavity_drag(b), cells = (double)p->setup.size * p->setup.size;
    say("step: %lld\ntime: %.15e\n", (long long)now.step, now.time);
    say("mass: %.15e\nenergy: %.15e\ndrag: %.15e\n", total.of[DENSITY], total.of[ENERGY], drag);
    say("elapsed: %.4f s\n", elapsed);
    if (p->steps == 0) return;
    double m = cells / (elapsed / p->steps * BENCHMARK_STEPS);
    say("M: %.1f\nM per rank: %.1f\n", m, m / (b->blocks[X] * b->blocks[Y]));
}

/* Returns whether the last picture could be written. */
static bool run(block *b, const plan *p) {
    moment now = p->saved.now;
    if (p->restart) {
        checkpoint_read_cells(b, &p->saved, p->restart);
        say("continuing from step %lld of %s\n", (long long)now.step, p->restart);
    } else {
        cavity_fill(b);
    }
    if (p->checkpoint) checkpoint_try(b, p->checkpoint);

    double elapsed = 0;
    bool drawn;
    int left = p->steps;
    do {
        int steps = p->every > 0 && p->every < left ? p->every : left;
        elapsed += advance(b, &now, steps);
        left -= steps;
        if (p->checkpoint) checkpoint_write(b, &p->setup, now, p->checkpoint);
        drawn = !p->picture || draw_flow(b, p->picture);
        if (left > 0) {
            say("step %lld, time %.3f, drag %.4f\n", (long long)now.step, now.time, cavity_drag(b));
        }
    } while (left > 0);
    report(b, p, now, elapsed);
    return drawn;
}

int main(int argc, char **argv) {
    int ranks;
    program_start("flow", &argc, &argv);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    plan p = read_plan(argc, argv, ranks);
    domain d = cavity_domain(&p.setup);
    block b = block_new(MPI_COMM_WORLD, &d, p.columns);
    say("flow: %d x %d cells on %d ranks, in %d x %d blocks\n", d.cells[X], d.cells[Y], ranks,
        b.blocks[X], b.blocks[Y]);
    bool succeeded = b.comm == MPI_COMM_NULL || run(&b, &p);
    block_free(&b);
    domain_free(&d);
    MPI_Finalize();
    return succeeded ? 0 : FAILED;
}
