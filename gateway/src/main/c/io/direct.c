#include "io/direct.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/grid.h"
#include "p2p/progress.h"

/* A gap this short is read along, in spans of at most so many bytes. */
enum { WORTH_A_CALL = 4096, SPAN_BYTES = 1 << 20, MAX_CALL_BYTES = 16 << 20 };

/* ROMIO takes what stands before a colon for a driver's name, and Open MPI 4 has short buffers. */
enum { MAX_PLAIN_NAME = 200 };

static bool is_plain(const char *path) {
    return !strchr(path, ':') && strlen(path) < MAX_PLAIN_NAME;
}

/* The site's MPI-IO calls back into this library, about communicators of its own. */
#define SEALED(call) (gs_sealed = true, unseal(call))

static int unseal(int result) {
    gs_sealed = false;
    return result;
}

MPI_File gs_placeholder_open(void) {
    const char *folders[] = {getenv("TMPDIR"), "/tmp", "/dev/shm", "."};
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) {
        char path[MAX_PLAIN_NAME + 32];
        if (!folders[i] || !*folders[i] || !is_plain(folders[i])) continue;
        snprintf(path, sizeof path, "%s/gridspan-XXXXXX", folders[i]);
        int descriptor = mkstemp(path);
        if (descriptor < 0) continue;
        close(descriptor);
        MPI_File handle;
        int error =
            SEALED(native.File_open(MPI_COMM_SELF, path, MPI_MODE_RDWR, MPI_INFO_NULL, &handle));
        unlink(path);
        if (!error) return handle;
    }
    gs_die(1, "%s needs a folder for an empty temporary file; set TMPDIR", gs_function);
}

void gs_placeholder_close(MPI_File *handle) { SEALED(native.File_close(handle)); }

/* Clients of these cache whole pages and write them back, with other writers' bytes in them. */
static bool keeps_writers_apart(int descriptor) {
    static const unsigned long unsafe[] = {0x6969 /* NFS */,
                                           0xFF534D42 /* CIFS */,
                                           0xFE534D42 /* SMB2 */,
                                           0x65735546 /* FUSE */,
                                           0x01021997 /* 9P */,
                                           0x5346414F /* AFS */,
                                           0x19830326 /* BeeGFS */};
    struct statfs system;
    if (fstatfs(descriptor, &system)) return false;
    for (size_t i = 0; i < sizeof unsafe / sizeof *unsafe; i++)
        if ((unsigned long)system.f_type == unsafe[i]) return false;
    return true;
}

void gs_direct_open(gs_file *file, const char *path) {
    bool writes = !(file->amode & MPI_MODE_RDONLY);
    /* Tried first, since a failure in the site's MPI would reach the program's error handler. */
    int descriptor = is_plain(path) ? open(path, (writes ? O_RDWR : O_RDONLY) | O_CLOEXEC) : -1;
    if (descriptor < 0) return;
    bool is_safe = file->is_own_program || keeps_writers_apart(descriptor);
    close(descriptor);
    int amode = writes ? MPI_MODE_RDWR : MPI_MODE_RDONLY;
    if (!is_safe ||
        SEALED(native.File_open(MPI_COMM_SELF, path, amode, MPI_INFO_NULL, &file->direct)))
        file->direct = MPI_FILE_NULL;
    else
        GS_MUST(native.File_set_errhandler(file->direct, MPI_ERRORS_RETURN));
}

void gs_direct_close(gs_file *file) {
    if (file->direct != MPI_FILE_NULL) SEALED(native.File_close(&file->direct));
    file->direct = MPI_FILE_NULL;
}

/* Returns how many bytes were moved, or -1. */
static int64_t move(gs_file *file, int64_t offset, char *data, int64_t bytes, bool writes) {
    MPI_Status status;
    int count = (int)bytes;
    int error =
        writes ? SEALED(native.File_write_at(file->direct, offset, data, count, MPI_BYTE, &status))
               : SEALED(native.File_read_at(file->direct, offset, data, count, MPI_BYTE, &status));
    if (error || native.Get_count(&status, MPI_BYTE, &count)) return -1;
    if (bytes >= SPAN_BYTES)
        gs_progress();
    else
        gs_tick();
    return count;
}

/* Reads as many of the run's pieces as one span holds, and sets their count. */
static int64_t read_span(gs_file *file, gs_run *run, char *into) {
    static char span[SPAN_BYTES];
    run->count = GS_MIN(run->count, (SPAN_BYTES - run->length) / GS_MAX(1, run->stride) + 1);
    int64_t read =
        move(file, run->offset, span, (run->count - 1) * run->stride + run->length, false);
    int64_t got = 0;
    for (int64_t piece = 0; read >= 0 && piece < run->count && got == piece * run->length;
         piece++) {
        int64_t bytes = GS_MAX(0, GS_MIN(run->length, read - piece * run->stride));
        memcpy(into + got, span + piece * run->stride, (size_t)bytes);
        got += bytes;
    }
    return read < 0 ? -1 : got;
}

/* Writes that are behind must not be overtaken, so a file that has failed once stays with the
 * proxy.
 */
static bool give_up(gs_file *file) {
    gs_direct_sync(file);
    gs_direct_close(file);
    return false;
}

static bool is_usable(const gs_file *file) {
    return file->direct != MPI_FILE_NULL && (!file->is_atomic || file->is_own_program);
}

bool gs_direct_read(gs_file *file, int64_t position, char *into, int64_t *bytes) {
    if (!is_usable(file)) return false;
    for (int64_t done = 0; done < *bytes;) {
        gs_run run =
            gs_view_run(&file->view, position + done, GS_MIN(*bytes - done, MAX_CALL_BYTES));
        bool is_dense = run.count > 1 && run.stride < WORTH_A_CALL && run.length < WORTH_A_CALL;
        if (!is_dense) run.count = 1;
        int64_t got = is_dense ? read_span(file, &run, into + done)
                               : move(file, run.offset, into + done, run.length, false);
        if (got < 0) return give_up(file);
        done += got;
        if (got < run.count * run.length) *bytes = done;
    }
    return true;
}

bool gs_direct_write(gs_file *file, int64_t position, const char *from, int64_t bytes) {
    if (!is_usable(file)) return false;
    file->has_written_directly = true;
    for (int64_t done = 0; done < bytes;) {
        gs_run run =
            gs_view_run(&file->view, position + done, GS_MIN(bytes - done, MAX_CALL_BYTES));
        if (move(file, run.offset, (char *)from + done, run.length, true) != run.length)
            return give_up(file);
        done += run.length;
    }
    return true;
}

gs_fault gs_direct_sync(gs_file *file) {
    if (!file->has_written_directly || file->direct == MPI_FILE_NULL) return GS_NO_FAULT;
    errno = 0;
    if (SEALED(native.File_sync(file->direct)) == MPI_SUCCESS) return GS_NO_FAULT;
    gs_fault_kind kind = errno == ENOSPC ? GS_NO_SPACE : errno == EDQUOT ? GS_QUOTA : GS_IO;
    return gs_fault_of(kind, "the site's MPI could not sync the file");
}
