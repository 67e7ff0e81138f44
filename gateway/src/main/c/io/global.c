/* Rank 0 deals with the publisher. The bytes are moved by one rank for each folder that the local
 * name leads to, so ranks that share a disk share a copy, at whichever sites they are. */
#include "io/global.h"

#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

#include "base/errors.h"
#include "base/grid.h"
#include "base/list.h"
#include "comm/comm.h"
#include "data/type.h"
#include "elastic/loose.h"
#include "io/ask.h"
#include "io/replica.h"
#include "link/link.h"
#include "program/gridspan_library.h"

enum { MAX_NAME_BYTES = 255, MAX_APPLICATIONS = 4096, MAX_ELEMENT_BYTES = 1 << 24 };
enum { MOST_WINDOW = 16 << 20, GIVE_UP = -1 };

typedef struct {
    gs_node node;
    uint64_t token; /* the same at all ranks of the application */
    int rank, ranks;
    gs_loan loan;
    gs_replica copy;
    bool has_tried_release;
} holding;

typedef struct {
    const char *global, *local;
    int application, applications;
    int64_t element_bytes;
} wish;

/* One collective call. After a fault at any rank, all have the same one. */
typedef struct {
    const char *function;
    MPI_Comm comm;
    int rank, ranks;
    struct {
        gs_fault_kind kind;
        char text[GS_FAULT_TEXT_BYTES];
    } fault;
    int error; /* of a collective, and so raised already: a world of the communicator is gone */
} call;

static gs_list holdings;

static void note_error(call *all, int error) {
    all->error = error;
    if (error) all->fault.kind = GS_IO;
}

/* The lock is not held in these, since in a job of one site they block in the site's MPI. */
static void reduce(call *all, int64_t *values, int count, MPI_Op op) {
    if (!all->error)
        note_error(all, PMPI_Allreduce(MPI_IN_PLACE, values, count, MPI_INT64_T, op, all->comm));
}

static void share(call *all, void *bytes, int count, int root) {
    if (!all->error) note_error(all, PMPI_Bcast(bytes, count, MPI_BYTE, root, all->comm));
}

/* Whether no rank has had a fault so far. */
static bool agree(call *all, gs_fault own) {
    if (all->fault.kind) return false;
    all->fault.kind = own.kind;
    snprintf(all->fault.text, sizeof all->fault.text, "%s", own.text);
    int64_t first = own.kind ? all->rank : all->ranks;
    reduce(all, &first, 1, MPI_MIN);
    if (first < all->ranks) share(all, &all->fault, sizeof all->fault, (int)first);
    return !all->fault.kind;
}

static bool is_same_at_all(call *all, uint64_t value) {
    int64_t greatest[] = {(int64_t)value, ~(int64_t)value};
    reduce(all, greatest, 2, MPI_MAX);
    return greatest[0] == ~greatest[1];
}

/* A class alone does not say what went wrong, so the text is printed if the job goes on. */
static int conclude(const call *all) {
    if (all->error) return all->error;
    gs_fault fault = {all->fault.kind, all->fault.text};
    int class = gs_fault_class(fault);
    if (class == MPI_SUCCESS) return class;
    MPI_Errhandler handler;
    GS_MUST(PMPI_Comm_get_errhandler(all->comm, &handler));
    bool is_fatal = handler == MPI_ERRORS_ARE_FATAL;
    PMPI_Errhandler_free(&handler);
    if (is_fatal) gs_die(class < 126 ? class : 1, "%s failed: %s", all->function, fault.text);
    gs_enter(all->function);
    if (all->rank == 0) gs_fault_print(fault);
    gs_leave(MPI_SUCCESS);
    PMPI_Comm_call_errhandler(all->comm, class);
    return class;
}

/* Returns an error that is raised already. */
static int begin(call *all, const char *function, MPI_Comm comm) {
    *all = (call){.function = function, .comm = comm};
    int is_inter, error = PMPI_Comm_test_inter(comm, &is_inter);
    if (error) return error;
    PMPI_Comm_rank(comm, &all->rank);
    PMPI_Comm_size(comm, &all->ranks);
    gs_enter(function);
    const gs_comm *spanning = gs_comm_find(comm);
    if (is_inter)
        error = gs_raise(comm, MPI_ERR_COMM, "it needs an intracommunicator");
    else if (gs_grid.visiting || (spanning && gs_comm_has_guests(spanning)))
        error = gs_refuse(comm);
    return gs_leave(error);
}

static holding *holding_of(const char *name) {
    char *path = NULL;
    holding *found = NULL;
    if (holdings.first && name && !gs_replica_path(name, &path).kind)
        GS_LIST_EACH (node, &holdings)
            if (!strcmp(GS_ITEM(node, holding, node)->copy.path, path))
                found = GS_ITEM(node, holding, node);
    free(path);
    return found;
}

bool gs_global_is_copy(const char *name) { return holding_of(name) != NULL; }

static gs_fault tell_publisher(const call *all, const holding *held, gs_file_op op, int64_t value) {
    if (all->rank != 0) return GS_NO_FAULT;
    gs_file_body body = gs_loan_body(&held->loan);
    body.value = value;
    gs_enter(all->function);
    gs_fault fault = gs_ask_and_wait(op, &body, NULL, NULL);
    gs_leave(MPI_SUCCESS);
    return fault;
}

static gs_fault check(const wish *wanted) {
    if (!wanted->global || !wanted->local) return gs_fault_of(GS_BAD_ARGUMENT, "a name is null");
    if (strlen(wanted->global) > MAX_NAME_BYTES)
        return gs_fault_of(GS_BAD_FILE, "a global name has at most %d bytes", MAX_NAME_BYTES);
    if (wanted->applications < 1 || wanted->applications > MAX_APPLICATIONS)
        return gs_fault_of(GS_BAD_ARGUMENT, "num_apps must be from 1 to %d, not %d",
                           MAX_APPLICATIONS, wanted->applications);
    if (wanted->application < 0 || wanted->application >= wanted->applications)
        return gs_fault_of(GS_BAD_ARGUMENT, "my_app must be from 0 to %d, not %d",
                           wanted->applications - 1, wanted->application);
    if (wanted->element_bytes < 1 || wanted->element_bytes > MAX_ELEMENT_BYTES)
        return gs_fault_of(GS_BAD_TYPE, "the datatype must have an extent of 1 to %d bytes",
                           MAX_ELEMENT_BYTES);
    return GS_NO_FAULT;
}

static uint64_t hash_of(const wish *wanted) {
    uint64_t hash = (uint64_t)wanted->element_bytes << 32 | (uint64_t)wanted->applications << 16 |
                    (uint64_t)wanted->application;
    for (const char *next = wanted->global; *next; next++)
        hash = hash * 0x100000001B3 + (unsigned char)*next;
    return hash;
}

static gs_fault ask_for_loan(const call *all, const wish *wanted, holding *held) {
    if (all->rank != 0) return GS_NO_FAULT;
    char words[5][24];
    sprintf(words[0], "%016" PRIx64, held->token);
    sprintf(words[1], "%d", wanted->application);
    sprintf(words[2], "%d", wanted->applications);
    sprintf(words[3], "%d", all->ranks);
    sprintf(words[4], "%d", (int)wanted->element_bytes);
    const char *list[] = {wanted->global, words[0], words[1], words[2], words[3], words[4], NULL};
    gs_file_body body = {.detail = GS_GLOBAL};
    gs_enter(all->function);
    gs_fault fault = gs_ask_and_wait(GS_FILE_GET, &body, list, NULL);
    gs_leave(MPI_SUCCESS);
    held->loan = (gs_loan){body.home, body.file, body.value, body.changes != 0};
    return fault;
}

/* An application whose own disk fails still asks, so that the others learn their stripes. */
static bool borrow(call *all, const wish *wanted, holding *held) {
    if (all->rank == 0 && getentropy(&held->token, sizeof held->token))
        gs_die(1, "the system gives no random numbers");
    share(all, &held->token, sizeof held->token, 0);
    gs_fault fault = gs_replica_path(wanted->local, &held->copy.path);
    if (!fault.kind) fault = gs_replica_volunteer(&held->copy, held->token);
    agree(all, fault);
    call marking = *all;
    if (!all->error) all->fault.kind = GS_FINE;
    bool is_lent = !all->error && agree(all, ask_for_loan(all, wanted, held));
    gs_replica_unmark(&held->copy, held->token);
    if (is_lent) share(all, &held->loan, sizeof held->loan, 0);
    if (marking.fault.kind) all->fault = marking.fault;
    return is_lent;
}

static void fetch(call *all, holding *held) {
    bool is_mine = gs_replica_is_mine(&held->copy);
    int64_t copies = is_mine;
    reduce(all, &copies, 1, MPI_SUM);
    gs_fault fault = GS_NO_FAULT;
    bool has_fetched = false;
    if (is_mine && !all->error) {
        gs_enter(all->function);
        /* The application's other ranks at this site have no use for their windows meanwhile. */
        const gs_comm *spanning = gs_comm_find(all->comm);
        int64_t shares = GS_MAX(1, (spanning ? spanning->here->size : all->ranks) / copies);
        held->copy.window = GS_MIN(MOST_WINDOW, shares * gs_ask_window());
        fault = gs_replica_fetch(&held->copy, &held->loan, held->token);
        has_fetched = !fault.kind;
        gs_leave(MPI_SUCCESS);
    }
    if (agree(all, fault)) return;
    if (has_fetched) unlink(held->copy.path);
    /* No rank returns while a copy remains. */
    reduce(all, &copies, 1, MPI_SUM);
}

static int get(const char *function, const char *global, const char *local, int application,
               int applications, MPI_Datatype type, MPI_Offset *size, MPI_Comm comm) {
    call all;
    int error = begin(&all, function, comm);
    if (error) return error;
    MPI_Aint lower_bound, extent = 0;
    if (type != MPI_DATATYPE_NULL) PMPI_Type_get_extent(type, &lower_bound, &extent);
    wish wanted = {global, local, application, applications, extent};
    if (agree(&all, check(&wanted)) && !is_same_at_all(&all, hash_of(&wanted)))
        agree(&all, gs_fault_of(GS_NOT_SAME, "the ranks give different arguments"));
    if (all.fault.kind) return conclude(&all);

    holding *held = gs_alloc(sizeof *held);
    *held = (holding){.rank = all.rank, .ranks = all.ranks, .copy.as_fetched = -1};
    bool is_lent = borrow(&all, &wanted, held);
    gs_enter(function);
    if (gs_grid.active) held->copy.element = gs_type_of(type)->element;
    gs_leave(MPI_SUCCESS);
    if (!all.fault.kind) fetch(&all, held);
    if (all.fault.kind) {
        if (is_lent) tell_publisher(&all, held, GS_FILE_CLOSE, 0);
        gs_replica_forget(&held->copy);
        free(held);
        return conclude(&all);
    }
    if (size) *size = held->loan.size;
    gs_enter(function);
    gs_list_append(&holdings, &held->node);
    return gs_leave(MPI_SUCCESS);
}

/* The publisher changes nothing until it has the changes of all the application's copies. */
static void write_back(call *all, holding *held) {
    /* A broken link may have left the changes of an earlier try there. */
    call clearing = *all;
    if (held->has_tried_release)
        agree(&clearing, tell_publisher(all, held, GS_FILE_COMMIT, GIVE_UP));
    note_error(all, clearing.error);
    held->has_tried_release = true;

    int64_t fetched = held->loan.size, size = fetched;
    bool has_sent = false;
    gs_fault fault = GS_NO_FAULT;
    gs_enter(all->function);
    if (gs_replica_is_mine(&held->copy))
        fault = gs_replica_send_changes(&held->copy, &held->loan, &size, &has_sent);
    gs_leave(MPI_SUCCESS);
    agree(all, fault);

    enum { SENT, LONGEST, SHORTEST, FACTS };
    int64_t most[FACTS] = {has_sent, size, -size};
    reduce(all, most, FACTS, MPI_MAX);
    size = -most[SHORTEST] < fetched ? -most[SHORTEST] : most[LONGEST];
    if (size < fetched && most[LONGEST] > fetched)
        agree(all, gs_fault_of(GS_CONFLICT, "one of its copies has shrunk, and another has grown"));
    bool has_changed = most[SENT] || size != fetched;
    if (has_changed && !all->fault.kind) all->fault = clearing.fault;
    if (all->fault.kind && most[SENT])
        tell_publisher(all, held, GS_FILE_COMMIT, GIVE_UP);
    else if (!all->fault.kind && has_changed)
        agree(all, tell_publisher(all, held, GS_FILE_COMMIT, size));
}

static int release(const char *local, MPI_Comm comm) {
    call all;
    int error = begin(&all, "MPI_Conn_releasefile", comm);
    if (error) return error;
    gs_enter(all.function);
    holding *held = holding_of(local);
    gs_leave(MPI_SUCCESS);
    gs_fault fault = held ? GS_NO_FAULT
                          : gs_fault_of(GS_BAD_FILE, "'%s' is not the local name of a global file",
                                        local ? local : "(null)");
    if (agree(&all, fault)) {
        bool is_same = is_same_at_all(&all, held->token) && held->ranks == all.ranks;
        agree(&all, is_same
                        ? GS_NO_FAULT
                        : gs_fault_of(GS_NOT_SAME, "other ranks got %s than release it", local));
    }
    if (all.fault.kind) return conclude(&all);

    write_back(&all, held);
    if (all.fault.kind) {
        size_t used = strlen(all.fault.text);
        snprintf(all.fault.text + used, sizeof all.fault.text - used, "; the copy %s is kept",
                 local);
        return conclude(&all);
    }
    /* If the publisher is gone, it has forgotten the loan. */
    tell_publisher(&all, held, GS_FILE_CLOSE, 0);
    if (gs_replica_is_mine(&held->copy)) unlink(held->copy.path);
    gs_enter(all.function);
    gs_list_remove(&holdings, &held->node);
    gs_leave(MPI_SUCCESS);
    gs_replica_forget(&held->copy);
    free(held);
    return PMPI_Barrier(comm);
}

static int warn_of_holdings(MPI_Comm comm, int key, void *value, void *state) {
    (void)comm, (void)key, (void)value, (void)state;
    GS_LIST_EACH (node, &holdings) {
        const holding *held = GS_ITEM(node, holding, node);
        if (held->rank == 0)
            fprintf(stderr, "gridspan: rank %d: %s was not released, so it is not written back\n",
                    gs_fault_rank(), held->copy.path);
    }
    return MPI_SUCCESS;
}

static void start(void) {
    int level, key;
    /* A job of one site has had no use for the lock so far. */
    GS_MUST(native.Query_thread(&level));
    if (!gs_grid.active) gs_threads = level == MPI_THREAD_MULTIPLE;
    GS_MUST(native.Comm_create_keyval(MPI_COMM_NULL_COPY_FN, warn_of_holdings, &key, NULL));
    GS_MUST(native.Comm_set_attr(MPI_COMM_SELF, key, NULL));
    GS_MUST(native.Comm_free_keyval(&key));
}

__attribute__((visibility("default"))) const gridspan_global_files *gridspan_global_files_1(void) {
    static const gridspan_global_files calls = {get, release};
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!gs_link_is_open()) return NULL;
    pthread_once(&once, start);
    return &calls;
}
