#include "data/op.h"

#include "api/handwritten.h"
#include "base/fail.h"
#include "base/grid.h"
#include "base/map.h"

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

static int64_t real_size(const gs_type *type) {
    return type->element == GS_DOUBLE ? 8 : type->element == GS_FLOAT ? 4 : 0;
}

/* Complex numbers add as pairs of reals. */
static bool has_kernel(MPI_Op op, const gs_type *type) {
    return type->predefined && real_size(type) && is_arithmetic(op) &&
           (op == MPI_SUM || type->size == real_size(type));
}

void gs_op_apply(MPI_Op op, gs_data left, gs_data right) {
    const gs_type *type = right.type;
    if (!has_kernel(op, type)) {
        GS_MUST(native.Reduce_local(left.base, right.base, (int)right.count, type->handle, op));
        return;
    }
    int64_t count = gs_bytes(right) / real_size(type);
    if (type->element == GS_DOUBLE)
        combine_doubles(op, (const double *)left.base, (double *)right.base, count);
    else
        combine_floats(op, (const float *)left.base, (float *)right.base, count);
}

bool gs_op_is_reproducible(MPI_Op op, const gs_type *type) {
    if (gs_grid.uniform || has_kernel(op, type) || is_logical(op)) return true;
    /* Open MPI's vector code saturates sums of narrow integers, where others wrap. And some
     * versions of both order unsigned values of the widest types as if they had a sign. */
    bool wide = type->element == GS_INT32 || type->element == GS_INT64;
    return is_arithmetic(op) && wide && (type->is_signed || op == MPI_SUM || op == MPI_PROD);
}
