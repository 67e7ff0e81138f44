/* Reduction operations. Integers are combined in 64 bits, so that a long gets the result that it
 * has at a fixed site, or an error. */
#include "base/errors.h"
#include "solo/handle.h"
#include "solo/integer.h"

typedef struct {
    MPI_User_function *function;
    bool commutative;
} own_op;

static gs_map ops;

static bool is_predefined(MPI_Op op) {
    return op != MPI_OP_NULL && (uintptr_t)op <= (uintptr_t)MPI_MINLOC;
}

static bool suits(MPI_Op op, const solo_type *type) {
    bool adds = op == MPI_SUM || op == MPI_PROD, locates = op == MPI_MAXLOC || op == MPI_MINLOC;
    switch (type->class) {
    case SOLO_SIGNED:
    case SOLO_UNSIGNED:
        return !locates;
    case SOLO_REAL:
        return adds || op == MPI_MAX || op == MPI_MIN;
    case SOLO_COMPLEX:
        return adds;
    case SOLO_PAIR:
        return locates;
    default:
        return false;
    }
}

static int bad_op(MPI_Comm comm) {
    return gs_raise(comm, MPI_ERR_OP, "the operation is null, unknown or freed");
}

static int check_op(MPI_Comm comm, MPI_Op op, MPI_Datatype handle) {
    const solo_type *type = solo_type_of(handle);
    if (!type) return solo_bad_type(comm);
    if (!is_predefined(op)) return solo_object(&ops, op) ? MPI_SUCCESS : bad_op(comm);
    return suits(op, type) ? MPI_SUCCESS
                           : gs_raise(comm, MPI_ERR_OP, "the operation is not defined for %s",
                                      type->predefined ? type->name : "a derived datatype");
}

static double load_real(const char *place, int64_t size) {
    return size == sizeof(float) ? *(const float *)place : *(const double *)place;
}

static bool is_less(const solo_type *type, const char *one, const char *other) {
    if (type->class == SOLO_REAL) return load_real(one, type->size) < load_real(other, type->size);
    uint64_t left = solo_load(type, one), right = solo_load(type, other);
    return type->class == SOLO_SIGNED ? (int64_t)left < (int64_t)right : left < right;
}

static uint64_t combine_integers(MPI_Op op, uint64_t left, uint64_t right) {
    if (op == MPI_SUM) return left + right;
    if (op == MPI_PROD) return left * right;
    if (op == MPI_LAND) return left && right;
    if (op == MPI_LOR) return left || right;
    if (op == MPI_LXOR) return !left != !right;
    if (op == MPI_BAND) return left & right;
    return op == MPI_BOR ? left | right : left ^ right;
}

#define ADD_OR_MULTIPLY(number)                                                                    \
    (*(number *)right = op == MPI_SUM ? *(const number *)left + *(number *)right                   \
                                      : *(const number *)left * *(number *)right)

static void combine_floating(MPI_Op op, const solo_type *type, const char *left, char *right) {
    if (type->handle == MPI_FLOAT) ADD_OR_MULTIPLY(float);
    if (type->handle == MPI_DOUBLE) ADD_OR_MULTIPLY(double);
    if (type->handle == MPI_C_FLOAT_COMPLEX) ADD_OR_MULTIPLY(float _Complex);
    if (type->handle == MPI_C_DOUBLE_COMPLEX) ADD_OR_MULTIPLY(double _Complex);
}

/* Of equal values, the lower index wins. */
static void combine_pairs(MPI_Op op, const solo_type *type, const char *left, char *right) {
    const solo_type *value = type->blocks[0].type;
    bool lower = is_less(value, left, right), higher = is_less(value, right, left);
    const int *left_index = (const int *)(left + type->blocks[1].displacement);
    int *right_index = (int *)(right + type->blocks[1].displacement);
    if (lower || higher ? higher != (op == MPI_MAXLOC) : *right_index <= *left_index) return;
    memcpy(right, left, (size_t)value->size);
    *right_index = *left_index;
}

/* False if the result does not fit. */
static bool combine(MPI_Op op, const solo_type *type, const char *left, char *right) {
    if (op == MPI_MAX || op == MPI_MIN) {
        if (op == MPI_MAX ? !is_less(type, left, right) : !is_less(type, right, left))
            memcpy(right, left, (size_t)type->size);
    } else if (type->class == SOLO_PAIR) {
        combine_pairs(op, type, left, right);
    } else if (type->class == SOLO_REAL || type->class == SOLO_COMPLEX) {
        combine_floating(op, type, left, right);
    } else {
        return solo_store(type, right,
                          combine_integers(op, solo_load(type, left), solo_load(type, right)));
    }
    return true;
}

/* The arguments are checked, and the error is not raised. */
int solo_reduce(const void *input, void *inout, int count, MPI_Datatype handle, MPI_Op op) {
    const own_op *own = solo_object(&ops, op);
    if (own) return own->function((void *)input, inout, &count, &handle), MPI_SUCCESS;
    const solo_type *type = solo_type_of(handle);
    size_t extent = (size_t)solo_extent(type);
    for (size_t offset = 0; count > 0; count--, offset += extent)
        if (!combine(op, type, (const char *)input + offset, (char *)inout + offset))
            return MPI_ERR_CONVERSION;
    return MPI_SUCCESS;
}

int solo_Reduce_local(const void *input, void *inout, int count, MPI_Datatype type, MPI_Op op) {
    int error = solo_check_data(MPI_COMM_WORLD, inout, count, type);
    if (error || (error = check_op(MPI_COMM_WORLD, op, type))) return error;
    return gs_raise_code(MPI_COMM_WORLD, solo_reduce(input, inout, count, type, op));
}

/* data/op.c reduces nothing, to learn whether the operation suits the type. */
int solo_Allreduce(const void *input, void *output, int count, MPI_Datatype type, MPI_Op op,
                   MPI_Comm comm) {
    (void)input, (void)output, (void)count;
    return check_op(comm, op, type);
}

int solo_Op_create(MPI_User_function *function, int commutative, MPI_Op *op) {
    if (!function) return gs_raise(MPI_COMM_WORLD, MPI_ERR_ARG, "the function is null");
    own_op *own = gs_alloc(sizeof *own);
    *own = (own_op){function, commutative};
    *op = solo_handle_new(&ops, own);
    return MPI_SUCCESS;
}

int solo_Op_commutative(MPI_Op op, int *commutative) {
    const own_op *own = solo_object(&ops, op);
    if (!own && !is_predefined(op)) return bad_op(MPI_COMM_WORLD);
    *commutative = !own || own->commutative;
    return MPI_SUCCESS;
}

int solo_Op_free(MPI_Op *op) {
    own_op *own = op ? gs_map_remove(&ops, GS_KEY(*op)) : NULL;
    if (!own) return gs_raise(MPI_COMM_WORLD, MPI_ERR_OP, "the operation is not the program's");
    free(own);
    *op = MPI_OP_NULL;
    return MPI_SUCCESS;
}
