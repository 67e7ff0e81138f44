/* The predefined datatypes. */
#include "solo/handle.h"
#include "solo/type.h"

typedef struct {
    MPI_Datatype handle;
    const char *name;
    solo_class class;
    int size, packed_size;
    MPI_Datatype value; /* of a pair */
} description;

#define BASIC(handle, class, type)                                                                 \
    { handle, #handle, class, sizeof(type), sizeof(type), NULL }
#define LONG(handle, class)                                                                        \
    { handle, #handle, class, sizeof(long), sizeof(int64_t), NULL }
#define PAIR(handle, value)                                                                        \
    { handle, #handle, SOLO_PAIR, 0, 0, value }

static const description descriptions[] = {
    BASIC(MPI_BYTE, SOLO_UNSIGNED, char),
    BASIC(MPI_PACKED, SOLO_OPAQUE, char),
    BASIC(MPI_CHAR, SOLO_SIGNED, char),
    BASIC(MPI_SIGNED_CHAR, SOLO_SIGNED, char),
    BASIC(MPI_UNSIGNED_CHAR, SOLO_UNSIGNED, char),
    BASIC(MPI_WCHAR, SOLO_OPAQUE, wchar_t),
    BASIC(MPI_C_BOOL, SOLO_UNSIGNED, bool),
    BASIC(MPI_SHORT, SOLO_SIGNED, short),
    BASIC(MPI_UNSIGNED_SHORT, SOLO_UNSIGNED, short),
    BASIC(MPI_INT, SOLO_SIGNED, int),
    BASIC(MPI_UNSIGNED, SOLO_UNSIGNED, int),
    LONG(MPI_LONG, SOLO_SIGNED),
    LONG(MPI_UNSIGNED_LONG, SOLO_UNSIGNED),
    BASIC(MPI_LONG_LONG, SOLO_SIGNED, long long),
    BASIC(MPI_UNSIGNED_LONG_LONG, SOLO_UNSIGNED, long long),
    BASIC(MPI_INT8_T, SOLO_SIGNED, int8_t),
    BASIC(MPI_INT16_T, SOLO_SIGNED, int16_t),
    BASIC(MPI_INT32_T, SOLO_SIGNED, int32_t),
    BASIC(MPI_INT64_T, SOLO_SIGNED, int64_t),
    BASIC(MPI_UINT8_T, SOLO_UNSIGNED, uint8_t),
    BASIC(MPI_UINT16_T, SOLO_UNSIGNED, uint16_t),
    BASIC(MPI_UINT32_T, SOLO_UNSIGNED, uint32_t),
    BASIC(MPI_UINT64_T, SOLO_UNSIGNED, uint64_t),
    LONG(MPI_AINT, SOLO_SIGNED),
    BASIC(MPI_OFFSET, SOLO_SIGNED, MPI_Offset),
    BASIC(MPI_COUNT, SOLO_SIGNED, MPI_Count),
    BASIC(MPI_FLOAT, SOLO_REAL, float),
    BASIC(MPI_DOUBLE, SOLO_REAL, double),
    BASIC(MPI_C_FLOAT_COMPLEX, SOLO_COMPLEX, float _Complex),
    BASIC(MPI_C_DOUBLE_COMPLEX, SOLO_COMPLEX, double _Complex),
    PAIR(MPI_FLOAT_INT, MPI_FLOAT),
    PAIR(MPI_DOUBLE_INT, MPI_DOUBLE),
    PAIR(MPI_LONG_INT, MPI_LONG),
    PAIR(MPI_SHORT_INT, MPI_SHORT),
    PAIR(MPI_2INT, MPI_INT),
};

static solo_type *make_basic(const description *basic) {
    solo_type *type = gs_alloc(sizeof *type);
    *type = (solo_type){.references = 1,
                        .size = basic->size,
                        .packed_size = basic->packed_size,
                        .elements = 1,
                        .ub = basic->size,
                        .true_ub = basic->size,
                        .alignment = basic->class == SOLO_COMPLEX ? basic->size / 2 : basic->size,
                        .is_run = basic->size == basic->packed_size};
    return type;
}

static solo_type *make_pair(solo_type *value) {
    solo_block *blocks = gs_zeroed(2, sizeof *blocks);
    blocks[0] = (solo_block){0, 1, value};
    blocks[1] =
        (solo_block){GS_MAX(value->size, (int64_t)sizeof(int)), 1, solo_predefined_type(MPI_INT)};
    return solo_type_new(blocks, 2, 1, 0);
}

static solo_type *make(MPI_Datatype handle) {
    for (size_t i = 0; i < sizeof descriptions / sizeof *descriptions; i++) {
        const description *wanted = &descriptions[i];
        if (wanted->handle != handle) continue;
        solo_type *type =
            wanted->value ? make_pair(solo_predefined_type(wanted->value)) : make_basic(wanted);
        type->handle = handle;
        type->predefined = type->committed = true;
        type->class = wanted->class;
        type->recipe.combiner = MPI_COMBINER_NAMED;
        solo_copy_name(type->name, wanted->name);
        return type;
    }
    return NULL;
}

solo_type *solo_predefined_type(MPI_Datatype handle) {
    static solo_type *made[SOLO_FIRST_HANDLE];
    solo_type **type = &made[(uintptr_t)handle];
    return *type ? *type : (*type = make(handle));
}
