/* File descriptors: the standard streams, the job's folder and inputs, and two devices. */
#include <errno.h>
#include <string.h>

#include "base/fail.h"
#include "portable/host.h"
#include "portable/inputs.h"
#include "portable/output.h"
#include "portable/wasi.h"

enum { JOB_FOLDER = 3, MAX_OPEN = 256, MAX_RANDOM_BYTES = 65536 };

typedef struct {
    enum { CLOSED, EMPTY, RANDOM, OUTPUT, ENTRY } kind;
    int stream;                /* of OUTPUT */
    const gs_job_entry *entry; /* an input or a folder */
    int64_t position;
    gs_read_ahead ahead;
} file;

static file files[MAX_OPEN] = {{.kind = EMPTY},
                               {.kind = OUTPUT, .stream = 1},
                               {.kind = OUTPUT, .stream = 2},
                               [JOB_FOLDER] = {.kind = ENTRY, .entry = gs_job_entries}};

static file *opened(int number) {
    return number >= 0 && number < MAX_OPEN && files[number].kind ? &files[number] : NULL;
}

static bool is_folder(const file *it) { return it->entry && it->entry->index == GS_FOLDER; }

static __wasi_filetype_t type_of(const file *it) {
    if (!it->entry) return __WASI_FILETYPE_CHARACTER_DEVICE;
    return is_folder(it) ? __WASI_FILETYPE_DIRECTORY : __WASI_FILETYPE_REGULAR_FILE;
}

static __wasi_filestat_t stat_of(const file *it) {
    return (__wasi_filestat_t){.ino = it->entry ? (uint64_t)(it->entry - gs_job_entries) + 1 : 0,
                               .filetype = type_of(it),
                               .nlink = 1,
                               .size = it->entry ? (uint64_t)it->entry->size : 0};
}

static bool is_named(const char *path, size_t length, const char *name) {
    return length == strlen(name) && memcmp(path, name, length) == 0;
}

/* The C library makes an absolute path relative to the job's folder. */
static int find(int folder, const char *path, size_t length, file *found) {
    if (!opened(folder)) return EBADF;
    if (!is_folder(&files[folder])) return ENOTDIR;
    *found = (file){.kind = ENTRY};
    int error = gs_input_find(files[folder].entry, path, length, &found->entry);
    if (error != ENOENT) return error;
    if (is_named(path, length, "dev/null")) found->kind = EMPTY;
    if (is_named(path, length, "dev/urandom") || is_named(path, length, "dev/random"))
        found->kind = RANDOM;
    found->entry = NULL;
    return found->kind == ENTRY ? ENOENT : 0;
}

int GS_SYSTEM_CALL(fd_prestat_get)(int number, __wasi_prestat_t *about) {
    *about = (__wasi_prestat_t){.tag = __WASI_PREOPENTYPE_DIR, .u.dir.pr_name_len = 1};
    return number == JOB_FOLDER ? 0 : EBADF;
}

int GS_SYSTEM_CALL(fd_prestat_dir_name)(int number, char *name, size_t room) {
    (void)number, (void)room;
    *name = '.';
    return 0;
}

/* The library asks only for rights that the folder hands on, and `access` goes by them too. So the
 * folder keeps back the right to write, and a wish to write shows by the right to allocate. */
int GS_SYSTEM_CALL(path_open)(int folder, int lookup, const char *path, size_t length, int flags,
                              uint64_t rights, uint64_t inherited, int file_flags, int *number) {
    (void)lookup, (void)inherited, (void)file_flags;
    file found;
    int error = find(folder, path, length, &found);
    if (error) return error == ENOENT && (flags & __WASI_OFLAGS_CREAT) ? EROFS : error;
    if (found.entry && ((rights & __WASI_RIGHTS_FD_ALLOCATE) || (flags & __WASI_OFLAGS_TRUNC)))
        return EROFS;
    if ((flags & __WASI_OFLAGS_DIRECTORY) && !is_folder(&found)) return ENOTDIR;
    for (*number = JOB_FOLDER + 1; opened(*number);) ++*number;
    if (*number == MAX_OPEN) return EMFILE;
    files[*number] = found;
    return 0;
}

int GS_SYSTEM_CALL(path_filestat_get)(int folder, int lookup, const char *path, size_t length,
                                      __wasi_filestat_t *about) {
    (void)lookup;
    file found;
    int error = find(folder, path, length, &found);
    if (!error) *about = stat_of(&found);
    return error;
}

int GS_SYSTEM_CALL(path_readlink)(int folder, const char *path, size_t length, char *target,
                                  size_t room, size_t *used) {
    (void)target, (void)room, (void)used;
    int error = find(folder, path, length, &(file){0});
    return error ? error : EINVAL;
}

int GS_SYSTEM_CALL(fd_filestat_get)(int number, __wasi_filestat_t *about) {
    if (!opened(number)) return EBADF;
    *about = stat_of(&files[number]);
    return 0;
}

/* Output cannot seek, so the library takes it for a terminal and buffers it by lines. */
int GS_SYSTEM_CALL(fd_fdstat_get)(int number, __wasi_fdstat_t *about) {
    const file *it = opened(number);
    if (!it) return EBADF;
    uint64_t to_read = ~(uint64_t)__WASI_RIGHTS_FD_WRITE;
    *about = (__wasi_fdstat_t){.fs_filetype = type_of(it),
                               .fs_rights_base = it->kind == OUTPUT ? __WASI_RIGHTS_FD_WRITE
                                                 : it->entry        ? to_read
                                                                    : UINT64_MAX,
                               .fs_rights_inheriting = to_read};
    return 0;
}

int GS_SYSTEM_CALL(fd_fdstat_set_flags)(int number, int flags) {
    (void)flags;
    return opened(number) ? 0 : EBADF;
}

int GS_SYSTEM_CALL(fd_close)(int number) {
    if (!opened(number)) return EBADF;
    free(files[number].ahead.bytes);
    files[number] = (file){0};
    return 0;
}

int GS_SYSTEM_CALL(fd_renumber)(int from, int to) {
    if (!opened(from) || !opened(to)) return EBADF;
    if (from == to) return 0;
    GS_SYSTEM_CALL(fd_close)(to);
    files[to] = files[from];
    files[from] = (file){0};
    return 0;
}

static int read_part(file *it, int64_t offset, __wasi_iovec_t part) {
    if (it->entry)
        return gs_input_read(it->entry, &it->ahead, offset, (char *)part.buf, part.buf_len);
    size_t count = it->kind == RANDOM ? GS_MIN(part.buf_len, MAX_RANDOM_BYTES) : 0;
    if (count > 0) gs_host_random(part.buf, count);
    return (int)count;
}

int GS_SYSTEM_CALL(fd_pread)(int number, const __wasi_iovec_t *parts, size_t count, int64_t offset,
                             size_t *total) {
    file *it = opened(number);
    if (!it || it->kind == OUTPUT) return EBADF;
    if (is_folder(it)) return EISDIR;
    *total = 0;
    for (size_t i = 0; i < count; i++) {
        int bytes = read_part(it, offset + (int64_t)*total, parts[i]);
        if (bytes < 0) return *total ? 0 : EIO;
        *total += (size_t)bytes;
        if ((size_t)bytes < parts[i].buf_len) break;
    }
    return 0;
}

int GS_SYSTEM_CALL(fd_read)(int number, const __wasi_iovec_t *parts, size_t count, size_t *total) {
    file *it = opened(number);
    int error = it ? GS_SYSTEM_CALL(fd_pread)(number, parts, count, it->position, total) : EBADF;
    if (!error) it->position += (int64_t)*total;
    return error;
}

int GS_SYSTEM_CALL(fd_write)(int number, const __wasi_ciovec_t *parts, size_t count,
                             size_t *total) {
    const file *it = opened(number);
    if (!it || it->entry) return EBADF;
    *total = 0;
    for (size_t i = 0; i < count; i++) {
        if (it->kind == OUTPUT)
            gs_output_write(it->stream, (const char *)parts[i].buf, parts[i].buf_len);
        *total += parts[i].buf_len;
    }
    return 0;
}

int GS_SYSTEM_CALL(fd_seek)(int number, int64_t distance, int whence, int64_t *position) {
    file *it = opened(number);
    if (!it) return EBADF;
    if (it->kind == OUTPUT) return ESPIPE;
    int64_t from = whence == __WASI_WHENCE_CUR   ? it->position
                   : whence == __WASI_WHENCE_END ? (int64_t)stat_of(it).size
                                                 : 0;
    if (whence > __WASI_WHENCE_END || distance < -from || distance > INT64_MAX - from)
        return EINVAL;
    *position = it->position = from + distance;
    return 0;
}

int GS_SYSTEM_CALL(fd_tell)(int number, int64_t *position) {
    return GS_SYSTEM_CALL(fd_seek)(number, 0, __WASI_WHENCE_CUR, position);
}

static void append(char *to, size_t room, size_t *used, const void *bytes, size_t count) {
    count = GS_MIN(count, room - *used);
    memcpy(to + *used, bytes, count);
    *used += count;
}

/* A listing that fills the room is cut short, and the library asks again. */
int GS_SYSTEM_CALL(fd_readdir)(int number, char *listing, size_t room, uint64_t next,
                               size_t *used) {
    if (!opened(number)) return EBADF;
    if (!is_folder(&files[number])) return ENOTDIR;
    for (*used = 0; next < (uint64_t)gs_job_entry_count && *used < room; next++) {
        const file child = {.entry = &gs_job_entries[next]};
        const char *name = gs_input_name_in(files[number].entry, child.entry);
        if (!name) continue;
        __wasi_dirent_t head = {next + 1, stat_of(&child).ino, strlen(name), type_of(&child)};
        append(listing, room, used, &head, sizeof head);
        append(listing, room, used, name, head.d_namlen);
    }
    return 0;
}
