/* The random test's reductions. All are exact, so that any legal bracketing gives the same bits. */
#ifndef RANDOM_REDUCTIONS_H
#define RANDOM_REDUCTIONS_H

#include "random_collectives.h"

typedef struct {
    double value;
    int index;
} located;

typedef struct {
    MPI_Op op;
    MPI_Datatype type;
    int extent;
} reduction;

static MPI_Op compose_op, mix_op;
static MPI_Datatype dense_pair, sparse_pair;

/* Composes maps x -> a * x + b, which is associative and does not commute. */
static void compose(void *first, void *second, int *count, MPI_Datatype *type) {
    CHECK(*type == dense_pair || *type == sparse_pair);
    int words = *type == dense_pair ? 2 : 3;
    const uint32_t *f = first;
    uint32_t *g = second;
    for (int i = 0; i < *count; i++, f += words, g += words) {
        g[words - 1] += g[0] * f[words - 1];
        g[0] *= f[0];
    }
}

static void mix(void *first, void *second, int *count, MPI_Datatype *type) {
    CHECK(*type == sparse_pair);
    const uint32_t *f = first;
    uint32_t *g = second;
    for (int i = 0; i < *count; i++, f += 3, g += 3) {
        g[0] += f[0];
        g[2] ^= f[2];
    }
}

static void create_reductions(void) {
    MPI_Op_create(compose, 0, &compose_op);
    MPI_Op_create(mix, 1, &mix_op);
    MPI_Type_contiguous(2, MPI_UINT32_T, &dense_pair);
    MPI_Type_vector(2, 1, 2, MPI_UINT32_T, &sparse_pair);
    MPI_Type_commit(&dense_pair);
    MPI_Type_commit(&sparse_pair);
}

static void free_reductions(void) {
    MPI_Op_free(&compose_op);
    MPI_Op_free(&mix_op);
    MPI_Type_free(&dense_pair);
    MPI_Type_free(&sparse_pair);
}

static reduction draw_reduction(collective *c) {
    const reduction all[] = {
        {MPI_SUM, MPI_INT, 4},         {MPI_MAX, MPI_INT, 4},
        {MPI_LOR, MPI_INT, 4},         {MPI_PROD, MPI_UINT32_T, 4},
        {MPI_BXOR, MPI_UINT64_T, 8},   {MPI_BAND, MPI_BYTE, 1},
        {MPI_SUM, MPI_DOUBLE, 8},      {MPI_MIN, MPI_DOUBLE, 8},
        {MPI_MINLOC, MPI_2INT, 8},     {MPI_MAXLOC, MPI_DOUBLE_INT, sizeof(located)},
        {compose_op, dense_pair, 8},   {compose_op, dense_pair, 8},
        {compose_op, sparse_pair, 12}, {compose_op, sparse_pair, 12},
        {mix_op, sparse_pair, 12},
    };
    reduction drawn = all[draw(COUNT_OF(all))];
    c->has_padding = drawn.type == MPI_DOUBLE_INT;
    return drawn;
}

/* Small whole numbers neither overflow nor round, and make ties for MINLOC and MAXLOC. */
static buffer draw_operands(reduction by, int count) {
    buffer drawn = draw_buffer((size_t)count * (size_t)by.extent);
    for (int i = 0; i < count; i++) {
        void *item = drawn.memory + (size_t)i * (size_t)by.extent;
        int small = *(signed char *)item % 4;
        if (by.type == MPI_INT || by.type == MPI_2INT) {
            *(int *)item = small;
        } else if (by.type == MPI_DOUBLE || by.type == MPI_DOUBLE_INT) {
            *(double *)item = small;
        }
    }
    return drawn;
}

/* MPICH 4.0 crashes in place in MPI_Reduce at a root other than 0, and in MPI_Reduce_scatter. */
static void *in_place_or_copy(collective *c) {
    return c->native ? memcpy(c->sent.memory, c->received.memory, c->sent.bytes) : MPI_IN_PLACE;
}

static void start_reduction(collective *c) {
    enum { REDUCE, ALLREDUCE, SCAN, EXSCAN } kind = draw(EXSCAN + 1);
    reduction by = draw_reduction(c);
    int count = draw_bytes(WHOLE_LIMIT) / by.extent;
    int receives = kind != REDUCE || c->me == c->root;
    c->sent = draw_operands(by, count);
    if (receives) {
        c->received = draw_operands(by, count);
    }
    void *source = c->in_place && receives ? in_place_or_copy(c) : c->sent.memory;
    void *target = c->received.memory;
    if (kind == REDUCE) {
        CALL(c, MPI_Reduce, MPI_Ireduce, source, target, count, by.type, by.op, c->root);
    } else if (kind == ALLREDUCE) {
        CALL(c, MPI_Allreduce, MPI_Iallreduce, source, target, count, by.type, by.op);
    } else if (kind == SCAN) {
        CALL(c, MPI_Scan, MPI_Iscan, source, target, count, by.type, by.op);
    } else {
        CALL(c, MPI_Exscan, MPI_Iexscan, source, target, count, by.type, by.op);
        if (c->me == 0) {
            c->received.bytes = 0; /* undefined by the standard */
        }
    }
}

static void start_reduce_scatter(collective *c) {
    reduction by = draw_reduction(c);
    int *counts = c->incoming.counts, block = draw(2), total = 0;
    for (int member = 0; member < c->members; member++) {
        counts[member] = block && member > 0 ? counts[0] : draw_bytes(PIECE_LIMIT) / by.extent;
        total += counts[member];
    }
    c->sent = draw_operands(by, total);
    c->received = draw_operands(by, c->in_place ? total : counts[c->me]);
    c->received.bytes = (size_t)counts[c->me] * (size_t)by.extent;
    void *source = c->in_place ? in_place_or_copy(c) : c->sent.memory;
    if (block) {
        CALL(c, MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block, source, c->received.memory,
             counts[0], by.type, by.op);
    } else {
        CALL(c, MPI_Reduce_scatter, MPI_Ireduce_scatter, source, c->received.memory, counts,
             by.type, by.op);
    }
}

#endif
