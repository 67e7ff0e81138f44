/* solo_types SEED STEPS: draws datatypes and reductions, and prints what MPI makes of them. Every
 * correct MPI prints the same, be a long 4 bytes wide or 8. */
#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

enum { CELLS = 1 << 13, ORIGIN = CELLS / 2, MOST_PACKED = 1 << 14 };

static uint64_t state;

static uint64_t next(void) {
    uint64_t mixed = state += 0x9E3779B97F4A7C15u;
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9u;
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EBu;
    return mixed ^ mixed >> 31;
}

static int draw(int low, int high) { return low + (int)(next() % (uint64_t)(high - low + 1)); }

static unsigned long long digest(const void *bytes, size_t count) {
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++) hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001B3u;
    return hash;
}

/* A drawn type is over longs alone, with offsets in longs, or over types of one width everywhere.
 */
static bool of_longs;
static MPI_Aint unit;

static MPI_Datatype draw_basic(void) {
    MPI_Datatype longs[] = {MPI_LONG, MPI_AINT};
    MPI_Datatype others[] = {MPI_BYTE,   MPI_SHORT,      MPI_INT,       MPI_LONG_LONG,
                             MPI_DOUBLE, MPI_FLOAT,      MPI_WCHAR,     MPI_C_DOUBLE_COMPLEX,
                             MPI_2INT,   MPI_DOUBLE_INT, MPI_SHORT_INT, MPI_FLOAT_INT};
    return of_longs ? longs[draw(0, 1)] : others[draw(0, COUNT(others) - 1)];
}

static void release(MPI_Datatype type) {
    int integers, addresses, types, combiner;
    MPI_Type_get_envelope(type, &integers, &addresses, &types, &combiner);
    if (combiner != MPI_COMBINER_NAMED) MPI_Type_free(&type);
}

/* From where the type starts to where both its data and its extent have ended, in units. */
static int width_of(MPI_Datatype type) {
    MPI_Aint lb, extent;
    MPI_Type_get_extent(type, &lb, &extent);
    return (int)((extent + unit - 1) / unit);
}

static MPI_Datatype draw_type(int depth);

/* Where given and natural bounds mix, MPIs differ; so a struct gets bounds of its own. */
static MPI_Datatype draw_struct(int depth) {
    int count = draw(1, 3), lengths[3], at = 0;
    MPI_Aint places[3];
    MPI_Datatype parts[3], bare, made;
    for (int i = count - 1; i >= 0; i--) {
        MPI_Aint lb, extent;
        parts[i] = draw_type(depth - 1);
        lengths[i] = draw(1, 2);
        MPI_Type_get_extent(parts[i], &lb, &extent);
        places[i] = at * unit - lb;
        at += lengths[i] * width_of(parts[i]) + draw(0, 1);
    }
    MPI_Type_create_struct(count, lengths, places, parts, &bare);
    for (int i = 0; i < count; i++) release(parts[i]);
    if (depth == 1) return bare;
    MPI_Type_create_resized(bare, 0, at * unit, &made);
    release(bare);
    return made;
}

static MPI_Datatype draw_subarray(MPI_Datatype old) {
    int dimensions = draw(1, 3), sizes[3], subsizes[3], starts[3];
    for (int i = 0; i < dimensions; i++) {
        sizes[i] = draw(1, 3);
        subsizes[i] = draw(1, sizes[i]);
        starts[i] = draw(0, sizes[i] - subsizes[i]);
    }
    MPI_Datatype made;
    MPI_Type_create_subarray(dimensions, sizes, subsizes, starts,
                             draw(0, 1) ? MPI_ORDER_C : MPI_ORDER_FORTRAN, old, &made);
    return made;
}

/* Blocks never overlap, since the type is also received into. They may run backwards. */
static MPI_Datatype draw_type(int depth) {
    if (depth == 0) return draw_basic();
    int kind = draw(0, 10);
    if (kind == 0) return draw_struct(depth);
    MPI_Datatype old = draw_type(kind == 1 ? 0 : depth - 1), made = MPI_DATATYPE_NULL;
    int count = draw(1, 3), length = draw(1, 2), stride = length + draw(0, 1),
        width = width_of(old);
    if (draw(0, 3) == 0) stride = -stride - 1;
    int lengths[3], places[3];
    MPI_Aint addresses[3], lb, extent;
    for (int i = 0, first = draw(0, 2); i < count; i++) {
        lengths[i] = draw(1, length);
        places[i] = (first + i) % count * stride;
        addresses[i] = places[i] * width * unit;
    }
    MPI_Type_get_extent(old, &lb, &extent);
    if (kind == 1) made = draw_subarray(old);
    if (kind == 2) MPI_Type_contiguous(count, old, &made);
    if (kind == 3) MPI_Type_vector(count, length, stride, old, &made);
    if (kind == 4) MPI_Type_create_hvector(count, length, stride * width * unit, old, &made);
    if (kind == 5) MPI_Type_indexed(count, lengths, places, old, &made);
    if (kind == 6) MPI_Type_create_hindexed(count, lengths, addresses, old, &made);
    if (kind == 7) MPI_Type_create_indexed_block(count, length, places, old, &made);
    if (kind == 8) MPI_Type_create_hindexed_block(count, length, addresses, old, &made);
    if (kind == 9) MPI_Type_create_resized(old, lb - unit, (width + draw(1, 2)) * unit, &made);
    if (kind == 10) MPI_Type_dup(old, &made);
    release(old);
    return made;
}

static union {
    long longs[CELLS];
    _Alignas(16) uint64_t words[2 * CELLS];
} memory;

static void *origin(void) {
    return of_longs ? (void *)&memory.longs[ORIGIN] : &memory.words[2 * ORIGIN];
}

static unsigned long long digest_of_memory(void) {
    uint64_t hash = 0;
    for (int i = 0; i < (of_longs ? CELLS : 2 * CELLS); i++)
        hash = (hash ^ (of_longs ? (uint64_t)(int64_t)memory.longs[i] : memory.words[i])) * 31 + 1;
    return hash;
}

static void print_recipe(MPI_Datatype type) {
    int integer_count, address_count, type_count, combiner, integers[16];
    MPI_Aint addresses[3];
    MPI_Datatype types[3];
    MPI_Type_get_envelope(type, &integer_count, &address_count, &type_count, &combiner);
    MPI_Type_get_contents(type, integer_count, address_count, type_count, integers, addresses,
                          types);
    if (combiner == MPI_COMBINER_SUBARRAY)
        integers[integer_count - 1] = integers[integer_count - 1] == MPI_ORDER_C;
    printf(" recipe %d %llx", type_count, digest(integers, (size_t)integer_count * sizeof(int)));
    for (int i = 0; i < address_count; i++) printf(" %ld", (long)(addresses[i] / unit));
    for (int i = 0; i < type_count; i++) release(types[i]);
}

static void try_type(void) {
    of_longs = draw(0, 2) == 0;
    unit = of_longs ? sizeof(long) : 16;
    MPI_Aint scale = of_longs ? unit : 1, lb, extent, true_lb, true_extent;
    MPI_Datatype type = draw_type(draw(1, 3));
    int size, count = draw(1, 3), position = 0, elements, received;
    MPI_Type_commit(&type);
    MPI_Type_size(type, &size);
    MPI_Type_get_extent(type, &lb, &extent);
    MPI_Type_get_true_extent(type, &true_lb, &true_extent);
    printf("type size %ld bounds %ld %ld true %ld %ld", (long)(size / scale), (long)(lb / scale),
           (long)(extent / scale), (long)(true_lb / scale), (long)(true_extent / scale));
    print_recipe(type);

    uint64_t seed = next();
    if (of_longs)
        for (int i = 0; i < CELLS; i++) memory.longs[i] = (int32_t)(seed * (uint64_t)i >> 32);
    else
        for (int i = 0; i < 2 * CELLS; i++) memory.words[i] = seed * (uint64_t)i;
    static char packed[MOST_PACKED];
    MPI_Pack(origin(), count, type, packed, sizeof packed, &position, MPI_COMM_WORLD);
    printf(" packed %d %llx", position, digest(packed, (size_t)position));
    memset(&memory, 0, sizeof memory);
    MPI_Unpack(packed, position, &(int){0}, origin(), count, type, MPI_COMM_WORLD);
    printf(" unpacked %llx", digest_of_memory());

    if (of_longs) {
        /* A message that may end inside an element. */
        MPI_Status status;
        elements = draw(0, position / 8);
        memset(&memory, 0, sizeof memory);
        MPI_Sendrecv(packed, 8 * elements, MPI_PACKED, 0, 0, origin(), count, type, 0, 0,
                     MPI_COMM_WORLD, &status);
        MPI_Get_count(&status, type, &received);
#ifndef MPICH /* 4.0 divides by zero for some of these types. */
        MPI_Get_elements(&status, type, &elements);
#endif
        printf(" short %d %d %llx", received == MPI_UNDEFINED ? -1 : received, elements,
               digest_of_memory());
    }
    printf("\n");
    MPI_Type_free(&type);
}

/* Operands are small enough for every result to fit its type, on which MPIs would differ. */
#define REDUCE(type, handle, lowest, ops)                                                          \
    do {                                                                                           \
        type left[5], right[5];                                                                    \
        int op = draw(0, (ops)-1);                                                                 \
        for (int i = 0; i < 5; i++) left[i] = draw(lowest, 11), right[i] = draw(lowest, 11);       \
        MPI_Reduce_local(left, right, 5, handle, operations[op]);                                  \
        printf("reduce " #handle " %d", op);                                                       \
        for (int i = 0; i < 5; i++) printf(" %lld", (long long)right[i]);                          \
        printf("\n");                                                                              \
    } while (0)

#define LOCATE(type, handle)                                                                       \
    do {                                                                                           \
        struct {                                                                                   \
            type value;                                                                            \
            int index;                                                                             \
        } left[5], right[5];                                                                       \
        char packed[5 * 12];                                                                       \
        int position = 0;                                                                          \
        for (int i = 0; i < 5; i++) {                                                              \
            left[i].value = draw(-2, 2), right[i].value = draw(-2, 2);                             \
            left[i].index = draw(0, 9), right[i].index = draw(0, 9);                               \
        }                                                                                          \
        MPI_Reduce_local(left, right, 5, handle, draw(0, 1) ? MPI_MAXLOC : MPI_MINLOC);            \
        MPI_Pack(right, 5, handle, packed, sizeof packed, &position, MPI_COMM_WORLD);              \
        printf("locate " #handle " %d %llx\n", position, digest(packed, (size_t)position));        \
    } while (0)

static void try_reductions(void) {
    MPI_Op operations[] = {MPI_SUM, MPI_PROD, MPI_MAX,  MPI_MIN, MPI_LAND,
                           MPI_LOR, MPI_LXOR, MPI_BAND, MPI_BOR, MPI_BXOR};
    REDUCE(int8_t, MPI_INT8_T, -11, 10);
    REDUCE(unsigned char, MPI_UNSIGNED_CHAR, 0, 10);
    REDUCE(short, MPI_SHORT, -11, 10);
    REDUCE(int, MPI_INT, -11, 10);
    REDUCE(unsigned, MPI_UNSIGNED, 0, 10);
    REDUCE(long, MPI_LONG, -11, 10);
    REDUCE(unsigned long, MPI_UNSIGNED_LONG, 0, 10);
    REDUCE(int64_t, MPI_INT64_T, -11, 10);
    REDUCE(float, MPI_FLOAT, -11, 4);
    REDUCE(double, MPI_DOUBLE, -11, 4);
    LOCATE(short, MPI_SHORT_INT);
    LOCATE(int, MPI_2INT);
    LOCATE(long, MPI_LONG_INT);
    LOCATE(float, MPI_FLOAT_INT);
    LOCATE(double, MPI_DOUBLE_INT);

    double parts[4];
    for (int i = 0; i < 4; i++) parts[i] = draw(1, 99);
    MPI_Reduce_local(parts, parts + 2, 1, MPI_C_DOUBLE_COMPLEX, operations[draw(0, 1)]);
    printf("complex %g %g\n", parts[2], parts[3]);
}

/* Its layout differs with the width of a long, and its packed bytes do not. */
static void try_record_at_bottom(void) {
    struct {
        char letter;
        long wide[2];
        double real;
        unsigned long count;
    } record = {'x', {-2147483647 - 1, 2147483647}, 0.5, 4294967295u};
    const void *fields[] = {&record.letter, record.wide, &record.real, &record.count};
    MPI_Aint places[4];
    for (int i = 0; i < 4; i++) MPI_Get_address(fields[i], &places[i]);
    MPI_Datatype type, types[] = {MPI_CHAR, MPI_LONG, MPI_DOUBLE, MPI_UNSIGNED_LONG};
    MPI_Type_create_struct(4, (int[]){1, 2, 1, 1}, places, types, &type);
    MPI_Type_commit(&type);
    unsigned char packed[33];
    MPI_Sendrecv(MPI_BOTTOM, 1, type, 0, 0, packed, sizeof packed, MPI_PACKED, 0, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    memset(&record, 0, sizeof record);
    MPI_Sendrecv(packed, sizeof packed, MPI_PACKED, 0, 0, MPI_BOTTOM, 1, type, 0, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    printf("record %llx %c %ld %ld %g %lu\n", digest(packed, sizeof packed), record.letter,
           record.wide[0], record.wide[1], record.real, record.count);
    MPI_Type_free(&type);
}

int main(int count, char **arguments) {
    MPI_Init(&count, &arguments);
    state = strtoull(arguments[1], NULL, 10);
    try_record_at_bottom();
    for (int step = 0; step < atoi(arguments[2]); step++) {
        try_type();
        if (step % 8 == 0) try_reductions();
    }
    return MPI_Finalize();
}
