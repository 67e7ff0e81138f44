/* Opening, closing and deleting files. Rank 0 asks the home, and tells the others. */
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/errors.h"
#include "base/grid.h"
#include "coll/meet.h"
#include "comm/comm.h"
#include "elastic/loose.h"
#include "io/direct.h"
#include "io/global.h"
#include "io/own_program.h"
#include "p2p/completion.h"
#include "p2p/courtesy.h"

typedef struct {
    char mode[GS_WORD_BYTES], home[GS_WORD_BYTES], style[MPI_MAX_INFO_VAL + 1];
} hints;

/* What rank 0 tells the others. */
typedef struct {
    gs_file_body answer;
    char words[GS_PATH_BYTES + 4 * GS_WORD_BYTES];
} opening;

/* A flag for comparing the ranks' modes, whose constants differ between MPIs. */
enum { SEQUENTIAL_FLAG = 1 << 16 };

/* By the hash of a name: where this rank last opened it. The job's home is the empty name, which
 * is kept only in separate worlds. */
static gs_map places;
static const char OWN_SITE[] = "/";

static uint64_t hash_of(const char *name) {
    uint64_t hash = 0xCBF29CE484222325;
    for (; *name; name++) hash = (hash ^ (unsigned char)*name) * 0x100000001B3;
    return hash;
}

static void remember(const char *name, const char *home) {
    free(gs_map_remove(&places, hash_of(name)));
    if (*home || gs_grid.separate)
        gs_map_put(&places, hash_of(name), strcpy(gs_alloc(strlen(home) + 1), home));
}

static void read_hint(MPI_Info info, const char *key, char *value, int capacity) {
    int found = 0;
    if (info != MPI_INFO_NULL) native.Info_get(info, key, capacity - 1, value, &found);
    value[found ? capacity - 1 : 0] = 0;
}

static hints hints_of(MPI_Info info) {
    hints given = {0};
    read_hint(info, "gridspan_io", given.mode, sizeof given.mode);
    read_hint(info, "gridspan_home", given.home, sizeof given.home);
    read_hint(info, "access_style", given.style, sizeof given.style);
    return given;
}

/* Programs written for ROMIO may name its driver before the file. */
static const char *without_driver(const char *name) {
    static const char *const drivers[] = {"ufs:", "nfs:", "lustre:", "gpfs:", "xfs:", "panfs:"};
    for (size_t i = 0; i < sizeof drivers / sizeof *drivers; i++)
        if (!strncasecmp(name, drivers[i], strlen(drivers[i]))) return name + strlen(drivers[i]);
    return name;
}

static gs_fault ask_by_name(gs_file_op op, gs_file_body *body, const char *name, const hints *given,
                            char *answer) {
    char directory[PATH_MAX];
    if (!name) return gs_fault_of(GS_BAD_FILE, "the file's name is null");
    if (!getcwd(directory, sizeof directory))
        return gs_fault_of(GS_BAD_FILE, "the rank's current directory is gone");
    const char *words[] = {without_driver(name), directory, given->mode, given->home, NULL};
    return gs_ask_and_wait(op, body, words, answer);
}

static uint32_t flags_of(int amode) {
    return (amode & MPI_MODE_WRONLY ? 0 : GS_OPEN_READS) |
           (amode & MPI_MODE_RDONLY ? 0 : GS_OPEN_WRITES) |
           (amode & MPI_MODE_CREATE ? GS_OPEN_CREATES : 0) |
           (amode & MPI_MODE_EXCL ? GS_OPEN_EXCLUSIVE : 0) |
           (amode & MPI_MODE_DELETE_ON_CLOSE ? GS_OPEN_DELETES_ON_CLOSE : 0) |
           (amode & MPI_MODE_APPEND ? GS_OPEN_APPENDS : 0) |
           (amode & MPI_MODE_SEQUENTIAL ? SEQUENTIAL_FLAG : 0);
}

static gs_fault check_mode(int amode) {
    int access = amode & (MPI_MODE_RDONLY | MPI_MODE_WRONLY | MPI_MODE_RDWR);
    if (access != MPI_MODE_RDONLY && access != MPI_MODE_WRONLY && access != MPI_MODE_RDWR)
        return gs_fault_of(GS_BAD_MODE, "the mode must have one of RDONLY, WRONLY and RDWR");
    if (access == MPI_MODE_RDONLY && (amode & (MPI_MODE_CREATE | MPI_MODE_EXCL)))
        return gs_fault_of(GS_BAD_MODE, "a file cannot be created for reading only");
    if (access == MPI_MODE_RDWR && (amode & MPI_MODE_SEQUENTIAL))
        return gs_fault_of(GS_BAD_MODE, "a sequential file cannot be both read and written");
    return GS_NO_FAULT;
}

static void ask_to_open(opening *result, const char *name, int amode, const hints *given) {
    char words[GS_ANSWER_BYTES];
    result->answer.detail =
        flags_of(amode) | (strstr(given->style, "read_mostly") ? GS_OPEN_REREADS : 0);
    gs_fault fault = ask_by_name(GS_FILE_OPEN, &result->answer, name, given, words);
    result->answer.detail = fault.kind;
    if (fault.kind) {
        snprintf(result->words, sizeof result->words, "%s", fault.text);
        return;
    }
    /* The path only names the file in messages and statistics, so a long one may be cut. */
    const char *mode = words + strlen(words) + 1, *home = mode + strlen(mode) + 1;
    snprintf(result->words, sizeof result->words, "%.1000s%c%.70s%c%.70s", words, 0, mode, 0, home);
}

static void attach(gs_file *file, const opening *result) {
    const char *path = result->words, *mode = path + strlen(path) + 1;
    snprintf(file->mode, sizeof file->mode, "%.70s", mode);
    snprintf(file->home_name, sizeof file->home_name, "%.70s", mode + strlen(mode) + 1);
    gs_file_body body = result->answer;
    file->number = body.file;
    file->home = body.home;
    file->size = body.value;
    file->position = file->amode & MPI_MODE_APPEND ? file->size : 0;
    file->has_used_shared = file->position > 0;
    file->is_unsynced = file->rank == 0 && (file->amode & MPI_MODE_CREATE);
    gs_view_make(&file->view, 0, MPI_BYTE, MPI_BYTE, "native");

    char own_path[GS_ANSWER_BYTES];
    gs_ask_and_wait(GS_FILE_ATTACH, &body, (const char *[]){path, mode, NULL}, own_path);
    if (*own_path) gs_direct_open(file, own_path);
    gs_file_register(file);
    if (file->amode & MPI_MODE_RDONLY) gs_read_ahead_announce(file);
}

static void destroy(gs_file *file) {
    GS_TOGETHER(PMPI_Comm_free(&file->comm));
    gs_placeholder_close(&file->handle);
    free(file);
}

static int open_at_home(MPI_Comm comm, const char *name, int amode, const hints *given,
                        MPI_File *handle) {
    gs_file *file = gs_alloc(sizeof *file);
    *file = (gs_file){.amode = amode, .direct = MPI_FILE_NULL, .split = MPI_REQUEST_NULL};
    GS_TOGETHER(PMPI_Comm_rank(comm, &file->rank));
    GS_TOGETHER(PMPI_Comm_size(comm, &file->ranks));
    file->handle = gs_placeholder_open();
    /* This also waits for all ranks, of which one may just have made or deleted the file. */
    gs_fault fault = gs_fault_agree(comm, check_mode(amode), flags_of(amode));
    GS_TOGETHER(PMPI_Comm_dup(comm, &file->comm));
    opening result = {0};
    if (!fault.kind) {
        if (file->rank == 0) ask_to_open(&result, name, amode, given);
        GS_TOGETHER(PMPI_Bcast(&result, sizeof result, MPI_BYTE, 0, file->comm));
        fault = (gs_fault){(gs_fault_kind)result.answer.detail, result.words};
    }
    if (!fault.kind)
        attach(file, &result);
    else if (fault.kind == GS_NOT_SERVED && gs_own_program_open(file, name))
        fault = GS_NO_FAULT;
    else if (file->rank == 0 && (fault.kind == GS_NOT_SERVED || fault.kind == GS_BAD_HINT))
        gs_fault_print(fault);
    *handle = fault.kind ? MPI_FILE_NULL : file->handle;
    int error = gs_fault_raise(file->handle, fault);
    if (error) destroy(file);
    return error;
}

static int raise_without_file(gs_fault fault) {
    MPI_File with_default_handler = gs_placeholder_open();
    int error = gs_fault_raise(with_default_handler, fault);
    gs_placeholder_close(&with_default_handler);
    return error;
}

static int refuse_home_to_visitor(void) {
    gs_fault fault = {GS_NOT_ALLOWED,
                      "a machine that has joined cannot use the hint gridspan_home"};
    gs_fault_print(fault);
    return raise_without_file(fault);
}

int gs_File_open(MPI_Comm comm, const char *name, int amode, MPI_Info info, MPI_File *handle) {
    hints given = hints_of(info);
    gs_comm *spanning = gs_comm_find(comm);
    if (spanning && spanning->is_inter) return gs_no_inter(spanning);
    if (spanning && gs_comm_has_guests(spanning)) return gs_refuse(comm);
    if (gs_grid.visiting && *given.home) {
        *handle = MPI_FILE_NULL;
        return refuse_home_to_visitor();
    }
    /* The job's home may have no copy of a global file, or that of another application. */
    if (spanning && !*given.home && name && gs_global_is_copy(without_driver(name)))
        strcpy(given.home, OWN_SITE);
    if (name) remember(name, spanning || *given.home ? given.home : OWN_SITE);
    if (spanning || (*given.home && comm != MPI_COMM_NULL))
        return open_at_home(comm, name, amode, &given, handle);
    int error = gs_await_comm(comm);
    if (error) return error;
    gs_expect_file_requests();
    gs_absence absence = gs_step_out();
    gs_courtesy_begin();
    error = gs_courtesy_end(native.File_open(comm, name, amode, info, handle));
    gs_step_in(absence);
    return error;
}

int gs_File_close(gs_file *file, MPI_File *handle) {
    gs_file_enter(file);
    gs_file_await_reads(file);
    gs_read_ahead_stop(file);
    gs_in_step_before_flush(file);
    gs_fault fault = file->is_unsynced ? gs_file_sync(file) : GS_NO_FAULT;
    gs_direct_close(file);
    gs_file_ask(file, GS_FILE_DETACH, 0, &(int64_t){0});
    fault = gs_fault_agree(file->comm, fault, 0);
    if (file->rank == 0) {
        gs_fault closing = gs_file_ask(file, GS_FILE_CLOSE, 0, &(int64_t){0});
        if (!fault.kind) fault = closing;
    }
    if (file->amode & MPI_MODE_DELETE_ON_CLOSE) fault = gs_fault_agree(file->comm, fault, 0);
    int error = gs_file_leave(file, fault);
    gs_file_unregister(file);
    gs_view_free(&file->view);
    gs_write_behind_free(file);
    destroy(file);
    *handle = MPI_FILE_NULL;
    return error;
}

/* The call has no communicator, so the file is sought where it was opened, or else at the job's
 * home, or else at this site. The home's files are not those of another world or of a visitor. */
int gs_File_delete(const char *name, MPI_Info info) {
    hints given = hints_of(info);
    const char *last = name ? gs_map_get(&places, hash_of(name)) : NULL;
    if (gs_grid.visiting)
        return *given.home ? refuse_home_to_visitor() : native.File_delete(name, info);
    if (!last && gs_grid.separate) last = OWN_SITE;
    if (!*given.home && last) snprintf(given.home, sizeof given.home, "%s", last);
    if (!strcmp(given.home, OWN_SITE)) return native.File_delete(name, info);
    gs_file_body body = {0};
    gs_fault fault = ask_by_name(GS_FILE_DELETE, &body, name, &given, NULL);
    bool is_absent = fault.kind == GS_NO_SUCH_FILE || fault.kind == GS_NOT_SERVED;
    if ((!fault.kind && body.value) || (is_absent && !*given.home))
        return native.File_delete(name, info);
    return fault.kind ? raise_without_file(fault) : MPI_SUCCESS;
}
