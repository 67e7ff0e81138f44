#include "link/job_file.h"

#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool read_hex(const char *text, uint8_t *bytes, size_t count) {
    if (strlen(text) != 2 * count) return false;
    for (size_t i = 0; i < count; i++)
        if (sscanf(text + 2 * i, "%2hhx", &bytes[i]) != 1) return false;
    return true;
}

static void add_address(gs_job_file *job, const char *text) {
    int at = job->address_count;
    if (at < GS_MAX_ADDRESSES &&
        sscanf(text, "%255s %7s", job->addresses[at].host, job->addresses[at].port) == 2)
        job->address_count++;
}

const char *gs_job_file_read(const char *path, gs_job_file *job) {
    FILE *file = fopen(path, "re");
    if (!file) return strerror(errno);
    memset(job, 0, sizeof *job);
    bool has_id = false, has_token = false;
    char *key = NULL;
    size_t capacity = 0;
    while (getline(&key, &capacity, file) > 0) {
        key[strcspn(key, "\r\n")] = '\0';
        char *value = strchr(key, '=');
        if (!value) continue;
        *value++ = '\0';
        if (!strcmp(key, "id")) has_id = read_hex(value, job->id, sizeof job->id);
        if (!strcmp(key, "token")) has_token = read_hex(value, job->token, sizeof job->token);
        if (!strcmp(key, "sites")) job->sites = atoi(value);
        if (!strcmp(key, "hold")) job->hold = atoi(value);
        if (!strcmp(key, "site")) snprintf(job->site, sizeof job->site, "%s", value);
        if (!strcmp(key, "host")) snprintf(job->host, sizeof job->host, "%s", value);
        if (!strcmp(key, "library")) snprintf(job->library, sizeof job->library, "%s", value);
        if (!strcmp(key, "recorder")) snprintf(job->recorder, sizeof job->recorder, "%s", value);
        if (!strcmp(key, "socket")) snprintf(job->socket, sizeof job->socket, "%s", value);
        if (!strcmp(key, "address")) add_address(job, value);
    }
    free(key);
    fclose(file);
    return has_id && has_token && job->library[0] ? NULL : "it is incomplete";
}
