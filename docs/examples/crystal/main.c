/* A liquid crystal in a cube settles into the state of least free energy. This is plain MPI:
 * nothing in it knows of gridspan. See docs/workloads.md.
 *
 * Build it from the C files of this folder and of ../common, with -lm. */
#include "../common/options.h"
#include "../common/program.h"
#include "anchoring.h"
#include "newton.h"
#include "sections.h"

#include <stdlib.h>

static void report(const newton_progress *now) {
    say("%5d %10ld %18.12f %10.2e\n", now->steps, now->iterations, now->energy, now->residual);
}

int main(int argc, char **argv) {
    program_start("crystal", &argc, &argv);
    int size = 32, ranks;
    double temperature = 0.3;
    newton_limits limits = {.most_steps = 100, .most_iterations = 500, .tolerance = 1e-8};
    const char *picture = "preview.png";
    option options[] = {
        {"--size", "Points along an edge", .whole = &size, .least = 4, .most = 2048},
        {"--steps", "Most Newton steps", .whole = &limits.most_steps, .most = 1e6},
        {"--iterations", "Most MINRES iterations in a step", .whole = &limits.most_iterations,
         .least = 1, .most = 1e6},
        {"--tolerance", "Residual at which to stop", .real = &limits.tolerance, .least = 1e-12,
         .most = 1},
        {"--temperature", "The nematic melts at 1", .real = &temperature, .least = -10,
         .most = 1.1},
        {"--picture", "A PNG of two sections, or none", .file = &picture},
        {0}};
    options_read(options, "Finds the equilibrium of a nematic liquid crystal in a cube.", argc,
                 argv);

    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    slab grid = slab_new(MPI_COMM_WORLD, size);
    material m = material_at(temperature);
    double *q = anchored_field(&grid, &m);
    say("crystal: %d x %d x %d points on %d ranks\n", size, size, size, ranks);
    if (ranks > size - 2) say("only %d ranks have a plane to work on\n", size - 2);
    say("%5s %10s %18s %10s\n", "step", "iterations", "energy", "residual");

    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    newton_progress end = newton_minimise(&grid, &m, &limits, q, report);
    double elapsed = MPI_Wtime() - start;

    say("%s after %d Newton steps and %ld MINRES iterations\n",
        end.residual <= limits.tolerance ? "converged" : "not converged", end.steps,
        end.iterations);
    say("energy: %.15e\nresidual: %.15e\nelapsed: %.4f s\n", end.energy, end.residual, elapsed);
    bool drawn = !picture || draw_sections(&grid, &m, q, picture);
    free(q);
    MPI_Finalize();
    return drawn ? 0 : FAILED;
}
