#include "io/file.h"

#include <stdio.h>

#include "coll/schedule.h"
#include "io/ask.h"
#include "io/direct.h"
#include "io/own_program.h"
#include "p2p/progress.h"

gs_map gs_files;
static gs_list all;

static gs_file *first_that(bool (*has_work)(const gs_file *)) {
    GS_LIST_EACH (node, &all)
        if (has_work(GS_ITEM(node, gs_file, node))) return GS_ITEM(node, gs_file, node);
    return NULL;
}

static bool awaits_flush(const gs_file *file) { return file->is_unflushed && !file->is_busy; }
static bool awaits_sync(const gs_file *file) { return file->is_unsynced; }

static void note_loss(gs_file *file, gs_fault fault) {
    if (!fault.kind || file->loss_since_sync) return;
    file->untold_loss = file->loss_since_sync = fault.kind;
    snprintf(file->loss_text, sizeof file->loss_text, "an earlier write was lost: %s", fault.text);
}

/* Many programs order their accesses by a barrier alone, which is enough on one file system. */
static void before_barrier(void) {
    for (gs_file *file; (file = first_that(awaits_flush));) {
        file->is_busy = true;
        note_loss(file, gs_file_flush(file));
        file->is_busy = false;
    }
    GS_LIST_EACH (node, &all) {
        gs_file *file = GS_ITEM(node, gs_file, node);
        file->is_stale |= (file->amode & MPI_MODE_RDWR) != 0;
    }
}

void gs_file_register(gs_file *file) {
    gs_map_put(&gs_files, GS_KEY(file->handle), file);
    gs_list_append(&all, &file->node);
    gs_before_barrier = before_barrier;
}

void gs_file_unregister(gs_file *file) {
    gs_map_remove(&gs_files, GS_KEY(file->handle));
    gs_list_remove(&all, &file->node);
}

gs_fault gs_file_tell_loss(gs_file *file) {
    gs_fault fault = {file->untold_loss, file->loss_text};
    file->untold_loss = GS_FINE;
    /* Few programs look at what a write returns. */
    if (fault.kind && file->is_unsynced) gs_fault_print(fault);
    return fault;
}

gs_fault gs_file_enter(gs_file *file) {
    for (gs_patience patience = {0}; file->is_busy;) gs_idle(&patience);
    file->is_busy = true;
    if (file->is_unflushed && file->direct == MPI_FILE_NULL)
        gs_progress();
    else
        gs_tick();
    return gs_file_tell_loss(file);
}

int gs_file_leave(gs_file *file, gs_fault fault) {
    file->is_busy = false;
    return gs_fault_raise(file->handle, fault);
}

void gs_file_on_loss(const gs_file_body *body, const char *text) {
    GS_LIST_EACH (node, &all) {
        gs_file *file = GS_ITEM(node, gs_file, node);
        if (file->home == body->home && file->number == body->file)
            note_loss(file, (gs_fault){(gs_fault_kind)body->detail, text});
    }
}

gs_fault gs_file_ask(gs_file *file, gs_file_op op, uint32_t detail, int64_t *value) {
    if (file->is_own_program) return gs_own_program_ask(file, op, value);
    gs_write_behind_send(file);
    gs_file_body body = {
        .file = file->number, .home = file->home, .detail = detail, .value = *value};
    gs_fault fault = gs_ask_and_wait(op, &body, NULL, NULL);
    if (!fault.kind) *value = body.value;
    return fault;
}

static gs_fault flush(gs_file *file, uint32_t flags) {
    int64_t value = file->syncs;
    flags |= file->has_written_directly && file->is_unflushed ? GS_FLUSH_WROTE_DIRECTLY : 0;
    file->is_unflushed = false;
    gs_fault fault = gs_file_ask(file, GS_FILE_FLUSH, flags, &value);
    if (!fault.kind) file->size = value;
    return fault;
}

gs_fault gs_file_flush(gs_file *file) { return flush(file, 0); }

gs_fault gs_file_sync(gs_file *file) {
    note_loss(file, gs_direct_sync(file));
    note_loss(file, flush(file, GS_FLUSH_DURABLE));
    gs_file_tell_loss(file);
    file->is_unsynced = file->has_written_directly = false;
    gs_fault fault = {file->loss_since_sync, file->loss_text};
    file->loss_since_sync = GS_FINE;
    return fault;
}

gs_fault gs_file_settle(gs_file *file, gs_fault own, int64_t value) {
    gs_in_step_before_flush(file);
    if (file->is_unflushed) note_loss(file, gs_file_flush(file));
    file->is_stale = true;
    file->has_written_together = false;
    return gs_fault_agree(file->comm, own.kind ? own : gs_file_tell_loss(file), value);
}

void gs_file_await_reads(gs_file *file) {
    for (gs_patience patience = {0}; file->reads_under_way > 0;) gs_idle_for_frame(&patience);
}

void gs_files_stop(void) {
    for (gs_file *file; (file = first_that(awaits_sync));) {
        gs_fault fault = gs_file_sync(file);
        if (fault.kind) gs_die(1, "a file was left open, and %s", fault.text);
    }
    GS_LIST_EACH (node, &all) gs_read_ahead_stop(GS_ITEM(node, gs_file, node));
}
