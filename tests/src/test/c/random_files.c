/* random_files SEED ROUNDS MODE...: writes MODE.bin through random views, in which the ranks'
 * pieces interleave at any byte, and reads it through others. Every mode gets the same draws. Each
 * rank prints a digest of what it read, and the files are the same under every correct MPI. */
#include "file_support.h"

enum { MAX_PIECES = 3000 };

/* A rank's part of a round. */
typedef struct {
    MPI_Datatype type;
    MPI_Offset displacement;
    int bytes;
} part;

static uint64_t digest;

static int draw_length(void) {
    static const int limits[] = {3, 20, 20, 900, 900, 5000, 70000, 300000};
    return 1 + draw(limits[draw(COUNT_OF(limits))]);
}

static part finish_part(MPI_Datatype type, MPI_Offset displacement, int copies) {
    int bytes;
    MPI_Type_commit(&type);
    MPI_Type_size(type, &bytes);
    return (part){type, displacement, bytes * copies};
}

/* Pieces of any length, each for any rank or for none. */
static part scattered(int owner, MPI_Offset displacement) {
    static int lengths[MAX_PIECES];
    static MPI_Aint offsets[MAX_PIECES];
    int longest = draw_length(), count = 0, at = 0;
    for (int piece = 0; piece < MAX_PIECES && (at < 2 * MIB || piece < size); piece++) {
        int length = 1 + draw(longest), whose = piece < size ? piece : draw(size + 1);
        lengths[count] = length;
        offsets[count] = at;
        count += whose == owner;
        at += length;
    }
    MPI_Datatype type;
    MPI_Type_create_hindexed(count, lengths, offsets, MPI_BYTE, &type);
    return finish_part(type, displacement, 1);
}

/* The ranks take turns, and the filetype repeats. */
static part cyclic(int owner, MPI_Offset displacement) {
    int length = draw_length(), turn = size * length + draw(3);
    int copies = 1 + draw(1 + (length < 20 ? 64 * KIB : 3 * MIB) / turn);
    MPI_Datatype piece, type;
    MPI_Type_contiguous(length, MPI_BYTE, &piece);
    MPI_Type_create_resized(piece, 0, turn, &type);
    MPI_Type_free(&piece);
    return finish_part(type, displacement + (MPI_Offset)owner * length, copies);
}

static part columns(int owner, MPI_Offset displacement) {
    int width = 1 + draw(300), margin = draw(5);
    int sizes[] = {2 + draw(20), 2 + draw(60), size * width + margin};
    int lengths[] = {sizes[0] - 1, 1 + draw(sizes[1]), width};
    int starts[] = {draw(2), sizes[1] - lengths[1], margin + owner * width};
    MPI_Datatype type;
    MPI_Type_create_subarray(3, sizes, lengths, starts, MPI_ORDER_C, MPI_BYTE, &type);
    return finish_part(type, displacement, 1);
}

static part draw_part(int kind, int owner) {
    MPI_Offset displacement = draw(MIB);
    return (kind == 0 ? scattered : kind == 1 ? cyclic : columns)(owner, displacement);
}

/* One call of any kind. The individual pointer must be at `at`, and ends after the bytes. */
static void transfer(MPI_File file, int writes, int how, int at, char *data, int count,
                     MPI_Datatype type) {
    MPI_Status status;
    MPI_Request request = MPI_REQUEST_NULL;
#define EITHER(read, write, ...)                                                                   \
    OK(writes ? MPI_File_##write(file, __VA_ARGS__) : MPI_File_##read(file, __VA_ARGS__))
    if (how == 0) EITHER(read, write, data, count, type, &status);
    if (how == 1) EITHER(read_all, write_all, data, count, type, &status);
    if (how == 2) EITHER(iread, iwrite, data, count, type, &request);
    if (how == 3) EITHER(read_all_begin, write_all_begin, data, count, type);
    if (how == 3) EITHER(read_all_end, write_all_end, data, &status);
    if (how == 4) EITHER(read_at, write_at, at, data, count, type, &status);
    if (how == 5) EITHER(read_at_all, write_at_all, at, data, count, type, &status);
    if (how == 6) EITHER(iread_at, iwrite_at, at, data, count, type, &request);
    if (request != MPI_REQUEST_NULL) OK(MPI_Wait(&request, &status));
    if (how >= 4) OK(MPI_File_seek(file, at + count, MPI_SEEK_SET));
}

/* Moves the part in a number of calls, from memory that may have gaps. Returns its digest. */
static uint64_t move_part(MPI_File file, part own, int writes, uint64_t key) {
    OK(MPI_File_set_view(file, own.displacement, MPI_BYTE, own.type, "native", MPI_INFO_NULL));
    int spread = 1 + (draw(4) == 0), calls = 1 + draw(draw(2) ? 3 : 40), how = draw(8);
    char *data = filled((size_t)(spread * own.bytes), key);
    MPI_Datatype spaced;
    MPI_Type_create_resized(MPI_BYTE, 0, spread, &spaced);
    MPI_Type_commit(&spaced);
    for (int call = 0, at = 0, length = own.bytes / calls; call < calls; call++, at += length) {
        if (call == calls - 1) length = own.bytes - at;
        transfer(file, writes, how < 7 ? how : draw(7), at, data + spread * at, length, spaced);
    }
    uint64_t hash = 0;
    for (int i = 0; i < own.bytes; i++)
        hash = hash * 1099511628211u + (unsigned char)data[spread * i];
    MPI_Type_free(&spaced);
    free(data);
    return hash;
}

static void play_round(MPI_File file, int round) {
    part own = draw_part(draw(3), rank);
    uint64_t written = move_part(file, own, 1, (uint64_t)(round * size + rank));
    if (draw(2)) CHECK(move_part(file, own, 0, 0) == written);
    MPI_Type_free(&own.type);
    sync_barrier_sync(file);
    for (int reads = draw(3); reads > 0; reads--) {
        part other = draw_part(draw(3), draw(2) ? 0 : (rank + 1) % size);
        digest = scramble(digest ^ move_part(file, other, 0, 0));
        MPI_Type_free(&other.type);
    }
    sync_barrier_sync(file);
}

int main(int count, char **arguments) {
    start(&count, &arguments);
    CHECK(count > 3);
    for (int mode = 3; mode < count; mode++) {
        char name[64];
        snprintf(name, sizeof name, "%s.bin", arguments[mode]);
        dice = strtoull(arguments[1], NULL, 10);
        digest = 0;
        MPI_File file = open_file(name, NEW_FILE, arguments[mode]);
        /* MPIs differ in what they leave in a buffer that the file's end cuts short. */
        OK(MPI_File_set_size(file, 9 * MIB));
        for (int round = 0; round < atoi(arguments[2]); round++) {
            snprintf(activity, sizeof activity, "%s, round %d, rank %d", name, round, rank);
            play_round(file, round);
        }
        OK(MPI_File_close(&file));
        printf("%s rank %d digest %016llx\n", arguments[mode], rank, (unsigned long long)digest);
    }
    return finish("random_files");
}
