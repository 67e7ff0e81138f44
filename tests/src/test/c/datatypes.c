/* Datatypes across a link: counts and elements, partial items, addresses and packed data. */
#include "conformance.h"

#include <stddef.h>

typedef struct {
    char letter;
    double weight;
    short codes[3];
} particle;

static MPI_Datatype committed(MPI_Datatype type) {
    MPI_Type_commit(&type);
    return type;
}

static MPI_Datatype particle_type(void) {
    MPI_Datatype fields, whole;
    const MPI_Aint places[] = {offsetof(particle, letter), offsetof(particle, weight),
                               offsetof(particle, codes)};
    MPI_Type_create_struct(3, (int[]){1, 1, 3}, places,
                           (MPI_Datatype[]){MPI_CHAR, MPI_DOUBLE, MPI_SHORT}, &fields);
    MPI_Type_create_resized(fields, 0, sizeof(particle), &whole);
    MPI_Type_free(&fields);
    return committed(whole);
}

/* 17 packed bytes each, so that a 256 KiB chunk ends inside a field. */
enum { PARTICLES = 70001 };

static void receive_particles(int peer) {
    MPI_Datatype type = particle_type();
    particle *all = allocate((PARTICLES + 1) * sizeof *all);
    MPI_Status status;
    int elements;
    MPI_Recv(all, PARTICLES + 1, type, peer, 0, comm, &status);
    MPI_Get_elements(&status, type, &elements);
    CHECK(count_of(&status, type) == PARTICLES && elements == 5 * PARTICLES);
    for (int i = 0; i < PARTICLES; i++) {
        CHECK(all[i].letter == i % 100 && all[i].weight == i / 3.0 && all[i].codes[2] == i % 999);
    }
    CHECK(all[PARTICLES].weight == 0);
    free(all);
    MPI_Type_free(&type);
}

static void send_particles(void) {
    MPI_Datatype type = particle_type();
    particle *all = allocate(PARTICLES * sizeof *all);
    for (int i = 0; i < PARTICLES; i++) {
        all[i] = (particle){(char)(i % 100), i / 3.0, {1, 2, (short)(i % 999)}};
    }
    MPI_Send(all, PARTICLES, type, 0, 0, comm);
    free(all);
    MPI_Type_free(&type);
}

static void structures_with_padding(void) { with_each_peer(receive_particles, send_particles); }

static const int partial_counts[] = {0, 1, 7, 100001};

static void receive_partial_items(int peer) {
    MPI_Datatype triple, spaced;
    MPI_Type_vector(3, 1, 2, MPI_INT, &triple);
    MPI_Type_create_resized(triple, 0, 6 * sizeof(int), &spaced);
    MPI_Type_commit(&spaced);
    for (int n = 0; n < COUNT_OF(partial_counts); n++) {
        int sent = partial_counts[n], items = sent / 3 + 2, elements;
        int *data = allocate((size_t)items * 6 * sizeof(int));
        MPI_Status status;
        MPI_Count wide_elements;
        MPI_Recv(data, items, spaced, peer, 0, comm, &status);
        MPI_Get_elements(&status, spaced, &elements);
        MPI_Get_elements_x(&status, spaced, &wide_elements);
        CHECK(elements == sent && wide_elements == sent);
        CHECK_EQ(count_of(&status, spaced), sent % 3 ? MPI_UNDEFINED : sent / 3);
        for (int i = 0; i < items * 6; i++) {
            CHECK_EQ(data[i], i % 2 == 0 && i / 2 < sent ? i / 2 + 1 : 0);
        }
        free(data);
    }
    MPI_Type_free(&triple);
    MPI_Type_free(&spaced);
}

static void send_plain_ints(void) {
    for (int n = 0; n < COUNT_OF(partial_counts); n++) {
        int *data = allocate((size_t)partial_counts[n] * sizeof(int));
        for (int i = 0; i < partial_counts[n]; i++) {
            data[i] = i + 1;
        }
        MPI_Send(data, partial_counts[n], MPI_INT, 0, 0, comm);
        free(data);
    }
}

static void message_ends_inside_an_item(void) {
    with_each_peer(receive_partial_items, send_plain_ints);
}

static void absolute_addresses(void) {
    static double real;
    int whole = rank;
    MPI_Aint places[2];
    MPI_Datatype type;
    real = rank / 2.0;
    MPI_Get_address(&whole, &places[0]);
    MPI_Get_address(&real, &places[1]);
    MPI_Type_create_struct(2, (int[]){1, 1}, places, (MPI_Datatype[]){MPI_INT, MPI_DOUBLE}, &type);
    MPI_Type_commit(&type);
    MPI_Sendrecv_replace(MPI_BOTTOM, 1, type, far - rank, 0, far - rank, 0, comm, NO_STATUS);
    CHECK(whole == far - rank && real == whole / 2.0);
    MPI_Bcast(MPI_BOTTOM, 1, type, 0, comm);
    CHECK(whole == far && real == far / 2.0);
    MPI_Type_free(&type);
}

static void negative_stride(void) {
    MPI_Datatype backwards;
    int out[4] = {rank, 1, 2, 3}, in[4];
    MPI_Type_vector(4, 1, -1, MPI_INT, &backwards);
    MPI_Type_commit(&backwards);
    MPI_Sendrecv(&out[3], 1, backwards, far - rank, 0, in, 4, MPI_INT, far - rank, 0, comm,
                 NO_STATUS);
    CHECK(in[0] == 3 && in[1] == 2 && in[3] == far - rank);
    MPI_Type_free(&backwards);
}

/* Columns, resized so that neighbouring ones interleave in memory. */
static void interleaving_items_in_collectives(void) {
    enum { ROWS = 5 };
    MPI_Datatype strided, column;
    MPI_Type_vector(ROWS, 1, size, MPI_INT, &strided);
    MPI_Type_create_resized(strided, 0, sizeof(int), &column);
    MPI_Type_commit(&column);
    int matrix[ROWS * MAX_RANKS], mine[ROWS], back[ROWS];
    for (int row = 0; row < ROWS; row++) {
        mine[row] = row * size + rank;
    }
    MPI_Allgather(mine, ROWS, MPI_INT, matrix, 1, column, comm);
    for (int i = 0; i < ROWS * size; i++) {
        CHECK_EQ(matrix[i], i);
    }
    MPI_Scatter(matrix, 1, column, back, ROWS, MPI_INT, far, comm);
    CHECK(memcmp(mine, back, sizeof mine) == 0);
    MPI_Type_free(&strided);
    MPI_Type_free(&column);
}

static void empty_datatype(void) {
    MPI_Datatype empty;
    MPI_Status status;
    int out = 1, in = 2;
    MPI_Type_contiguous(0, MPI_INT, &empty);
    MPI_Type_commit(&empty);
    MPI_Sendrecv(&out, 5, empty, far - rank, 0, &in, 9, empty, far - rank, 0, comm, &status);
    MPI_Bcast(&in, 3, empty, 0, comm);
    CHECK(in == 2 && count_of(&status, empty) == 0 && status.MPI_SOURCE == far - rank);
    MPI_Type_free(&empty);
}

static void packed_meets_typed(void) {
    MPI_Datatype type = particle_type();
    particle mine = {'x', rank, {4, 5, 6}}, heard;
    char packed[64];
    int bytes = 0, room, peer = far - rank;
    MPI_Status status;
    MPI_Pack_size(1, type, comm, &room);
    MPI_Pack(&mine, 1, type, packed, room, &bytes, comm);
    MPI_Sendrecv(packed, bytes, MPI_PACKED, peer, 0, &heard, 1, type, peer, 0, comm, NO_STATUS);
    CHECK(heard.weight == peer && heard.codes[2] == 6);
    MPI_Sendrecv(&heard, 1, type, peer, 0, packed, room, MPI_PACKED, peer, 0, comm, &status);
    CHECK_EQ(count_of(&status, MPI_PACKED), bytes);
    MPI_Unpack(packed, bytes, &(int){0}, &heard, 1, type, comm);
    CHECK(heard.weight == rank && heard.letter == 'x');
    MPI_Type_free(&type);
}

/* These predefined types have padding, so their size is not their extent. */
static void predefined_pairs(void) {
    struct {
        double value;
        int index;
    } wide[3] = {[2] = {rank, 7}};
    struct {
        short value;
        int index;
    } narrow[3] = {[2] = {(short)rank, 8}};
    MPI_Status status;
    MPI_Sendrecv_replace(wide, 3, MPI_DOUBLE_INT, far - rank, 0, far - rank, 0, comm, &status);
    CHECK(wide[2].value == far - rank && wide[2].index == 7);
    CHECK_EQ(count_of(&status, MPI_DOUBLE_INT), 3);
    MPI_Sendrecv_replace(narrow, 3, MPI_SHORT_INT, far - rank, 0, far - rank, 0, comm, &status);
    CHECK(narrow[2].value == far - rank && narrow[2].index == 8);
}

static void replace_by_a_shorter_message(void) {
    if (rank == 0) {
        int data[4] = {1, 2, 3, 4};
        MPI_Status status;
        MPI_Sendrecv_replace(data, 4, MPI_INT, far, 0, MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &status);
        CHECK(data[0] == 9 && data[1] == 2 && count_of(&status, MPI_INT) == 1);
        CHECK(status.MPI_SOURCE == far && status.MPI_TAG == 5);
    } else if (rank == far) {
        int data[4];
        send_int(9, 0, 5, comm);
        MPI_Recv(data, 4, MPI_INT, 0, 0, comm, NO_STATUS);
        CHECK(data[0] == 1 && data[3] == 4);
    }
}

CONFORMANCE_MAIN("datatypes", CASE(structures_with_padding), CASE(message_ends_inside_an_item),
                 CASE(absolute_addresses), CASE(negative_stride),
                 CASE(interleaving_items_in_collectives), CASE(empty_datatype),
                 CASE(packed_meets_typed), CASE(predefined_pairs),
                 CASE(replace_by_a_shorter_message))
