#include "data/combine.h"

#include <float.h>
#include <math.h>
#include <string.h>

__extension__ typedef __int128 int128;
__extension__ typedef unsigned __int128 uint128;

#if LDBL_MANT_DIG == 113
#define HAS_QUAD
typedef long double quad;
#elif defined(__SIZEOF_FLOAT128__)
#define HAS_QUAD
__extension__ typedef __float128 quad;
#endif

typedef void kernel(gs_action action, char *values, const char *operands, int64_t bytes);

/* Runs the statement on each value `a` and its operand `b`, if that is the action. */
#define ON(wanted, type, ...)                                                                      \
    for (int64_t at = 0; action == wanted && at + (int64_t)sizeof(type) <= bytes;                  \
         at += sizeof(type)) {                                                                     \
        type a, b;                                                                                 \
        memcpy(&a, values + at, sizeof a);                                                         \
        memcpy(&b, operands + at, sizeof b);                                                       \
        __VA_ARGS__;                                                                               \
        memcpy(values + at, &a, sizeof a);                                                         \
    }

#define KERNEL(name)                                                                               \
    static void name(gs_action action, char *restrict values, const char *restrict operands,       \
                     int64_t bytes)

/* Which of two NaNs survives would be the compiler's choice. It is the value's, or where a result
 * has more operands a fresh one. */
#define UNLESS_NAN(a, b) ((a) != (a) ? (a) : (b))
#define SETTLED(type, result) ((result) != (result) ? (type)NAN : (result))

#define EXTREMES(type)                                                                             \
    ON(GS_MAXIMUM, type, a = b > a ? b : a)                                                        \
    ON(GS_MINIMUM, type, a = b < a ? b : a)

/* Sums and products are taken in `wide`, where integers wrap. */
#define INTEGERS(name, type, wide)                                                                 \
    KERNEL(name) {                                                                                 \
        ON(GS_SUM, type, a = (type)((wide)a + (wide)b))                                            \
        ON(GS_PROD, type, a = (type)((wide)a * (wide)b))                                           \
        EXTREMES(type)                                                                             \
        ON(GS_LAND, type, a = a && b)                                                              \
        ON(GS_LOR, type, a = a || b)                                                               \
        ON(GS_LXOR, type, a = !a != !b)                                                            \
        ON(GS_BAND, type, a &= b)                                                                  \
        ON(GS_BOR, type, a |= b)                                                                   \
        ON(GS_BXOR, type, a ^= b)                                                                  \
    }

#define REALS(name, type)                                                                          \
    KERNEL(name) {                                                                                 \
        ON(GS_SUM, type, a += UNLESS_NAN(a, b))                                                    \
        ON(GS_PROD, type, a *= UNLESS_NAN(a, b))                                                   \
        EXTREMES(type)                                                                             \
    }

/* The products are volatile, or some compilers would fuse them with the sums and round once. */
#define COMPLEXES(name, type)                                                                      \
    KERNEL(name) {                                                                                 \
        typedef struct {                                                                           \
            type re, im;                                                                           \
        } number;                                                                                  \
        volatile number straight, crossed;                                                         \
        ON(GS_SUM, number, a.re += UNLESS_NAN(a.re, b.re), a.im += UNLESS_NAN(a.im, b.im))         \
        ON(GS_PROD, number, {                                                                      \
            straight.re = a.re * b.re, straight.im = a.im * b.im;                                  \
            crossed.re = a.re * b.im, crossed.im = a.im * b.re;                                    \
            a.re = SETTLED(type, straight.re - straight.im);                                       \
            a.im = SETTLED(type, crossed.re + crossed.im);                                         \
        })                                                                                         \
    }

#define PAIRS(name, value_type, index_type)                                                        \
    KERNEL(name) {                                                                                 \
        typedef struct __attribute__((packed)) {                                                   \
            value_type value;                                                                      \
            index_type index;                                                                      \
        } pair;                                                                                    \
        ON(GS_MAXLOC, pair,                                                                        \
           a = (a.value == b.value ? b.index < a.index : b.value > a.value) ? b : a)               \
        ON(GS_MINLOC, pair,                                                                        \
           a = (a.value == b.value ? b.index < a.index : b.value < a.value) ? b : a)               \
    }

INTEGERS(i8, int8_t, uint32_t)
INTEGERS(i16, int16_t, uint32_t)
INTEGERS(i32, int32_t, uint32_t)
INTEGERS(i64, int64_t, uint64_t)
INTEGERS(i128, int128, uint128)
INTEGERS(u8, uint8_t, uint32_t)
INTEGERS(u16, uint16_t, uint32_t)
INTEGERS(u32, uint32_t, uint32_t)
INTEGERS(u64, uint64_t, uint64_t)
REALS(f32, float)
REALS(f64, double)
REALS(f_long, long double)
COMPLEXES(c32, float)
COMPLEXES(c64, double)
COMPLEXES(c_long, long double)
PAIRS(i16_int, int16_t, int32_t)
PAIRS(i32_int, int32_t, int32_t)
PAIRS(i64_int, int64_t, int32_t)
PAIRS(f32_int, float, int32_t)
PAIRS(f64_int, double, int32_t)
PAIRS(f_long_int, long double, int32_t)
PAIRS(f32_f32, float, float)
PAIRS(f64_f64, double, double)
#ifdef HAS_QUAD
REALS(f128, quad)
COMPLEXES(c128, quad)
#endif

/* clang-format off */
static kernel *const kernels[GS_BASICS] = {
    [GS_I8] = i8, [GS_I16] = i16, [GS_I32] = i32, [GS_I64] = i64, [GS_I128] = i128,
    [GS_U8] = u8, [GS_U16] = u16, [GS_U32] = u32, [GS_U64] = u64,
    [GS_F32] = f32, [GS_F64] = f64, [GS_F_LONG] = f_long,
    [GS_C32] = c32, [GS_C64] = c64, [GS_C_LONG] = c_long,
    [GS_I16_INT] = i16_int, [GS_I32_INT] = i32_int, [GS_I64_INT] = i64_int,
    [GS_F32_INT] = f32_int, [GS_F64_INT] = f64_int, [GS_F_LONG_INT] = f_long_int,
    [GS_F32_F32] = f32_f32, [GS_F64_F64] = f64_f64,
#ifdef HAS_QUAD
    [GS_F128] = f128, [GS_C128] = c128,
#endif
};
/* clang-format on */

bool gs_can_combine(gs_action action, gs_basic basic) {
    if (action == GS_NO_OP || action == GS_REPLACE) return true;
    if (action >= GS_ACTIONS || basic >= GS_BASICS || !kernels[basic]) return false;
    if (action == GS_MAXLOC || action == GS_MINLOC) return basic >= GS_I16_INT;
    if (action == GS_SUM || action == GS_PROD) return basic <= GS_C128;
    if (action == GS_MAXIMUM || action == GS_MINIMUM) return basic <= GS_F128;
    return basic <= GS_U64;
}

/* An x87 number fills 10 of its 16 bytes, and a kernel may leave anything in the rest. */
static void clear_padding(char *values, int64_t bytes) {
    for (int64_t at = 0; LDBL_MANT_DIG == 64 && at + 16 <= bytes; at += 16)
        memset(values + at + 10, 0, 6);
}

void gs_combine(gs_action action, gs_basic basic, char *values, const char *operands,
                int64_t bytes) {
    if (action == GS_COMPARE_AND_SWAP) {
        if (memcmp(values, operands + bytes, (size_t)bytes) == 0)
            memcpy(values, operands, (size_t)bytes);
        return;
    }
    kernels[basic](action, values, operands, bytes);
    if (basic == GS_F_LONG || basic == GS_C_LONG) clear_padding(values, bytes);
}
