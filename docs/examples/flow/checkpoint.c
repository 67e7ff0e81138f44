#include "checkpoint.h"

#include "../common/program.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { VERSION = 1 };
static const char MAGIC[8] = {'F', 'L', 'O', 'W', 'C', 'K', 'P', 'T'};

/* SplitMix64's finaliser: a one-to-one map in which every bit affects all others. */
static uint64_t mix(uint64_t x) {
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

static uint64_t digest(uint64_t seed, const void *data, size_t bytes) {
    uint64_t sum = mix(seed + 1), word;
    for (size_t at = 0; at < bytes; at += sizeof word) {
        memcpy(&word, (const char *)data + at, sizeof word);
        sum = mix(sum ^ word);
    }
    return sum;
}

static uint64_t header_checksum(const checkpoint_header *header) {
    return digest(0, header, offsetof(checkpoint_header, checksum));
}

/* Each cell is hashed with its place, and the hashes combine in any order. */
static uint64_t cells_checksum(const block *b) {
    uint64_t sum = 0;
    for (int y = b->begin[Y]; y < b->end[Y]; y++) {
        for (int x = b->begin[X]; x < b->end[X]; x++) {
            sum ^= digest((uint64_t)y << 32 | (uint64_t)x, block_cell(b, x, y), sizeof(state));
        }
    }
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_UINT64_T, MPI_BXOR, b->comm);
    return sum;
}

/* Ends all ranks if a call failed at any. Error codes differ between MPIs, so only the rank that
 * got one can put it into words. */
static void check(MPI_Comm comm, int code, const char *verb, const char *name) {
    int rank, ranks, length, class;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &ranks);
    int failed = code == MPI_SUCCESS ? ranks : rank;
    MPI_Allreduce(MPI_IN_PLACE, &failed, 1, MPI_INT, MPI_MIN, comm);
    if (failed == ranks) return;
    char words[MPI_MAX_ERROR_STRING] = "", cause[200];
    MPI_Error_class(code, &class);
    MPI_Error_string(class, words, &length);
    snprintf(cause, sizeof cause, "%.199s", words);
    MPI_Bcast(cause, sizeof cause, MPI_CHAR, failed, comm);
    give_up(FAILED, "cannot %s the checkpoint %s: %s", verb, name, cause);
}

/* Some MPIs report a full disk only by a short count. */
static int completed(int code, MPI_Status *status, MPI_Datatype type, int expected) {
    int count = expected;
    if (code == MPI_SUCCESS) MPI_Get_count(status, type, &count);
    return count == expected ? code : MPI_ERR_IO;
}

/* The block's own cells, as part of a rectangle of cells whose first is at `corner`. */
static MPI_Datatype own_cells(const block *b, int columns, int rows, const int corner[AXES]) {
    int whole[] = {rows, columns, VARIABLES};
    int part[] = {b->end[Y] - b->begin[Y], b->end[X] - b->begin[X], VARIABLES};
    int start[] = {b->begin[Y] - corner[Y], b->begin[X] - corner[X], 0};
    MPI_Datatype type;
    MPI_Type_create_subarray(3, whole, part, start, MPI_ORDER_C, MPI_DOUBLE, &type);
    MPI_Type_commit(&type);
    return type;
}

static void transfer_cells(const block *b, MPI_File file, bool writing, const char *name) {
    const char *verb = writing ? "write" : "read";
    MPI_Datatype stored = own_cells(b, b->domain->cells[X], b->domain->cells[Y], (int[]){0, 0});
    MPI_Datatype held = own_cells(b, (int)b->stride[Y], b->end[Y] - b->begin[Y] + 2 * HALO,
                                  (int[]){b->begin[X] - HALO, b->begin[Y] - HALO});
    MPI_Status status;
    int code = MPI_File_set_view(file, sizeof(checkpoint_header), MPI_DOUBLE, stored, "native",
                                 MPI_INFO_NULL);
    check(b->comm, code, verb, name);
    code = writing ? MPI_File_write_all(file, b->cells, 1, held, &status)
                   : MPI_File_read_all(file, b->cells, 1, held, &status);
    check(b->comm, completed(code, &status, held, 1), verb, name);
    MPI_Type_free(&stored);
    MPI_Type_free(&held);
}

static MPI_File open_file(MPI_Comm comm, const char *name, int mode) {
    MPI_File file;
    int code = MPI_File_open(comm, name, mode, MPI_INFO_NULL, &file);
    check(comm, code, mode == MPI_MODE_RDONLY ? "read" : "write", name);
    return file;
}

static MPI_Offset file_bytes(int size) {
    return (MPI_Offset)sizeof(checkpoint_header) + (MPI_Offset)sizeof(state) * size * size;
}

/* MPI cannot rename, and MPI-IO may reach a file that not every rank sees. So if rank 0 fails, the
 * others try; it can succeed only once. */
static void rename_somewhere(const block *b, const char *draft, const char *name) {
    int renamed = 0;
    for (int turn = 0; turn < 2 && !renamed; turn++) {
        renamed = (b->rank > 0) == turn && rename(draft, name) == 0;
        MPI_Allreduce(MPI_IN_PLACE, &renamed, 1, MPI_INT, MPI_MAX, b->comm);
    }
    if (!renamed) give_up(FAILED, "the checkpoint is in %s, but cannot be named %s", draft, name);
}

void checkpoint_try(const block *b, const char *name) {
    char *draft = draft_name(name);
    MPI_File file =
        open_file(b->comm, draft, MPI_MODE_WRONLY | MPI_MODE_CREATE | MPI_MODE_DELETE_ON_CLOSE);
    check(b->comm, MPI_File_close(&file), "write", draft);
    free(draft);
}

void checkpoint_write(const block *b, const cavity_setup *setup, moment now, const char *name) {
    checkpoint_header header = {
        {0}, VERSION, setup->size, setup->mach, setup->reynolds, now, cells_checksum(b), 0};
    memcpy(header.magic, MAGIC, sizeof MAGIC);
    header.checksum = header_checksum(&header);

    char *draft = draft_name(name);
    MPI_File file = open_file(b->comm, draft, MPI_MODE_WRONLY | MPI_MODE_CREATE);
    int code = MPI_File_set_size(file, file_bytes(setup->size));
    if (code == MPI_SUCCESS && b->rank == 0) {
        MPI_Status status;
        code = MPI_File_write_at(file, 0, &header, sizeof header, MPI_BYTE, &status);
        code = completed(code, &status, MPI_BYTE, sizeof header);
    }
    check(b->comm, code, "write", draft);
    transfer_cells(b, file, true, draft);
    check(b->comm, MPI_File_sync(file), "write", draft);
    check(b->comm, MPI_File_close(&file), "write", draft);
    rename_somewhere(b, draft, name);
    free(draft);
}

static void check_header(const checkpoint_header *header, MPI_Offset bytes, const char *name) {
    if (memcmp(header->magic, MAGIC, sizeof MAGIC) != 0) {
        give_up(FAILED, "%s is no checkpoint of this program", name);
    }
    if (header->checksum != header_checksum(header)) {
        give_up(FAILED, "the checkpoint %s is damaged: its header has the wrong checksum", name);
    }
    if (header->version != VERSION) {
        give_up(FAILED, "the checkpoint %s has format %d, not %d", name, header->version, VERSION);
    }
    if (header->size < CAVITY_LEAST.size || header->size > CAVITY_MOST.size) {
        give_up(FAILED, "the checkpoint %s has the size %d, not one from %d to %d", name,
                header->size, CAVITY_LEAST.size, CAVITY_MOST.size);
    }
    if (bytes != file_bytes(header->size)) {
        give_up(FAILED, "the checkpoint %s is damaged: it has %lld bytes, not %lld", name,
                (long long)bytes, (long long)file_bytes(header->size));
    }
}

checkpoint_header checkpoint_read_header(MPI_Comm comm, const char *name) {
    checkpoint_header header = {0};
    MPI_File file = open_file(comm, name, MPI_MODE_RDONLY);
    MPI_Offset bytes = 0;
    MPI_Status status;
    check(comm, MPI_File_get_size(file, &bytes), "read", name);
    int count = bytes < (MPI_Offset)sizeof header ? (int)bytes : (int)sizeof header;
    check(comm, MPI_File_read_at_all(file, 0, &header, count, MPI_BYTE, &status), "read", name);
    MPI_File_close(&file);
    check_header(&header, bytes, name);
    return header;
}

void checkpoint_read_cells(block *b, const checkpoint_header *header, const char *name) {
    MPI_File file = open_file(b->comm, name, MPI_MODE_RDONLY);
    transfer_cells(b, file, false, name);
    MPI_File_close(&file);
    if (cells_checksum(b) != header->cells_checksum) {
        give_up(FAILED, "the checkpoint %s is damaged: its cells have the wrong checksum", name);
    }
}
