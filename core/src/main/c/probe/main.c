/* probe measure SECONDS PRINTER SITE:RANKS... [and LINE...]
 *     All tests. The first rank of the site PRINTER prints what all have found. A site's first rank
 *     adds its LINEs to that, after its own.
 * probe spawn SITE    Only starts, and tells its number of ranks and the time of MPI_Init.
 * probe tcp SITE      Tells the TCP limits of this host, without MPI. */
#include "probe.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_SITES 64

/* The parts of the time. Fast paths use a tenth of theirs. */
#define FOR_LINKS 0.45
#define FOR_PATTERNS 0.2
#define FOR_EFFECTIVE_BANDWIDTH 0.25
#define FOR_ONE_SITE 0.025
#define FOR_ALL_SITES 0.1

typedef struct {
    int count, own;
    const char *names[MAX_SITES];
    int first[MAX_SITES + 1];
} layout;

static group group_of(const char *name, MPI_Comm comm) {
    group ranks = {.name = name, .comm = comm};
    MPI_Comm_rank(comm, &ranks.rank);
    MPI_Comm_size(comm, &ranks.size);
    return ranks;
}

/* Returns the words after the sites. */
static char **read_layout(char **words, const group *world, layout *sites) {
    for (; *words && strchr(*words, ':') && sites->count < MAX_SITES; words++) {
        char *colon = strchr(*words, ':');
        int site = sites->count++;
        *colon = '\0';
        sites->names[site] = *words;
        sites->first[site + 1] = sites->first[site] + atoi(colon + 1);
        if (world->rank >= sites->first[site]) sites->own = site;
    }
    if (sites->first[sites->count] != world->size) {
        fprintf(stderr, "the probe has %d ranks, but its sites add up to %d\n", world->size,
                sites->first[sites->count]);
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
    return *words ? words + 1 : words;
}

static double longest(const group *ranks, double own) {
    double most;
    MPI_Allreduce(&own, &most, 1, MPI_DOUBLE, MPI_MAX, ranks->comm);
    return most;
}

/* Between the site's first rank and its last, which is on another node if any is. */
static void measure_site(const group *site, int first, double seconds) {
    path_ends ends = {{first, first + site->size - 1}, {site->name, site->name}};
    /* A path within a site is fast, and takes a tenth of what it is given. */
    if (site->rank == 0 || site->rank == site->size - 1) measure_path(&ends, 4 * seconds);
    rest_until_all_come();
    measure_patterns(site, 0.2 * seconds);
    measure_effective_bandwidth(site, 0.4 * seconds);
}

/* One site after another, since they may share a machine. */
static void measure_sites(const layout *sites, const group *own, double seconds) {
    rest_until_all_come();
    seconds *=
        sites->count == 1 ? FOR_ALL_SITES : clamp(FOR_ALL_SITES / sites->count, 0, FOR_ONE_SITE);
    for (int site = 0; site < sites->count; site++) {
        if (sites->first[site + 1] - sites->first[site] < 2) continue;
        if (site == sites->own)
            measure_site(own, sites->first[site], seconds);
        else
            rest_until_all_come();
        rest_until_all_come();
    }
}

static void measure_grid(const layout *sites, const group *world, double seconds) {
    double share = 0, pairs = sites->count * (sites->count - 1) / 2.0;
    for (int one = 0; one < sites->count; one++)
        for (int other = one + 1; other < sites->count; other++) {
            path_ends ends = {{sites->first[one], sites->first[other]},
                              {sites->names[one], sites->names[other]}};
            if (world->rank == ends.ranks[0] || world->rank == ends.ranks[1])
                share = clamp(measure_path(&ends, FOR_LINKS * seconds / pairs), share, 1);
            rest_until_all_come();
        }
    seconds *= longest(world, share);
    measure_patterns(world, FOR_PATTERNS * seconds);
    measure_effective_bandwidth(world, FOR_EFFECTIVE_BANDWIDTH * seconds);
}

static void measure(char **words, const group *world, double init_seconds) {
    double seconds = atof(words[0]);
    MPI_Bcast(&seconds, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    layout sites = {0};
    char **lines = read_layout(words + 2, world, &sites);
    MPI_Comm comm;
    MPI_Comm_split(MPI_COMM_WORLD, sites.own, 0, &comm);
    group site = group_of(sites.names[sites.own], comm);
    init_seconds = longest(&site, init_seconds);
    if (site.rank == 0) {
        note("site %s %d", site.name, site.size);
        note_host(site.name);
        note_tcp_limits(site.name);
        note("spawn %s 0 %.6e", site.name, init_seconds);
        for (; *lines; lines++) note("%s", *lines);
    }
    if (sites.count > 1) measure_grid(&sites, world, seconds);
    /* Last, since a gateway that has just started takes a processor from the ranks beside it. */
    measure_sites(&sites, &site, seconds);
    print_all_notes(site.rank == 0 && !strcmp(site.name, words[1]));
    MPI_Comm_free(&comm);
}

static void tell_of_start(const char *site, const group *world, double init_seconds) {
    init_seconds = longest(world, init_seconds);
    if (world->rank != 0) return;
    note_host(site);
    note("started %s %d %.6e", site, world->size, init_seconds);
    print_own_notes();
}

int main(int count, char **words) {
    bool measures = count >= 5 && !strcmp(words[1], "measure");
    bool spawns = count == 3 && !strcmp(words[1], "spawn");
    if (count == 3 && !strcmp(words[1], "tcp")) {
        note_tcp_limits(words[2]);
        print_own_notes();
        return 0;
    }
    if (!measures && !spawns) {
        fprintf(stderr, "this program is started by gridspan probe\n");
        return 2;
    }
    if (spawns) {
        puts("probe: entered");
        fflush(stdout);
    }
    double start = now();
    MPI_Init(&count, &words);
    double init_seconds = now() - start;
    group world = group_of("*", MPI_COMM_WORLD);
    if (measures)
        measure(words + 2, &world, init_seconds);
    else
        tell_of_start(words[2], &world, init_seconds);
    MPI_Finalize();
    return 0;
}
