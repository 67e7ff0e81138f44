#include "io/replica.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/grid.h"
#include "io/ask.h"

/* Changes with fewer unchanged bytes between them cross as one piece, which costs less. */
enum { CHUNK_BYTES = 128 << 10, SHORT_GAP = 64, MARK_BYTES = PATH_MAX + 32 };

/* The requests of one fetch or release. Any thread may take their replies. */
typedef struct {
    const gs_replica *copy;
    const gs_loan *loan;
    int file;
    int64_t under_way;
    uint64_t digest;
    gs_fault_kind fault;
    char text[GS_FAULT_TEXT_BYTES];
} stream;

typedef struct {
    gs_ask ask;
    stream *of;
    int64_t offset, bytes;
    char data[];
} chunk;

static gs_fault_kind kind_of(int error) {
    switch (error) {
    case ENOENT:
        return GS_NO_SUCH_FILE;
    case EACCES:
    case EPERM:
        return GS_ACCESS;
    case EEXIST:
        return GS_FILE_EXISTS;
    case ENOSPC:
        return GS_NO_SPACE;
    case EDQUOT:
    case EFBIG:
        return GS_QUOTA;
    case EROFS:
        return GS_READ_ONLY;
    case EISDIR:
    case ENOTDIR:
    case ENAMETOOLONG:
        return GS_BAD_FILE;
    default:
        return GS_IO;
    }
}

static gs_fault disk_fault(const char *path) {
    int error = errno;
    return gs_fault_of(kind_of(error), "the local copy %s: %s", path, strerror(error));
}

gs_fault gs_replica_path(const char *name, char **path) {
    const char *slash = strrchr(name, '/'), *last = slash ? slash + 1 : name;
    if (!*last || strlen(name) >= PATH_MAX)
        return gs_fault_of(GS_BAD_FILE, "the local name '%.200s' is no file's name", name);
    char given[PATH_MAX], folder[PATH_MAX];
    snprintf(given, sizeof given, "%.*s", slash ? (int)(last - name) : 1, slash ? name : ".");
    if (!realpath(given, folder)) return disk_fault(name);
    *path = gs_alloc(strlen(folder) + strlen(last) + 2);
    sprintf(*path, "%s/%s", folder, last);
    return GS_NO_FAULT;
}

static char *name_mark(char *mark, const char *path, uint64_t token) {
    const char *last = strrchr(path, '/') + 1;
    snprintf(mark, MARK_BYTES, "%.*s.%s.%016" PRIx64, (int)(last - path), path, last, token);
    return mark;
}

gs_fault gs_replica_volunteer(gs_replica *copy, uint64_t token) {
    char mark[MARK_BYTES];
    name_mark(mark, copy->path, token);
    copy->as_fetched = open(mark, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    return gs_replica_is_mine(copy) || errno == EEXIST ? GS_NO_FAULT : disk_fault(copy->path);
}

void gs_replica_unmark(const gs_replica *copy, uint64_t token) {
    char mark[MARK_BYTES];
    if (gs_replica_is_mine(copy)) unlink(name_mark(mark, copy->path, token));
}

void gs_replica_forget(gs_replica *copy) {
    if (gs_replica_is_mine(copy)) close(copy->as_fetched);
    free(copy->path);
}

static bool write_at(int file, const char *data, int64_t bytes, int64_t offset) {
    for (int64_t done = 0; done < bytes;) {
        ssize_t moved = pwrite(file, data + done, (size_t)(bytes - done), offset + done);
        if (moved < 0 && errno != EINTR) return false;
        done += GS_MAX(moved, 0);
    }
    return true;
}

/* Zeros follow the file's end. */
static bool read_at(int file, char *data, int64_t bytes, int64_t offset) {
    int64_t done = 0;
    for (ssize_t moved = 1; done < bytes && moved != 0; done += GS_MAX(moved, 0)) {
        moved = pread(file, data + done, (size_t)(bytes - done), offset + done);
        if (moved < 0 && errno != EINTR) return false;
    }
    memset(data + done, 0, (size_t)(bytes - done));
    return true;
}

/* The chunks' digests are summed, so their order does not matter. */
static uint64_t digest_of(const char *data, int64_t bytes, int64_t offset) {
    uint64_t digest = (uint64_t)offset + 1;
    for (int64_t at = 0; at < bytes; at += 8) {
        uint64_t word = 0;
        memcpy(&word, data + at, (size_t)GS_MIN(8, bytes - at));
        digest = (digest ^ word) * 0x9E3779B97F4A7C15;
        digest ^= digest >> 29;
    }
    return digest;
}

static void note(stream *all, gs_fault fault) {
    if (all->fault) return;
    all->fault = fault.kind;
    snprintf(all->text, sizeof all->text, "%s", fault.text);
}

static void keep(stream *all, const chunk *part) {
    bool is_kept = write_at(all->file, part->data, part->bytes, part->offset);
    if (is_kept && all->loan->is_writable)
        is_kept = write_at(all->copy->as_fetched, part->data, part->bytes, part->offset);
    else if (is_kept)
        all->digest += digest_of(part->data, part->bytes, part->offset);
    if (!is_kept) note(all, disk_fault(all->copy->path));
}

static void on_reply(gs_ask *ask, const gs_file_body *reply, int64_t bytes, const char *text) {
    chunk *part = (chunk *)ask;
    stream *all = part->of;
    all->under_way -= ask->weight;
    if (reply->detail)
        note(all, (gs_fault){(gs_fault_kind)reply->detail, text});
    else if (bytes != part->bytes)
        note(all, (gs_fault){GS_IO, "the publisher sent less than it was asked for"});
    else if (bytes && !all->fault)
        keep(all, part);
    free(part);
}

static void await_at_most(stream *all, int64_t bytes) {
    for (gs_patience patience = {0}; all->under_way > bytes;) gs_ask_idle(&patience);
}

/* It is a write if there is data, and otherwise a read of one piece. */
static void ask_for(stream *all, gs_pieces *pieces, const char *data) {
    await_at_most(all, all->copy->window);
    int64_t expected = data ? 0 : pieces->bytes;
    chunk *part = gs_alloc(sizeof *part + (size_t)expected);
    *part = (chunk){.ask = {.into = data ? NULL : part->data, .on_reply = on_reply},
                    .of = all,
                    .offset = pieces->list.runs[0].offset,
                    .bytes = expected};
    gs_ask_send(&part->ask, data ? GS_FILE_WRITE : GS_FILE_READ, gs_loan_body(all->loan),
                all->copy->element, pieces, data);
    all->under_way += part->ask.weight;
}

static void add_piece(gs_pieces *pieces, int64_t offset, int64_t bytes) {
    gs_runs_add(&pieces->list, (gs_run){offset, bytes, 0, 1});
    pieces->weight = pieces->bytes += bytes;
}

static gs_fault finish(stream *all, gs_pieces *pieces) {
    await_at_most(all, 0);
    free(pieces->list.runs);
    if (close(all->file)) note(all, disk_fault(all->copy->path));
    return all->fault ? gs_fault_of(all->fault, "%s", all->text) : GS_NO_FAULT;
}

static gs_fault name_is_taken(const char *path) {
    return gs_fault_of(GS_FILE_EXISTS,
                       "%s exists, and is not replaced; remove it, or give each application "
                       "a local name of its own",
                       path);
}

static gs_fault put_in_place(const char *draft, const char *path) {
    if (!link(draft, path)) return GS_NO_FAULT;
    /* Some file systems have no links, and a rename alone would replace another's file. */
    int reserved = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (reserved < 0) return errno == EEXIST ? name_is_taken(path) : disk_fault(path);
    close(reserved);
    if (!rename(draft, path)) return GS_NO_FAULT;
    gs_fault fault = disk_fault(path);
    unlink(path);
    return fault;
}

gs_fault gs_replica_fetch(gs_replica *copy, const gs_loan *loan, uint64_t token) {
    struct stat found;
    if (!lstat(copy->path, &found)) return name_is_taken(copy->path);
    char draft[MARK_BYTES];
    name_mark(draft, copy->path, token);
    stream all = {.copy = copy, .loan = loan};
    all.file = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (all.file < 0) return disk_fault(copy->path);
    gs_pieces pieces = {0};
    for (int64_t offset = 0; offset < loan->size && !all.fault; offset += CHUNK_BYTES) {
        add_piece(&pieces, offset, GS_MIN(CHUNK_BYTES, loan->size - offset));
        ask_for(&all, &pieces, NULL);
    }
    gs_fault fault = finish(&all, &pieces);
    copy->digest = all.digest;
    if (!fault.kind) fault = put_in_place(draft, copy->path);
    unlink(draft);
    return fault;
}

/* Moves the chunk's changed pieces to its front. It cannot have more than a frame takes. */
static void find_changes(char *now, const char *before, int64_t bytes, int64_t offset,
                         gs_pieces *pieces) {
    _Static_assert(CHUNK_BYTES / (SHORT_GAP + 2) < GS_MAX_RUNS, "too many pieces in a chunk");
    if (!memcmp(now, before, (size_t)bytes)) return;
    for (int64_t at = 0; at < bytes; at++) {
        if (now[at] == before[at]) continue;
        int64_t first = at, last = at;
        for (; at < bytes && at - last <= SHORT_GAP + 1; at++)
            if (now[at] != before[at]) last = at;
        at = last;
        memmove(now + pieces->bytes, now + first, (size_t)(last + 1 - first));
        add_piece(pieces, offset + first, last + 1 - first);
    }
}

static bool compare(stream *all, int64_t size, gs_pieces *pieces) {
    bool has_sent = false, is_writable = all->loan->is_writable;
    char *now = gs_alloc(2 * CHUNK_BYTES), *before = now + CHUNK_BYTES;
    for (int64_t offset = 0; offset < size && !all->fault; offset += CHUNK_BYTES) {
        int64_t bytes = GS_MIN(CHUNK_BYTES, size - offset);
        if (!read_at(all->file, now, bytes, offset) ||
            (is_writable && !read_at(all->copy->as_fetched, before, bytes, offset)))
            note(all, disk_fault(all->copy->path));
        else if (is_writable)
            find_changes(now, before, bytes, offset, pieces);
        else
            all->digest += digest_of(now, bytes, offset);
        has_sent |= pieces->bytes > 0;
        if (pieces->bytes > 0) ask_for(all, pieces, now);
        if (gs_grid.active) gs_progress();
    }
    free(now);
    return has_sent;
}

gs_fault gs_replica_send_changes(const gs_replica *copy, const gs_loan *loan, int64_t *size,
                                 bool *has_sent) {
    stream all = {.copy = copy, .loan = loan};
    all.file = open(copy->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (all.file < 0) return errno == ENOENT ? GS_NO_FAULT : disk_fault(copy->path);
    struct stat found;
    gs_pieces pieces = {0};
    if (fstat(all.file, &found) || !S_ISREG(found.st_mode))
        note(&all, gs_fault_of(GS_BAD_FILE, "the local copy %s is no plain file", copy->path));
    else
        *has_sent = compare(&all, *size = found.st_size, &pieces);
    if (!loan->is_writable && (*size != loan->size || all.digest != copy->digest))
        note(&all, gs_fault_of(GS_READ_ONLY, "it was changed, but is published for reading only"));
    return finish(&all, &pieces);
}
