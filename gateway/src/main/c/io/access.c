/* No access waits for another site unless it must: a collective one is each rank's own, and the
 * gateway merges the site's pieces. */
#include "io/access.h"

#include "io/buffer.h"
#include "io/direct.h"
#include "io/pointers.h"
#include "p2p/status.h"

/* A nonblocking read up to this size may wait for what is being read ahead. */
enum { SMALL_READ_BYTES = 64 << 10 };

static const gs_envelope NOBODY = {.source = GS_ANY, .tag = GS_ANY};

typedef struct {
    gs_transfer transfer;
    gs_file_buffer buffer;
    gs_request *request;
} later_read;

static gs_fault check(const gs_file *file, const gs_access *access) {
    if (access->writes && (file->amode & MPI_MODE_RDONLY))
        return gs_fault_of(GS_READ_ONLY, "the file is open for reading only");
    if (!access->writes && (file->amode & MPI_MODE_WRONLY))
        return gs_fault_of(GS_ACCESS, "the file is open for writing only");
    if (access->placement <= GS_AT_OWN_POINTER && (file->amode & MPI_MODE_SEQUENTIAL))
        return gs_fault_of(GS_NOT_ALLOWED, "a sequential file has the shared pointer alone");
    if (access->offset < 0 || access->offset > INT64_MAX / 4 / file->view.etype_size)
        return gs_fault_of(GS_BAD_ARGUMENT, "the offset is %lld", (long long)access->offset);
    return GS_NO_FAULT;
}

/* Moves the pointer that the access uses. A rank with a fault still keeps the others company. */
static gs_fault place(gs_file *file, const gs_access *access, gs_fault fault, int64_t bytes,
                      int64_t *position) {
    if (access->is_collective && !access->writes && file->has_written_together)
        fault = gs_file_settle(file, fault, 0);
    file->has_written_together |= access->is_collective && access->writes;
    if (access->placement == GS_IN_RANK_ORDER) {
        gs_fault own = gs_pointer_take_in_order(file, fault.kind ? 0 : bytes, position);
        return fault.kind ? fault : own;
    }
    if (fault.kind) return fault;
    if (access->placement == GS_AT_SHARED_POINTER) return gs_pointer_take(file, bytes, position);
    *position =
        access->placement == GS_AT_OFFSET ? access->offset * file->view.etype_size : file->position;
    file->position += access->placement == GS_AT_OWN_POINTER ? bytes : 0;
    return fault;
}

static void write_bytes(gs_file *file, int64_t position, gs_file_buffer *buffer) {
    gs_file_buffer_pack(buffer);
    file->is_unflushed = file->is_unsynced = true;
    if (gs_direct_write(file, position, buffer->bytes, buffer->size)) return;
    gs_read_ahead_on_write(file, position, buffer->size);
    gs_write_behind_add(file, position, buffer->bytes, buffer->size, buffer->data.type->element);
}

static void raise_on_file(const gs_request *request) {
    gs_file *file = gs_map_get(&gs_files, GS_KEY(request->owner));
    if (file) gs_fault_raise(file->handle, gs_fault_of(GS_IO, "a nonblocking read failed"));
}

static void finish_later_read(gs_transfer *transfer) {
    later_read *read = (later_read *)transfer;
    transfer->file->reads_under_way--;
    gs_file_buffer_release(&read->buffer, transfer->got);
    read->request->bytes = transfer->got;
    read->request->error = gs_fault_class(gs_transfer_fault(transfer));
    gs_request_complete(read->request);
    free(read);
}

/* Takes over the buffer. */
static void start_later_read(gs_transfer transfer, gs_file_buffer buffer, gs_request *request) {
    later_read *read = gs_alloc(sizeof *read);
    *read = (later_read){transfer, buffer, request};
    read->transfer.on_done = finish_later_read;
    request->raise_error = raise_on_file;
    request->owner = (void *)(uintptr_t)transfer.file->handle;
    transfer.file->reads_under_way++;
    gs_request_expect(request);
    gs_transfer_start(&read->transfer);
}

/* Sets *moved to -1 if it goes on in the request. */
static gs_fault read_bytes(gs_file *file, int64_t position, gs_file_buffer *buffer,
                           gs_request *request, int64_t *moved) {
    if (gs_direct_read(file, position, buffer->bytes, moved)) return GS_NO_FAULT;
    if (file->is_own_program) return gs_fault_of(GS_IO, "the program's file cannot be read");
    if (file->is_stale && !file->is_atomic) {
        file->is_stale = false;
        gs_read_ahead_stop(file);
        gs_fault fault = gs_file_flush(file);
        if (fault.kind) return fault;
    }
    gs_write_behind_send(file);
    gs_transfer transfer = {.file = file,
                            .pattern = gs_pattern_from(position),
                            .bytes = buffer->size,
                            .into = buffer->bytes,
                            .element = buffer->data.type->element};
    if (!file->is_atomic) {
        gs_read_ahead_announce(file);
        if ((!request || buffer->size <= SMALL_READ_BYTES) &&
            gs_read_ahead_expects(file, position, buffer->size))
            return gs_read_ahead_take(file, buffer->bytes, moved, transfer.element);
        if (request) {
            start_later_read(transfer, *buffer, request);
            *moved = -1;
            return GS_NO_FAULT;
        }
    }
    gs_transfer_start(&transfer);
    gs_fault fault = gs_transfer_await(&transfer);
    *moved = transfer.got;
    return fault;
}

static gs_fault move(gs_file *file, bool writes, int64_t position, gs_file_buffer *buffer,
                     gs_request *request, int64_t *moved) {
    if (!gs_view_reaches(&file->view, position, buffer->size))
        return writes || file->view.size > 0
                   ? gs_fault_of(GS_BAD_ARGUMENT, "the view does not reach so far")
                   : GS_NO_FAULT;
    gs_fault fault = GS_NO_FAULT;
    if (file->is_atomic) fault = gs_file_ask(file, GS_FILE_LOCK, 0, &(int64_t){0});
    *moved = buffer->size;
    if (!fault.kind && writes) write_bytes(file, position, buffer);
    if (!fault.kind && !writes) fault = read_bytes(file, position, buffer, request, moved);
    if (file->is_atomic) {
        gs_fault unlocking = gs_file_ask(file, GS_FILE_UNLOCK, 0, &(int64_t){0});
        if (!fault.kind) fault = unlocking.kind ? unlocking : gs_file_tell_loss(file);
    }
    return fault;
}

static gs_fault perform(gs_file *file, const gs_access *access, gs_request *request,
                        int64_t *moved) {
    gs_fault lost = gs_file_enter(file);
    gs_file_buffer buffer;
    gs_fault fault =
        gs_file_buffer_make(&buffer, &file->view, access->base, access->count, access->type);
    if (!fault.kind) fault = check(file, access);
    int64_t position = 0;
    *moved = 0;
    fault = place(file, access, fault, buffer.size, &position);
    if (!fault.kind && buffer.size > 0)
        fault = move(file, access->writes, position, &buffer, lost.kind ? NULL : request, moved);
    if (access->is_collective && access->writes) gs_in_step_after_write(file, buffer.size);
    if (fault.kind) *moved = 0;
    if (*moved >= 0) gs_file_buffer_release(&buffer, access->writes ? 0 : *moved);
    return lost.kind ? lost : fault;
}

int gs_access_run(gs_file *file, gs_access access, MPI_Status *status) {
    int64_t moved;
    gs_fault fault = perform(file, &access, NULL, &moved);
    gs_status_set(status, NOBODY, moved);
    return gs_file_leave(file, fault);
}

int gs_access_start(gs_file *file, gs_access access, MPI_Request *handle) {
    gs_request *request = gs_request_empty();
    request->is_receive = true;
    request->envelope = NOBODY;
    int64_t moved;
    gs_fault fault = perform(file, &access, request, &moved);
    if (moved >= 0) {
        request->bytes = moved;
        gs_request_complete(request);
    }
    *handle = fault.kind ? MPI_REQUEST_NULL : gs_request_publish(request);
    if (fault.kind) gs_request_destroy(request);
    return gs_file_leave(file, fault);
}

int gs_access_begin(gs_file *file, gs_access access) {
    if (file->split == MPI_REQUEST_NULL) return gs_access_start(file, access, &file->split);
    return gs_fault_raise(file->handle, gs_fault_of(GS_IO, "another split call is under way"));
}

int gs_access_end(gs_file *file, MPI_Status *status) {
    if (file->split != MPI_REQUEST_NULL) return gs_Wait(&file->split, status);
    return gs_fault_raise(file->handle, gs_fault_of(GS_IO, "no split call is under way"));
}
