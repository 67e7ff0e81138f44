#include "data/op.h"

#include "api/handwritten.h"
#include "base/fail.h"
#include "base/grid.h"
#include "base/map.h"
#include "data/combine.h"

typedef struct {
    int users;
    bool freed;
} op_use;

static gs_map in_use;

static bool is_arithmetic(MPI_Op op) {
    return op == MPI_SUM || op == MPI_PROD || op == MPI_MAX || op == MPI_MIN;
}

static bool is_logical(MPI_Op op) {
    return op == MPI_LAND || op == MPI_LOR || op == MPI_LXOR || op == MPI_BAND || op == MPI_BOR ||
           op == MPI_BXOR;
}

bool gs_op_is_predefined(MPI_Op op) {
    return is_arithmetic(op) || is_logical(op) || op == MPI_MAXLOC || op == MPI_MINLOC;
}

int gs_op_check(MPI_Op op, MPI_Datatype type) {
    static MPI_Op good_op;
    static MPI_Datatype good_type;
    static bool remembered;
    if (remembered && op == good_op && type == good_type) return MPI_SUCCESS;
    int error = native.Allreduce(MPI_IN_PLACE, &remembered, 0, type, op, gs_grid.self);
    if (!error && gs_op_is_predefined(op) && gs_type_of(type)->predefined)
        good_op = op, good_type = type, remembered = true;
    return error;
}

void gs_op_retain(MPI_Op op) {
    if (gs_op_is_predefined(op)) return;
    op_use *use = gs_map_get(&in_use, GS_KEY(op));
    if (!use) gs_map_put(&in_use, GS_KEY(op), use = gs_zeroed(1, sizeof *use));
    use->users++;
}

void gs_op_release(MPI_Op op) {
    op_use *use = gs_map_get(&in_use, GS_KEY(op));
    if (!use || --use->users > 0) return;
    gs_map_remove(&in_use, GS_KEY(op));
    if (use->freed) native.Op_free(&op);
    free(use);
}

int gs_Op_free(MPI_Op *op) {
    op_use *use = op ? gs_map_get(&in_use, GS_KEY(*op)) : NULL;
    if (!use) return native.Op_free(op);
    use->freed = true;
    *op = MPI_OP_NULL;
    return MPI_SUCCESS;
}

/* MPIs disagree on which of two NaNs or two zeros survives, and vector units on the order of the
 * operands. These loops leave no choice: a NaN on the left wins, and a tie goes to the left. */
#define DEFINE_KERNEL(name, real)                                                                  \
    static void name(MPI_Op op, const real *restrict left, real *restrict right, int64_t count) {  \
        if (op == MPI_SUM)                                                                         \
            for (int64_t i = 0; i < count; i++)                                                    \
                right[i] = left[i] + (left[i] != left[i] ? left[i] : right[i]);                    \
        if (op == MPI_PROD)                                                                        \
            for (int64_t i = 0; i < count; i++)                                                    \
                right[i] = left[i] * (left[i] != left[i] ? left[i] : right[i]);                    \
        if (op == MPI_MAX)                                                                         \
            for (int64_t i = 0; i < count; i++)                                                    \
                right[i] = right[i] > left[i] ? right[i] : left[i];                                \
        if (op == MPI_MIN)                                                                         \
            for (int64_t i = 0; i < count; i++)                                                    \
                right[i] = right[i] < left[i] ? right[i] : left[i];                                \
    }

DEFINE_KERNEL(combine_floats, float)
DEFINE_KERNEL(combine_doubles, double)

/* Complex numbers add as pairs of reals. */
static bool is_on_reals(MPI_Op op, const gs_type *type) {
    if (type->basic == GS_C32 || type->basic == GS_C64) return op == MPI_SUM;
    return (type->basic == GS_F32 || type->basic == GS_F64) && is_arithmetic(op);
}

/* Open MPI's vector code saturates sums of narrow integers, where others wrap. And some versions of
 * both order unsigned values of the widest types as if they had a sign. */
static bool mpis_agree(MPI_Op op, const gs_type *type) {
    if (gs_grid.uniform || is_logical(op)) return true;
    if (type->basic == GS_I32 || type->basic == GS_I64) return is_arithmetic(op);
    return (type->basic == GS_U32 || type->basic == GS_U64) && (op == MPI_SUM || op == MPI_PROD);
}

/* A portable rank never repeats another's fold, and solo checks that a result fits its long. */
static bool has_kernel(MPI_Op op, const gs_type *type) {
    return !GS_IS_PORTABLE && gs_op_is_predefined(op) &&
           gs_can_combine(gs_action_of(op), type->basic);
}

static void combine_packed(gs_action action, gs_data left, gs_data right) {
    int64_t bytes = gs_bytes(right);
    if (right.type->dense) {
        gs_combine(action, right.type->basic, right.base, left.base, bytes);
        return;
    }
    char *values = gs_alloc(2 * (size_t)bytes), *operands = values + bytes;
    gs_pack(right, values);
    gs_pack(left, operands);
    gs_combine(action, right.type->basic, values, operands, bytes);
    GS_MUST(gs_unpack(values, bytes, right));
    free(values);
}

void gs_op_apply(MPI_Op op, gs_data left, gs_data right) {
    const gs_type *type = right.type;
    int64_t bytes = gs_bytes(right);
    if (is_on_reals(op, type) && type->element == GS_DOUBLE)
        combine_doubles(op, (const double *)left.base, (double *)right.base, bytes / 8);
    else if (is_on_reals(op, type))
        combine_floats(op, (const float *)left.base, (float *)right.base, bytes / 4);
    else if (!mpis_agree(op, type) && has_kernel(op, type))
        combine_packed(gs_action_of(op), left, right);
    else
        GS_MUST(native.Reduce_local(left.base, right.base, (int)right.count, type->handle, op));
}

/* Sites with different MPIs have built the program apart, perhaps with compilers that round its own
 * operations differently. Integers leave them no choice; single bytes may stand for anything. */
bool gs_op_is_reproducible(MPI_Op op, const gs_type *type) {
    if (is_on_reals(op, type) || mpis_agree(op, type) || has_kernel(op, type)) return true;
    return !gs_op_is_predefined(op) && type->element >= GS_INT16 && type->element <= GS_INT64;
}
