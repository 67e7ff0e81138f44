/* file_views SEED VIEWS: reads a file through random nested datatypes of every constructor, and
 * compares that with what MPI_Pack takes from the same bytes in memory. */
#include "file_support.h"

enum { FILE_BYTES = 2 * MIB, MAX_BLOCKS = 4 };

static MPI_Aint extent_of(MPI_Datatype type) {
    MPI_Aint bound, extent;
    MPI_Type_get_extent(type, &bound, &extent);
    return extent;
}

static MPI_Datatype draw_array(MPI_Datatype element) {
    int dimensions = 1 + draw(3), order = draw(2) ? MPI_ORDER_C : MPI_ORDER_FORTRAN, ranks = 1;
    int sizes[3], lengths[3], starts[3], kinds[3], blocks[3], processes[3];
    for (int axis = 0; axis < dimensions; axis++) {
        static const int all[] = {MPI_DISTRIBUTE_NONE, MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_CYCLIC};
        sizes[axis] = 4 + draw(4);
        lengths[axis] = 1 + draw(sizes[axis]);
        starts[axis] = draw(sizes[axis] - lengths[axis] + 1);
        kinds[axis] = all[draw(3)];
        ranks *= processes[axis] = kinds[axis] == MPI_DISTRIBUTE_NONE ? 1 : 1 + draw(2);
        int is_given = kinds[axis] == MPI_DISTRIBUTE_CYCLIC && draw(2);
        blocks[axis] = is_given ? 1 + draw(3) : MPI_DISTRIBUTE_DFLT_DARG;
    }
    MPI_Datatype type;
    if (draw(2))
        MPI_Type_create_subarray(dimensions, sizes, lengths, starts, order, element, &type);
    else
        MPI_Type_create_darray(ranks, draw(ranks), dimensions, sizes, kinds, blocks, processes,
                               order, element, &type);
    return type;
}

/* Its displacements rise, and its lower bound is 0. */
static MPI_Datatype draw_type(int depth) {
    MPI_Datatype basics[] = {MPI_BYTE, MPI_SHORT, MPI_DOUBLE, MPI_SHORT_INT, MPI_DOUBLE_INT};
    MPI_Datatype made, type, parts[MAX_BLOCKS];
    if (depth == 0) {
        MPI_Type_dup(basics[draw(COUNT_OF(basics))], &type);
        return type;
    }
    int kind = draw(9), count = 1 + draw(MAX_BLOCKS), lengths[MAX_BLOCKS], places[MAX_BLOCKS];
    MPI_Aint offsets[MAX_BLOCKS], end = 0;
    for (int i = 0; i < MAX_BLOCKS; i++) {
        parts[i] = i == 0 || kind == 7 ? draw_type(depth - 1) : parts[0];
        lengths[i] = i == 0 ? 1 + draw(3) : draw(lengths[0] + 1);
        places[i] = (i ? places[i - 1] + lengths[0] : 0) + draw(2);
        offsets[i] = end + draw(7);
        end = offsets[i] + lengths[0] * extent_of(parts[i]);
    }
    MPI_Aint stride = lengths[0] * extent_of(parts[0]) + draw(9);
    if (kind == 0) MPI_Type_contiguous(count, parts[0], &made);
    if (kind == 1) MPI_Type_vector(count, lengths[0], lengths[0] + draw(3), parts[0], &made);
    if (kind == 2) MPI_Type_create_hvector(count, lengths[0], stride, parts[0], &made);
    if (kind == 3) MPI_Type_indexed(count, lengths, places, parts[0], &made);
    if (kind == 4) MPI_Type_create_hindexed(count, lengths, offsets, parts[0], &made);
    if (kind == 5) MPI_Type_create_indexed_block(count, lengths[0], places, parts[0], &made);
    if (kind == 6) MPI_Type_create_hindexed_block(count, lengths[0], offsets, parts[0], &made);
    if (kind == 7) MPI_Type_create_struct(count, lengths, offsets, parts, &made);
    if (kind == 8) made = draw_array(parts[0]);
    for (int i = 0; i < (kind == 7 ? MAX_BLOCKS : 1); i++) MPI_Type_free(&parts[i]);
    MPI_Aint first, span;
    MPI_Type_get_true_extent(made, &first, &span);
    MPI_Type_create_resized(made, 0, first + span + draw(2) * draw(9), &type);
    MPI_Type_free(&made);
    return type;
}

static void check_view(MPI_File file, const char *image, MPI_Datatype type) {
    int bytes, packed = 0, displacement = draw(1000);
    MPI_Type_size(type, &bytes);
    int copies = (int)((FILE_BYTES - displacement) / extent_of(type));
    copies = copies > 40 ? 40 : copies;
    OK(MPI_File_set_view(file, displacement, MPI_BYTE, type, "native", MPI_INFO_NULL));
    if (copies == 0) return;
    char *expected = allocate((size_t)(copies * bytes)),
         *found = allocate((size_t)(copies * bytes));
    MPI_Pack(image + displacement, copies, type, expected, copies * bytes, &packed, MPI_COMM_SELF);
    int from = draw(packed), length = packed - from;
    MPI_Status status;
    OK(MPI_File_read_at(file, from, found, length, MPI_BYTE, &status));
    CHECK_EQ(count_of(&status, MPI_BYTE), length);
    CHECK(memcmp(found, expected + from, (size_t)length) == 0);
    MPI_Offset offset;
    OK(MPI_File_get_byte_offset(file, from, &offset));
    CHECK_EQ(image[offset], expected[from]);

    /* The view's end is the file's. */
    OK(MPI_File_seek(file, -1, MPI_SEEK_END));
    OK(MPI_File_read(file, found, packed, MPI_BYTE, &status));
    CHECK_EQ(count_of(&status, MPI_BYTE), 1);
    free(expected);
    free(found);
}

int main(int count, char **arguments) {
    start(&count, &arguments);
    CHECK(count == 3);
    dice = strtoull(arguments[1], NULL, 10) * 100 + (uint64_t)rank;
    char *image = filled(FILE_BYTES, 1);
    MPI_File file = open_file("image", NEW_FILE | MPI_MODE_DELETE_ON_CLOSE, NULL);
    OK(MPI_File_write_all(file, image, rank == size - 1 ? FILE_BYTES : 0, MPI_BYTE,
                          MPI_STATUS_IGNORE));
    sync_barrier_sync(file);
    for (int view = 0; view < atoi(arguments[2]); view++) {
        snprintf(activity, sizeof activity, "view %d of rank %d", view, rank);
        MPI_Datatype type = draw_type(draw(4));
        MPI_Type_commit(&type);
        check_view(file, image, type);
        MPI_Type_free(&type);
    }
    OK(MPI_File_close(&file));
    return finish("file_views");
}
