#include "portable/inputs.h"

#include <errno.h>
#include <limits.h>
#include <string.h>

#include "base/fail.h"
#include "portable/host.h"

/* Each fetch is a request to the portal. They double in size while a file is read in order. */
enum { MIN_FETCH_BYTES = 64 * 1024, MAX_FETCH_BYTES = 4 << 20 };

static int by_path(const void *path, const void *entry) {
    return strcmp(path, ((const gs_job_entry *)entry)->path);
}

/* Goes on by one name, which is neither empty nor ".". */
static int step(const gs_job_entry **at, const char *name, size_t length) {
    char path[PATH_MAX];
    size_t used = strlen((*at)->path);
    if (used + length + 2 > sizeof path) return ENAMETOOLONG;
    memcpy(path, (*at)->path, used);
    if (length == 2 && memcmp(name, "..", 2) == 0) {
        if (used == 0) return ENOENT;
        while (used > 0 && path[--used] != '/') continue;
    } else {
        if (used > 0) path[used++] = '/';
        memcpy(path + used, name, length);
        used += length;
    }
    path[used] = '\0';
    *at = bsearch(path, gs_job_entries, (size_t)gs_job_entry_count, sizeof **at, by_path);
    return *at ? 0 : ENOENT;
}

int gs_input_find(const gs_job_entry *folder, const char *path, size_t length,
                  const gs_job_entry **found) {
    int error = 0;
    *found = folder;
    for (size_t start = 0, end; start <= length && !error; start = end + 1) {
        for (end = start; end < length && path[end] != '/';) end++;
        if ((*found)->index != GS_FOLDER) return ENOTDIR;
        if (end - start > 1 || (end > start && path[start] != '.'))
            error = step(found, path + start, end - start);
    }
    return error;
}

const char *gs_input_name_in(const gs_job_entry *folder, const gs_job_entry *entry) {
    size_t length = strlen(folder->path);
    if (entry == folder || strncmp(entry->path, folder->path, length) != 0) return NULL;
    const char *name = entry->path + length;
    if (length > 0 && *name++ != '/') return NULL;
    return strchr(name, '/') ? NULL : name;
}

static bool fetch(const gs_job_entry *input, gs_read_ahead *ahead, int64_t offset, size_t needed) {
    bool in_order = offset == ahead->offset + (int64_t)ahead->count;
    size_t wanted = GS_MAX(GS_MAX(needed, MIN_FETCH_BYTES), in_order ? 2 * ahead->count : 0);
    wanted = (size_t)GS_MIN((int64_t)GS_MIN(wanted, MAX_FETCH_BYTES), input->size - offset);
    free(ahead->bytes);
    *ahead = (gs_read_ahead){malloc(wanted), offset, 0};
    if (!ahead->bytes) return false;
    int received = gs_host_input(input->index, (double)offset, ahead->bytes, wanted);
    if (received > 0) ahead->count = (size_t)received;
    return received > 0;
}

int gs_input_read(const gs_job_entry *input, gs_read_ahead *ahead, int64_t offset, char *bytes,
                  size_t count) {
    size_t done = 0;
    while (done < count && offset < input->size) {
        bool is_here = offset >= ahead->offset && offset < ahead->offset + (int64_t)ahead->count;
        if (!is_here && !fetch(input, ahead, offset, count - done)) return done ? (int)done : -1;
        size_t skipped = (size_t)(offset - ahead->offset);
        size_t taken = GS_MIN(count - done, ahead->count - skipped);
        memcpy(bytes + done, ahead->bytes + skipped, taken);
        done += taken;
        offset += (int64_t)taken;
    }
    return (int)done;
}
