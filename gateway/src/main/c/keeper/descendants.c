#include "keeper/descendants.h"

#include <dirent.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* A rank inside MPI sees the gateway go, flushes its output and exits; one outside gets SIGTERM. */
enum { NOTICE_MS = 100, TERMINATE_MS = 1000, STEP_MS = 5 };

void gs_descendants_adopt(void) { prctl(PR_SET_CHILD_SUBREAPER, 1); }

static bool ends_within(pid_t child, int milliseconds) {
    for (int waited = 0; waited < milliseconds; waited += STEP_MS) {
        if (waitpid(child, NULL, WNOHANG) != 0) return true;
        poll(NULL, 0, STEP_MS);
    }
    return false;
}

static pid_t parent_of(pid_t process) {
    char path[64], line[512] = "";
    snprintf(path, sizeof path, "/proc/%d/stat", (int)process);
    FILE *file = fopen(path, "re");
    if (!file) return 0;
    /* The program's name comes first, in parentheses, and may contain anything. */
    const char *after_name = fread(line, 1, sizeof line - 1, file) ? strrchr(line, ')') : NULL;
    fclose(file);
    int parent = 0;
    return after_name && sscanf(after_name, ") %*c %d", &parent) == 1 ? parent : 0;
}

static int kill_children(void) {
    int killed = 0;
    DIR *processes = opendir("/proc");
    for (struct dirent *entry; processes && (entry = readdir(processes));) {
        pid_t process = atoi(entry->d_name);
        if (process > 0 && parent_of(process) == getpid() && kill(process, SIGKILL) == 0) killed++;
    }
    if (processes) closedir(processes);
    return killed;
}

void gs_descendants_end(pid_t rank) {
    if (rank > 0 && !ends_within(rank, NOTICE_MS)) {
        kill(rank, SIGTERM);
        if (!ends_within(rank, TERMINATE_MS)) kill(rank, SIGKILL);
    }
    /* Each generation that dies hands its children to us. */
    while (waitpid(-1, NULL, WNOHANG) >= 0 && kill_children() > 0) wait(NULL);
}
