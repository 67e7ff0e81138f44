/* What a rank can tell of its machine. */
#include "probe.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define VALUE_BYTES 200

static bool read_tcp_setting(const char *name, char value[VALUE_BYTES]) {
    char path[100];
    snprintf(path, sizeof path, "/proc/sys/net/ipv4/tcp_%s", name);
    FILE *file = fopen(path, "r");
    bool found = file && fgets(value, VALUE_BYTES, file);
    if (file) fclose(file);
    value[found ? strcspn(value, "\n") : 0] = '\0';
    return found;
}

void note_tcp_limits(const char *site) {
    static const char *const names[] = {"wmem",
                                        "rmem",
                                        "window_scaling",
                                        "slow_start_after_idle",
                                        "congestion_control",
                                        "allowed_congestion_control"};
    char value[VALUE_BYTES];
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (read_tcp_setting(names[i], value)) note("tcp %s %s %s", site, names[i], value);
}

void note_host(const char *site) {
    char host[256] = "", version[MPI_MAX_LIBRARY_VERSION_STRING];
    int length;
    gethostname(host, sizeof host - 1);
    MPI_Get_library_version(version, &length);
    version[strcspn(version, ",\n")] = '\0';
    note("host %s %s", site, host);
    note("mpi %s %.200s", site, version);
}

double memory_per_core(void) {
    return (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE) /
           (double)sysconf(_SC_NPROCESSORS_ONLN);
}
